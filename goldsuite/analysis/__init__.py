"""What a score or a diff says: its breakdowns, slices and findings, and their summary."""
