"""Dependency trees in any XML. A dialect is data, and its sentences are read into ETAP's form."""
