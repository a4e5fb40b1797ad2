"""A chat model that is offered each case's tools."""

from collections.abc import Mapping
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.cases import Case
from goldsuite.systems.chat import ChatSystem, digest
from goldsuite.systems.web.completions import Completion
from goldsuite.tasks.calls import records
from goldsuite.tasks.calls.formats.logs import of_completion
from goldsuite.tasks.calls.task import CallsTask


class CallsChat(ChatSystem):
    """The answer is the reply's tool calls, and its words if it has any."""

    task: CallsTask

    def request(self, case: Case) -> dict[str, Any]:
        tools = self.task.inputs.context(case)["tools"]
        if not tools:
            self.note("tools", f"The model is offered no `tools` in case {case.id}.")
        return super().request(case) | ({"tools": tools} if tools else {})

    def output(self, case: Case, completion: Completion) -> str:
        return records.body(of_completion(completion))

    def public_settings(self) -> Mapping[str, Any]:
        offered = [tool.offered for tool in self.task.tools]
        tools = {"tools_sha256": digest(jsonfile.dumps(offered))} if offered else {}
        return {**super().public_settings(), **tools}


PLUGIN = CallsChat
