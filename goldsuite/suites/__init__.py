"""A project's settings, and the cases of its suites."""
