"""NLU formats, one plug-in each. All are read into the native record."""
