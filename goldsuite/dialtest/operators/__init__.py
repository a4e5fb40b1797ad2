"""Ways to reword an utterance while keeping its labels, one plug-in each."""
