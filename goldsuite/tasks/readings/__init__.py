"""The task `readings`: sets of analyses, as Apertium and Constraint Grammar give them."""
