"""The task `brackets`: constituency trees in the notation of the Penn Treebank."""
