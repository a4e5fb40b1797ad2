"""Reading and writing files: sources, settings, expressions and atomic writes."""
