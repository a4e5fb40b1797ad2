"""Systems that serve the calls task alone."""
