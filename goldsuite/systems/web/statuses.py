"""What a language model's server means by a reply whose HTTP status misleads."""

import re

from goldsuite.formats import jsonfile
from goldsuite.model.errors import InputError
from goldsuite.systems.web import completions
from goldsuite.systems.web.messages import at

SPENT = 402
"""The account has no credit left."""

_MEANT = (
    # It is about one input, which it may quote, and not about the key.
    ((403,), r"moderation|flagged|guardrail|content[_ ](policy|filter)", 400),
    # Anthropic says so with a 400, OpenAI with a 429, and OpenRouter and xAI with a 403.
    (
        (400, 403, 429, 500),
        r"credit balance is too low|insufficient[_ ](quota|credit|balance)"
        r"|billing_(hard|not|error)|used all available credits"
        r"|api usage limits|spend(ing)? limit|key limit exceeded|budget has been exceeded",
        SPENT,
    ),
    ((400,), r"API_KEY_INVALID|API key not valid|API key expired|valid API key", 401),
    ((400,), r"organization has been disabled", 401),
    ((500,), r"overloaded_error|rate_limit_(error|exceeded)", 503),
)
"""Under one of these statuses, an error with these words means this status."""


def meant(status: int, content: bytes) -> int:
    """An error inside a 200 has the status that it names, or else 500."""
    text = content.decode(errors="replace")
    if status == 200:
        if '"error"' not in text:
            return status
        try:
            error = completions.error_in(jsonfile.loads(text))
        except InputError:
            return status
        if error is None:
            return status
        code = str(at(error, "code"))
        status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 500
        text = jsonfile.dumps(error)
    for statuses, words, other in _MEANT:
        if status in statuses and re.search(words, text, re.IGNORECASE):
            return other
    return status
