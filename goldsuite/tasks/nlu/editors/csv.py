"""Editing CSV, as any table of text is edited."""

from goldsuite.tasks.nlu.editors._table import TableEditor

PLUGIN = TableEditor
