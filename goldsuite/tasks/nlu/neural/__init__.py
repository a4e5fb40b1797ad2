"""Neural NLU models: the built-in RNN, and those of Hugging Face. This module needs no extra."""
