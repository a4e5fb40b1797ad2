"""Systems that run in a child process: what starts, follows and stops them."""
