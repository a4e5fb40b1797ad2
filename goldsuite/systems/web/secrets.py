"""Putting secrets into requests, and keeping them out of everything else."""

import json
import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from goldsuite.model.errors import InputError
from goldsuite.systems.web.spellings import Spellings

HIDDEN = "***"

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HOLE = re.compile(r"\$\{(\w+)\}|\{(\w+)\}")
# A part of a name ends at anything but a letter, or at a hump as in `apiKey`.
_EDGE = "(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]))"
_WHOLE_PART = "keys?|pass|pwd|pat|o?auth(?:orization)?|creds|sig(?:nature)?"
# No other word ends so, and names such as PGPASSWORD and APIKEY are common.
_END_OF_PART = (
    "token|secrets?|passw(?:or)?ds?|passphrase|credentials?"
    "|(?:api|app|access|auth|secret|private|master|licen[cs]e)(?:key|_?tokens)"
)
_SECRET_WORD = f"(?:{_EDGE}(?i:{_WHOLE_PART})|(?i:{_END_OF_PART})){_EDGE}"
_SECRET_NAME = re.compile(_SECRET_WORD)
_SECRET_ENDING = re.compile(f"{_SECRET_WORD}$")
_PLACE_NAME = re.compile(f"{_EDGE}(?i:file|path|dir|sock|field)$|^(?:OLD)?PWD$")
"""It says where a secret is kept, or only looks like one."""
_PLAIN = re.compile(r"[^\W\d_]{1,15}|[-+]?[\d.,]{1,15}|[<\[]\W*[A-Za-z_]{1,15}\W*[>\]]")
"""A word, a number, or a marker such as `<unk>`."""
_ORDINARY = re.compile(r".{,7}|[^\W\d]{,15}|[\W\d]{,15}")
"""What an answer may hold by chance, of a value that is not known for a credential."""
_PLAIN_HEADERS = ("accept", "content-", "user-agent")
_USER = re.compile(r"(?<=://)[^/?#\s]+(?=@)")
# `key=x` in an address, and `--key x` or `Key: Bearer x` within one argument of a command.
_ASSIGNMENT = re.compile(
    rf"""(?<![\w-])(?=[\w-]*?{_SECRET_WORD})
    (?P<name>(?P<flag>-)?[\w-]++)
    (?P<sign>(?:=|:\ *(?i:(?:bearer|basic|token)\ +)?|(?(flag)\ +|(?!)))["']?)
    (?P<value>[^&\#\s"']+)""",
    re.VERBOSE,
)


