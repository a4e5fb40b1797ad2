"""DialTest's three experiments on SNIPS, and how many of the failures are fair."""
