"""Search engines as systems, one plug-in each."""
