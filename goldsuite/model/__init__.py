"""The types and protocols that every task shares. Nothing here reads, writes or prints."""
