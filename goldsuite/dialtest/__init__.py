"""DialTest: rewriting utterances while keeping their labels, toward where a model is unsure."""
