"""Deciding which record of one file answers which record of another."""

from goldsuite.pairing.records import Pair, pair_by_line, pair_same, pair_similar, with_readings

__all__ = ["Pair", "pair_by_line", "pair_same", "pair_similar", "with_readings"]
