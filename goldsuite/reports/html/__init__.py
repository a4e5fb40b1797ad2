"""The report for a browser: one file, which fetches nothing and runs no script but its own."""

from goldsuite.reports.html.document import render as PLUGIN

__all__ = ["PLUGIN"]
