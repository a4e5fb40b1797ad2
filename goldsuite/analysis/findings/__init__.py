"""The few things that really changed between two versions, and the search for them."""
