"""A chat model that is offered each case's tools."""

from collections.abc import Mapping
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.abilities import own_context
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
        request = super().request(case)
        context = self.task.inputs.context(case)
        tools = []
        for tool in self.task.offered(case):
            if tool.is_built_in:
                self.note(tool.name, f"The built-in tool {tool.name} is not sent to a chat server.")
            else:
                tools.append(tool.offered)
        if tools:
            request["tools"] = tools
        elif not self.task.schema and (not case.golden or records.golden(case.golden).calls):
            self.note("tools", f"The model is offered no `tools` in case {case.id}.")
        if tools and "tool_choice" in context:
            request["tool_choice"] = context["tool_choice"]
        if self.task.schema:
            request["response_format"] = {"type": "json_schema", "json_schema": self.task.schema}
        return request

    def check_case(self, case: Case) -> None:
        for tool in self.task.offered(case):
            if fault := tool.name_fault:
                is_its_own = "tools" in own_context(case)
                raise fault if is_its_own else fault.at(self.task.tools_file, tool.line)

    def output(self, case: Case, completion: Completion) -> str:
        return records.body(of_completion(completion))

    def public_settings(self) -> Mapping[str, Any]:
        offered = [tool.offered for tool in self.task.tools]
        tools = {"tools_sha256": digest(jsonfile.dumps(offered))} if offered else {}
        schema = self.task.schema and {"schema_sha256": digest(jsonfile.dumps(self.task.schema))}
        return {**super().public_settings(), **tools, **schema}


PLUGIN = CallsChat
