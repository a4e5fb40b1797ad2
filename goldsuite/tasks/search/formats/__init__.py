"""Judgements, which are a search suite's golden, and the files that hold rankings."""
