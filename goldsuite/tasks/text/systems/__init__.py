"""Systems that serve the text task alone."""
