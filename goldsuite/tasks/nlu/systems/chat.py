"""A language model as an NLU system: it is told the golden's labels, and asked for JSON."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from goldsuite.formats import jsonfile
from goldsuite.model.cases import Case
from goldsuite.model.task import Task
from goldsuite.systems.chat import ChatSystem, digest
from goldsuite.systems.web.chat import ChatSettings
from goldsuite.systems.web.completions import Completion
from goldsuite.systems.web.reply_text import object_in
from goldsuite.tasks.nlu import turns
from goldsuite.tasks.nlu.task import NluTask

_OFFSETS = ("start", "end")


class NluChatSystem(ChatSystem):
    def __init__(self, settings: ChatSettings, task: Task, root: Path) -> None:
        super().__init__(settings, task, root)
        assert isinstance(task, NluTask)
        task.survey.finish()
        self._instructions = _instructions(task)

    def instructions(self) -> str:
        return self._instructions

    def turns(self, case: Case) -> list[dict[str, Any]]:
        earlier = turns.messages(self.task.inputs.context(case).get("context", ()))
        return [*earlier, {"role": "user", "content": case.text}]

    def output(self, case: Case, completion: Completion) -> str:
        answer = object_in(completion.text)
        for key in ("id", "text"):  # They are the case's, whatever the model makes of them.
            answer.pop(key, None)
        for key in ("slots", "entities"):
            if isinstance(answer.get(key), list):
                answer[key] = [
                    _without_offsets(slot) for slot in answer[key] if not _is_blank(slot)
                ]
        return jsonfile.dumps(answer) + "\n"

    def public_settings(self) -> Mapping[str, Any]:
        """A new label in the golden changes the request, as a new prompt does."""
        return {**super().public_settings(), "instructions_sha256": digest(self._instructions)}


def _instructions(task: NluTask) -> str:
    survey = task.survey
    is_unknown = not (survey.intents or survey.slot_roles)
    shape: dict[str, Any] = {}
    lines = []
    if survey.intents or is_unknown:
        shape["intent"] = ["INTENT"] if survey.has_several_intents else "INTENT"
    if survey.intents:
        how_many = "one or more" if survey.has_several_intents else "one"
        lines.append(f"INTENT is {how_many} of: {jsonfile.dumps(survey.intents)}")
    if task.out_of_scope:
        lines.append(f"If no other intent fits, it is {jsonfile.dumps(task.out_of_scope)}.")
        shape["confidence"] = 0.5
        lines.append('"confidence" is how sure you are of the intent, from 0 to 1.')
    if survey.slot_roles:
        lines.append(f"LABEL is one of: {jsonfile.dumps(list(survey.slot_roles))}")
    if survey.slot_roles or is_unknown:
        shape["slots"] = [{"label": "LABEL", "value": "VALUE"}]
        lines.append("VALUE is the words of that message, copied exactly.")
        lines.append('List only the slots that it gives; if there are none, write "slots": [].')
    if roles := {label: roles for label, roles in survey.slot_roles.items() if roles}:
        lines.append(f'These slots may also have a "role": {jsonfile.dumps(roles)}')
    head = "Label the user's last message. Reply with one JSON object and nothing else:"
    return "\n".join([head, jsonfile.dumps(shape), *lines])


def _is_blank(slot: Any) -> bool:
    """Models list the slots that they did not find, too."""
    return isinstance(slot, dict) and "value" in slot and slot["value"] in (None, "")


def _without_offsets(slot: Any) -> Any:
    """A model cannot count characters, so where it gives a value that alone is judged."""
    if not isinstance(slot, dict) or "value" not in slot:
        return slot
    return {key: value for key, value in slot.items() if key not in _OFFSETS}


PLUGIN = NluChatSystem
