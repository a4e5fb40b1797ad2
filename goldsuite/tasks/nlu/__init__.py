"""Natural language understanding: an intent for each utterance, and its slots."""
