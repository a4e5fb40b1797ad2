"""Deciding which record of one file answers which record of another."""

from goldsuite.pairing.records import Pair, pair_alike, pair_same, with_readings

__all__ = ["Pair", "pair_alike", "pair_same", "with_readings"]
