"""Finding a value in a text, however addresses, JSON and XML have escaped it."""

import json
import re
from functools import cached_property
from html.entities import codepoint2name

_NEVER_ESCAPED = re.compile("[A-Za-z0-9]+")
_BACKSLASHES = r"\\{1,7}"
"""An escape may be quoted again, as in JSON within a JSON string."""


class Spellings:
    def __init__(self, value: str) -> None:
        self.value = value
        self.core: str = max(_NEVER_ESCAPED.findall(value), key=len, default="")
        """What every spelling holds. Looking for it is much quicker than `pattern`."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        source = "".join(map(_any_spelling, self.value))
        # A value as short as `en` would otherwise be found inside every other word.
        return re.compile(source if len(self.value) > 3 else rf"(?<![\w.]){source}(?!\w)")

    def occur_in(self, text: str) -> bool:
        return self.core in text and bool(self.pattern.search(text))


def _any_spelling(character: str) -> str:
    """The escapes come first, so that `&amp;` is not taken for `&` and some letters."""
    if _NEVER_ESCAPED.match(character):
        return character
    code = ord(character)
    in_address = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    in_json = "".join(f"{_BACKSLASHES}u{unit}" for unit in units)
    name = "apos" if character == "'" else codepoint2name.get(code, f"#{code}")
    in_xml = f"&(?:amp;)?(?:{name}|#0*{code}|#x0*{code:x});"
    escapes = [f"(?i:{in_address}|{in_json}|{in_xml})"]
    if character in "\"'/\\\b\f\n\r\t":
        escapes.append(_BACKSLASHES + re.escape(json.dumps(character)[-2]))
    if character == " ":
        escapes.append(r"\+")
    return f"(?:{'|'.join(escapes)}|{re.escape(character)})"
