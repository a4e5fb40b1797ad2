"""NLU servers and models as systems, one plug-in each."""
