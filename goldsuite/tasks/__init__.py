"""The kinds of system that goldsuite tests, one plug-in each."""
