"""What the tests share: running the real command, building projects, and sample trees."""
