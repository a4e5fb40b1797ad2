"""Telling an outage from a refusal, by what a Python engine raised.

A function that wraps a service passes on its client's errors, which say nothing of the query.
"""

import re

_TYPE = re.compile(
    r"Time[Oo]ut|TimedOut|DeadlineExceeded"
    r"|Connect(?!ive)|Disconnect|Network|Communication|URLError|gaierror"
    r"|RemoteProtocol|IncompleteRead|ChunkedEncoding|\b(?:Read|Write)Error"
    r"|RateLimit|TooManyRequests|Throttl|ResourceExhausted"
    r"|ServerError|BadGateway|Unavailable"
)
# The text of these is a key or a name in the code, whatever it looks like.
_BUG = re.compile(r"\b(?:Key|Index|Type|Attribute|Name)Error\b")
_STATUS = r"(?:408|429|5\d\d)\b"
_ENDS = r"(?=$|[,.:;)\]](?!\d)| (?:[-(]|from\b|for\b|error\b|response\b|status\b))"
_PHRASE = re.compile(
    rf"\b(?:HTTP(?:/[\d.]+| ?Error)?|status(?:[ _]?code)?)\W{{1,4}}{_STATUS}"
    rf"|(?:^\(?|\b(?:error|code|response|returned|answered|responded|got|received|with)\W{{1,3}})"
    rf"{_STATUS}{_ENDS}"
    rf"|(?:Error|Exception)\({_STATUS}"
    r"|too many requests|\brate[ _-]?limit(?:ed| exceeded| reached)"
    r"|server error|bad gateway|gateway time-?out|(?:service|temporarily) ?unavailable"
    r"|\btimed[ -]out\b|timeout_?(?:error|exception)|deadline[ _]exceeded"
    r"|connection (?:was |is )?(?:refused|reset|aborted|closed|lost|broken|dropped|error|fail)"
    r"|lost (?:the )?connection|closed (?:the )?connection|(?:server|remote) ?disconnected"
    r"|(?:not|n't|failed to|unable to) connect\b|broken pipe|max retries exceeded"
    r"|(?:network|host) (?:is )?unreachable|no route to host|name resolution|ECONN[A-Z]+|ETIMEDOUT",
    re.IGNORECASE,
)
# The bare word is also the name of a setting.
_TIME_OUT = re.compile(r"\btime-?out\b(?! ?=| (?:must|should|is|can|value|arg))", re.IGNORECASE)
_QUOTED = re.compile(r"""'[^']*'|"[^"]*\"""")


def is_outage(described: str, asked: str) -> bool:
    """Whether an exception shows a time-out, a lost connection, 429 or 5xx.

    `described` is as in `CallFailed.causes`. An error may quote the words `asked`.
    """
    head, _, text = described.partition(": ")
    if status := re.search(r" ([45]\d\d)$", head):  # urllib's 400 is a URLError too.
        return re.fullmatch(_STATUS, status[1]) is not None
    if _TYPE.search(head):
        return True
    if _BUG.search(head):
        return False
    if re.search("HTTP|Status", head) and re.match(rf"\D*{_STATUS}", text):
        return True
    phrases = [*_PHRASE.findall(text), *_TIME_OUT.findall(_QUOTED.sub("", text))]
    return any(phrase.lower() not in asked.lower() for phrase in phrases)
