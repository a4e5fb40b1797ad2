"""A table of utterances, separated by tabs."""

from goldsuite.formats._delimited import Delimited


class Tsv(Delimited):
    name = "tsv"
    suffixes = (".tsv", ".tab")
    separators = "\t"


PLUGIN = Tsv()
