"""The general reader of utterances with a token a line."""
