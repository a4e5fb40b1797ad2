"""What reports for people say, as blocks that each renderer lays out in its own way."""
