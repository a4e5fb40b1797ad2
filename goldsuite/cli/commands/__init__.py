"""One module a command, which sets `COMMAND`.

Each imports its workflow inside the function, so that `--help` loads nothing heavy.
"""
