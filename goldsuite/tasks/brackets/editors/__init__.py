"""Writing trees into a golden."""
