"""Natural language understanding: an intent for each utterance, and its slots."""

from goldsuite.tasks.nlu.task import NluTask

PLUGIN = NluTask
