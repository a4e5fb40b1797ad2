"""A table of utterances, separated by tabs."""

from goldsuite.tasks.nlu.formats.delimited import Delimited


class Tsv(Delimited):
    name = "tsv"
    suffixes = (".tsv", ".tab")
    separators = "\t"


PLUGIN = Tsv()
