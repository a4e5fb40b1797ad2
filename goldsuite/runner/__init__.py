"""Getting an outcome for every planned case out of a system."""
