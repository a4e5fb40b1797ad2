"""Changing a golden in place: one plug-in for each format that allows it, named as the format is.

An editor only proposes splices of text whose lines end in LF. Encodings and line ends are put back
for it, and its work is read back and scored before any file is replaced.
"""
