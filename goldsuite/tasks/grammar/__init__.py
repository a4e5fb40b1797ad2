"""Sentences that a grammar must accept, and starred ones that it must reject."""
