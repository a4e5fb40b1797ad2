"""Merging the three versions that git has of a golden or a corpus, case by case."""
