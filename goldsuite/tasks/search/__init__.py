"""Search engines, which have no golden: their answers must agree with each other."""

from goldsuite.tasks.search.task import SearchTask

PLUGIN = SearchTask
