"""What starts with every Python that a revision runs: it keeps that Python to the revision's code.

The folder is copied beside the worktree, and a `sitecustomize` on PYTHONPATH calls `start`. The
Python may be any from 3.8 on, so these modules import only the standard library and each other.
"""
