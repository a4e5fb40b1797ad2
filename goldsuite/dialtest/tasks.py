"""The tasks whose cases can be generated."""

from goldsuite.dialtest.seeds import Seed
from goldsuite.dialtest.trees.seed import TreeSeed
from goldsuite.dialtest.utterances import UtteranceSeed

SEEDS: dict[str, type[Seed]] = {"nlu": UtteranceSeed, "parse": TreeSeed}
"""By the task's name."""
