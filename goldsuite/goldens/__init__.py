"""The machinery of accept, promote and review: changing a golden, and losing nothing."""
