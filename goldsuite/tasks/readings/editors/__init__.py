"""The editors of the task `readings`."""
