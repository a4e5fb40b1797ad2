"""Editing CSV, as any table of text is edited."""

from goldsuite.editors._table import TableEditor

PLUGIN = TableEditor
