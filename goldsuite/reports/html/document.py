"""The page, with its data, script and styles, as one file."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files

import msgspec

from goldsuite.model.diffs import NoVerdict, Result
from goldsuite.model.histories import Bisection, History
from goldsuite.reports.style import Style

_SCRIPTS = (
    *("elements.js", "address.js", "marks.js"),
    *("trees.js", "phrases.js", "spans.js", "plain.js", "listings.js", "figures.js"),
    *("charts.js", "ticks.js", "cases.js", "page.js"),
)
_STYLES = ("page.css", "cases.css", "phrases.css")


def render(result: Result | NoVerdict | History | Bisection, style: Style) -> Iterator[str]:
    from jinja2 import Environment, StrictUndefined

    from goldsuite.reports.html.page import page

    content = page(result, style)
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    css = "\n".join(map(_asset, _STYLES))
    data = msgspec.json.encode([section.data for section in content.sections]).decode()
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    yield from environment.from_string(_asset("page.html")).generate(
        page=content,
        script=script,
        css=css,
        script_hash=_hash(script),
        css_hash=_hash(css),
        # With no `<` in it, no text can end the element or open a comment.
        data=data.replace("<", "\\u003c"),
    )
    yield "\n"


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(content: str) -> str:
    return "sha256-" + b64encode(sha256(content.encode()).digest()).decode()
