"""Renderers, one plug-in each. A renderer is a function from a result to pieces of text."""
