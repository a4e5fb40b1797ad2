"""The formats of the task `readings`."""
