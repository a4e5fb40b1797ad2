"""The task `calls`: a model picks functions and fills in their arguments."""
