"""What each command does, as functions that take data and return data."""