class Secrets:
    """It learns the credentials in settings and in the environment, and each variable it reads."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._stand_ins: dict[str, str] = {}
        """What a reason shows in place of each secret."""
        self._spellings: dict[str, Spellings] = {}
        self._credentials: dict[str, Spellings] = {}
        """The secrets that not even an answer may hold. Other threads may add to it."""
        self._credential_variables: set[str] = set()
        self._settings = settings
        self.public: dict[str, Any] = self._masked(settings)
        """The settings with variables unread and literal credentials hidden."""
        self.learn_environment(os.environ)

    def learn_environment(self, environment: Mapping[str, str | None]) -> None:
        """What a child that has these variables may let slip."""
        for name, given in environment.items():
            value = (given or "").strip()
            # A switch such as `true` is in many a log.
            is_telling = len(value) > 5 or (len(value) > 3 and not _is_plain(value))
            if is_telling and _names_secret(name):
                self._learn(value, HIDDEN, is_credential=True)
            self._masked(value)  # It may be an address with a password in it.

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
        for secret in _longest_first(self._spellings.copy().values()):
            if secret.core in text:
                text = secret.pattern.sub(self._stand_ins[secret.value], text)
        return text

    def are_in(self, answer: str) -> bool:
        """Whether an answer holds a credential. It is quick where it does not."""
        return bool(self._found_in(answer))

    def _found_in(self, answer: str) -> list[Spellings]:
        return [secret for secret in self._credentials.copy().values() if secret.occur_in(answer)]

    def redact_answer(self, answer: str, known: str) -> str:
        """The record with a star for each character of a credential, so that offsets hold.

        An answer is scored, so this spares what may be there by right: a plain word or number,
        an index's name from a variable, and whatever is in `known`, the case and its golden.
        """
        found = self._found_in(answer)
        secrets = _longest_first(secret for secret in found if not secret.occur_in(known))
        if not secrets:
            return answer
        try:
            record = json.loads(answer) if answer.startswith("{") else answer
        except ValueError:
            record = answer
        starred = _starred(record, secrets)
        if starred == record:
            return answer
        return starred if isinstance(starred, str) else json.dumps(starred) + "\n"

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
        if self._stand_ins.get(value, HIDDEN) == HIDDEN:
            is_credential = name in self._credential_variables or _names_secret(name)
            self._learn(value, f"${{{name}}}", is_credential)
            self._masked(value)  # A whole address may come from a variable, with a key in it.
        return value

    def _learn(self, secret: str, stand_in: str, is_credential: bool = False) -> None:
        # A scheme such as `Bearer` is not echoed with the token that follows it.
        token = secret.split()[1:][-1:]
        # A format may put something before each line of a private key.
        lines = [line for line in secret.splitlines() if len(line) > 15 and " " not in line]
        for part in {secret, unquote(secret), *token, *lines} - {""}:
            if self._stand_ins.get(part, HIDDEN) == HIDDEN:
                self._stand_ins[part] = stand_in
            spellings = self._spellings.setdefault(part, Spellings(part))
            is_rare = len(part) > 3 if is_credential else not _ORDINARY.fullmatch(part)
            if is_rare and not _is_plain(part):
                self._credentials[part] = spellings

    def _hidden(self, value: str, is_named: bool = True) -> str:
        """Of the values that only a name gives away, `doc_id` in `--key doc_id` is no password."""
        if _HOLE.search(value):
            return value
        self._learn(value, HIDDEN, is_credential=is_named and any(map(str.isdigit, value)))
        return HIDDEN

    def _without_user(self, found: re.Match[str]) -> str:
        user, *password = found[0].split(":", 1)
        return ":".join([self._hidden(user, is_named=False), *map(self._hidden, password)])

    def _without_assigned(self, found: re.Match[str]) -> str:
        name, sign, value = found.group("name", "sign", "value")
        hidden = self._hidden(value) if _is_secret(name, value) else self._masked(value)
        return f"{name}{sign}{hidden}"

    def _masked(self, value: Any, name: str = "", header: bool = False) -> Any:
        if isinstance(value, Mapping):
            return {key: self._masked(v, key, name == "headers") for key, v in value.items()}
        if isinstance(value, list):  # In a command, a flag names the argument after it.
            flags = [v if isinstance(v, str) and v.startswith("-") else name for v in value]
            return [self._masked(v, flag) for v, flag in zip(value, [name, *flags], strict=False)]
        if not isinstance(value, str):
            return value
        if _is_secret(name, value):
            self._credential_variables.update(_VARIABLE.findall(value))
            return self._hidden(value)
        if header and not name.lower().startswith(_PLAIN_HEADERS):
            return self._hidden(value, is_named=False)
        return _ASSIGNMENT.sub(self._without_assigned, _USER.sub(self._without_user, value))


def _names_secret(name: str) -> bool:
    """Only whole parts count: DB_PASS does, and PASSAGE does not."""
    return bool(_SECRET_NAME.search(name)) and not _PLACE_NAME.search(name)


def _is_secret(name: str, value: str) -> bool:
    """Of a setting. One such as `--token-limit 512` only says something about tokens."""
    return bool(_SECRET_ENDING.search(name)) or (_names_secret(name) and not _is_plain(value))


def _is_plain(value: str) -> bool:
    """Letters in random case are no word."""
    return bool(_PLAIN.fullmatch(value)) and value in (value.lower(), value.upper(), value.title())


def _longest_first(secrets: Iterable[Spellings]) -> list[Spellings]:
    return sorted(secrets, key=lambda secret: (-len(secret.value), secret.value))


def _starred(value: Any, secrets: Sequence[Spellings]) -> Any:
    if isinstance(value, dict):
        return {_starred(key, secrets): _starred(inner, secrets) for key, inner in value.items()}
    if isinstance(value, list):
        return [_starred(inner, secrets) for inner in value]
    text = str(value)  # A long number may be a secret too.
    for secret in secrets:
        text = secret.pattern.sub(lambda found: "*" * len(found[0]), text)
    return value if text == str(value) else text
