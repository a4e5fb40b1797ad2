"""The settings that every HTTP system has."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from goldsuite.files.settings import Settings, refusal
from goldsuite.model.errors import InputError

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def _url(url: str) -> str:
    if not re.match(r"https?://[^/\s]|\$\{\w+\}", url, re.IGNORECASE):
        raise refusal("not an HTTP address", "Write it in full, as in http://localhost:5005.")
    return url


def _headers(headers: dict[str, str]) -> dict[str, str]:
    for name in headers:
        if not _HEADER_NAME.fullmatch(name):
            raise refusal("not a header's name", 'Write headers = { Name = "value" }.', name)
    return headers


Url = Annotated[str, AfterValidator(_url)]


class WebSettings(Settings):
    """In any of a subclass's strings, `${NAME}` stands for an environment variable."""

    headers: Annotated[dict[str, str], AfterValidator(_headers)] = Field(default_factory=dict)
    timeout: Annotated[float, Field(gt=0, le=86_400)] = 30
    retries: Annotated[int, Field(ge=0, le=100)] = 3
    concurrency: Annotated[int, Field(ge=1, le=256)] = 1
    rate: Annotated[float, Field(ge=1e-5)] | None = None
    """Requests a second, retries included."""
    start: Annotated[list[str], Field(min_length=1)] | None = None
    ready: Url | None = None
    startup: Annotated[float, Field(ge=0)] = 60

    @model_validator(mode="after")
    def _start_needs_ready(self) -> Self:
        if self.start and not self.ready_url():
            raise refusal(
                "`start` has no `ready`",
                'Add `ready = "http://..."`: an address that answers once the server is up.',
                "start",
            )
        return self

    def ready_url(self) -> str | None:
        """Where the server shows that it is up. A subclass may know a default."""
        return self.ready


def _compiles(path: str) -> str:
    from goldsuite.systems.web import paths

    try:
        paths.check(path)
    except InputError as error:
        raise refusal(error.cause, error.cure) from None
    return path


JmesPath = Annotated[str, AfterValidator(_compiles)]
