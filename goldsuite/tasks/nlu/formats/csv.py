"""A table of utterances, separated by commas, semicolons or bars."""

from goldsuite.tasks.nlu.formats.delimited import Delimited


class Csv(Delimited):
    name = "csv"
    suffixes = (".csv",)
    separators = ",;|"


PLUGIN = Csv()
