"""Tests, intervals and noise, on plain numbers."""
