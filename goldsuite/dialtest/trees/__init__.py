"""Variants of a parse suite's sentences: other words, case or closing mark under the same tree."""
