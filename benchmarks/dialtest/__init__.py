"""What `generate` finds on public data, and how much of it is fair."""
