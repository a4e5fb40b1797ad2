"""Dependency parsing: trees in CoNLL-U or ETAP XML."""

from goldsuite.tasks.parse.task import ParseTask

PLUGIN = ParseTask
