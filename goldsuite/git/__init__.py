"""All that goldsuite asks of git. No other module uses GitPython."""
