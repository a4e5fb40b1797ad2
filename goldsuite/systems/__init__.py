"""Ways to run a system under test, one plug-in each, named after the setting that picks it.

Those in this folder serve any task. A task's own folder may add others, or refine one of these.
"""
