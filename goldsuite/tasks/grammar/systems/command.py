"""A command in whose output the suite's `readings` and `rejected` find each judgement."""

from goldsuite.model.cases import Record
from goldsuite.systems.command import CommandSystem, SplitSettings
from goldsuite.tasks.grammar.task import GrammarTask


class GrammarCommand(CommandSystem):
    Settings = SplitSettings
    task: GrammarTask
    drops_banners = False

    def records(self, answer: str) -> list[Record]:
        return self.format.read_answer(self.task.patterns.count(answer))


PLUGIN = GrammarCommand
