"""Systems that serve the grammar task alone."""
