"""Putting secrets into requests, and keeping them out of everything else."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from goldsuite.model.errors import InputError

HIDDEN = "***"

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HOLE = re.compile(r"\$\{(\w+)\}|\{(\w+)\}")
_SECRET_WORD = (
    "(?:key|token|secret|passw(?:or)?d|pwd|auth(?:orization)?|credentials?|sig(?:nature)?)"
)
_SECRET_NAME = re.compile(f"{_SECRET_WORD}$", re.IGNORECASE)
# What an answer may hold by chance: anything short, a word or a number.
_ORDINARY = re.compile(r".{,7}|[^\W\d]{,15}|[\W\d]{,15}")
_PLAIN_HEADERS = ("accept", "content-", "user-agent")
_USER = re.compile(r"(?<=://)[^/?#\s]+(?=@)")
# `key=x` in an address, and `--key x` or `Key: Bearer x` within one argument of a command.
_ASSIGNMENT = re.compile(
    rf"""({_SECRET_WORD}(?:=|: *(?:(?:bearer|basic|token) +)?)|(?<!\w)-[\w-]*{_SECRET_WORD} +)"""
    r"""(["']?)([^&#\s"']+)""",
    re.IGNORECASE,
)


class Secrets:
    """It learns the literal credentials in a table of settings, and each variable that it reads."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._stand_ins: dict[str, str] = {}
        self._credentials: set[str] = set()
        self._credential_variables: set[str] = set()
        self._settings = settings
        self.public: dict[str, Any] = self._masked(settings)
        """The settings with variables unread and literal credentials hidden."""

    def require(self) -> None:
        """Raise `InputError` if the settings name a variable that is not set."""
        for name in _VARIABLE.findall(json.dumps(self._settings, ensure_ascii=False)):
            self._variable(name)

    def fill(
        self,
        template: Any,
        fields: Mapping[str, Any] | None = None,
        escape: Callable[[str], str] = str,
    ) -> Any:
        """A string, list or table with each `${NAME}` and `{field}` replaced.

        It takes one pass, so a case whose text is `${HOME}` is sent as that text. `escape`
        applies to the fields alone. A string that is nothing but a field may become any value.
        """
        if isinstance(template, dict):
            return {key: self.fill(value, fields, escape) for key, value in template.items()}
        if isinstance(template, list):
            return [self.fill(value, fields, escape) for value in template]

        whole = _HOLE.fullmatch(template) if isinstance(template, str) else None
        if whole and fields and not isinstance(fields.get(whole[2], ""), str):
            return fields[whole[2]]

        def filled(hole: re.Match[str]) -> str:
            if hole[1]:
                return self._variable(hole[1])
            return escape(str(fields[hole[2]])) if fields and hole[2] in fields else hole[0]

        return _HOLE.sub(filled, template) if isinstance(template, str) else template

    def redact(self, text: str) -> str:
        """The text without any known secret. Redact first and shorten afterwards."""
        stand_ins = dict(self._stand_ins)
        patterns = [
            # A value as short as `en` would otherwise be found inside every other word.
            re.escape(secret) if len(secret) > 3 else rf"(?<![\w.]){re.escape(secret)}(?!\w)"
            for secret in sorted(stand_ins, key=len, reverse=True)
        ]
        return re.sub("|".join(patterns), lambda m: stand_ins[m[0]], text) if patterns else text

    def redact_answer(self, answer: str, known: str) -> str:
        """The record with a star for each character of a credential, so that offsets hold.

        An answer is scored, so this spares what may be there by right: a locale or an index's
        name from a variable, and whatever is in `known`, the case's own text and golden.
        """
        secrets = [secret for secret in self._credentials.copy() if secret not in known]
        if not any(secret in answer for secret in secrets):
            return answer
        pattern = re.compile("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))))
        if not answer.startswith("{"):
            return str(_starred(answer, pattern))
        record = {key: _starred(value, pattern) for key, value in json.loads(answer).items()}
        return json.dumps(record)

    def learn_url(self, url: str) -> None:
        """A user and password in an address travel in Base64, and may come back so."""
        if user := _USER.search(url):
            pair = unquote(user[0] if ":" in user[0] else f"{user[0]}:")
            self._learn(b64encode(pair.encode(errors="replace")).decode(), HIDDEN)

    def _variable(self, name: str) -> str:
        if not (value := os.environ.get(name, "").strip()):
            raise InputError(
                f"the environment variable {name} is not set",
                f"The system's settings use ${{{name}}}. Set it, and run again.",
            )
        if value not in self._stand_ins:
            named = name in self._credential_variables or re.search(_SECRET_WORD, name.lower())
            self._learn(value, f"${{{name}}}", is_credential=bool(named))
            self._masked(value)  # A whole address may come from a variable, with a key in it.
        return value

    def _learn(self, secret: str, stand_in: str, is_credential: bool = False) -> None:
        # A scheme such as `Bearer` is not echoed with the token that follows it.
        for part in {secret, unquote(secret), *secret.split()[1:][-1:]} - {""}:
            raw = part.encode(errors="replace")
            escaped = json.dumps(part)[1:-1]
            spellings = (part, quote(raw), quote(raw, ""), quote_plus(raw), repr(part)[1:-1])
            in_json = (escaped, escaped.replace("/", "\\/"), _json_text(part))
            for spelling in (*spellings, *in_json):
                self._stand_ins.setdefault(spelling, stand_in)
            if (is_credential and len(part) > 3) or not _ORDINARY.fullmatch(part):
                self._credentials.update(spellings, in_json)

    def _hidden(self, value: str) -> str:
        if _HOLE.search(value):
            return value
        self._learn(value, HIDDEN)
        return HIDDEN

    def _masked(self, value: Any, name: str = "", header: bool = False) -> Any:
        if isinstance(value, Mapping):
            return {key: self._masked(v, key, name == "headers") for key, v in value.items()}
        if isinstance(value, list):  # In a command, a flag names the argument after it.
            flags = [v if isinstance(v, str) and v.startswith("-") else name for v in value]
            return [self._masked(v, flag) for v, flag in zip(value, [name, *flags], strict=False)]
        if not isinstance(value, str):
            return value
        if _SECRET_NAME.search(name):
            self._credential_variables.update(_VARIABLE.findall(value))
        if _SECRET_NAME.search(name) or (header and not name.lower().startswith(_PLAIN_HEADERS)):
            return self._hidden(value)
        value = _USER.sub(lambda m: ":".join(map(self._hidden, m[0].split(":", 1))), value)
        return _ASSIGNMENT.sub(lambda m: m[1] + m[2] + self._hidden(m[3]), value)


def _json_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _starred(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, dict):
        return {_starred(key, secrets): _starred(inner, secrets) for key, inner in value.items()}
    if isinstance(value, list):
        return [_starred(inner, secrets) for inner in value]
    if isinstance(value, str):
        return secrets.sub(lambda found: "*" * len(found[0]), value)
    return value
