"""A chat model whose words are the output."""

from goldsuite.formats.snapshots import Snapshot
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.systems.chat import ChatSystem
from goldsuite.systems.web.completions import Completion


class TextChat(ChatSystem):
    """The reply is kept character for character."""

    def output(self, case: Case, completion: Completion) -> str:
        if completion.calls:
            raise InputError("the reply calls a tool, which only the calls task can compare")
        return Snapshot(case.text, completion.text).body


PLUGIN = TextChat
