"""Dependency parsing: trees in CoNLL-U or ETAP XML."""
