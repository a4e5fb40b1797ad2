"""The systems of the task `readings`."""
