"""Round trips through another language: by a chat server, translation models or a program."""

import re
import shlex
import shutil
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile

from goldsuite.dialtest import english, placeholders, replies
from goldsuite.dialtest.plan import Step
from goldsuite.model.errors import InputError, NoVerdictError, counted
from goldsuite.systems.process.children import Child, ending
from goldsuite.tasks.nlu.neural.recipe import require

PAPER = ("zh", "fr", "es")
APERTIUM = "apertium -u eng-spa | apertium -u spa-eng"

_NAMES = {"zh": "Chinese", "fr": "French", "es": "Spanish", "de": "German", "ru": "Russian"}
_WISH = re.compile(r"^\s*(?:we +)?want +(?:to +)?(.)", re.IGNORECASE)
_STARTUP, _SECONDS_A_LINE = 60, 5


def is_language(pivot: str) -> bool:
    """Whether a pivot is a language's code, and not a pair of models."""
    return re.fullmatch(r"[a-z]{2,3}", pivot) is not None


def by_chat(code: str, chat: Step) -> list[Step]:
    """There and back in separate requests, so that the model cannot copy the original."""
    language = _NAMES.get(code, f"the language whose ISO 639 code is {code}")
    return [partial(_translated, chat, language), partial(_translated, chat, "English")]


def _translated(chat: Step, language: str, texts: Sequence[str]) -> list[str]:
    questions = {text: _question(language, text) for text in texts if text}
    answers = dict(zip(questions, chat(list(questions.values())), strict=True))
    return [next(replies.lines(answers.get(text, "")), "") for text in texts]


def _question(language: str, text: str) -> str:
    names = ", ".join(placeholders.found(text))
    return (
        f"Translate this message into {language}. Do not answer it. "
        + (f"Copy these names unchanged: {names}. " if names else "")
        + f"Reply with the translation alone.\n\n{text}"
    )


def by_models(pivot: str) -> list[Step]:
    """`fr` stands for the OPUS-MT pair. Otherwise `THERE,BACK`, each `MODEL` or `MODEL=PROMPT`."""
    if is_language(pivot):
        pivot = f"Helsinki-NLP/opus-mt-en-{pivot},Helsinki-NLP/opus-mt-{pivot}-en"
    if len(legs := pivot.split(",")) != 2:
        raise InputError(
            f"the pivot {pivot!r} is neither a language code nor a pair of models",
            "Write it as in `--pivot fr` or `--pivot org/en-fr,org/fr-en`.",
        )
    require("generate", "a translation model")
    from goldsuite.tasks.nlu.neural.language import Translation

    return [Translation(*(part.strip() for part in leg.split("=", 1))) for leg in legs]


def by_command(line: str) -> list[Step]:
    """Programs with `|` between them, each reading and writing a text a line. No shell runs."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        stages = [list(words) for pipe, words in groupby(lexer, "|".__eq__) if not pipe] or [[""]]
    except ValueError as error:
        raise InputError(f"cannot read the command {line!r}: {error}", "Correct it.") from None
    for stage in stages:
        if not shutil.which(stage[0]):
            raise InputError(
                f"there is no program {stage[0]!r} to translate with",
                "Check its name. For Apertium: sudo apt-get install apertium apertium-eng-spa",
            )
    steps: list[Step] = [partial(_through, stage) for stage in stages]
    return [partial(_as_wishes, steps)] if Path(stages[0][0]).name == "apertium" else steps


def _as_wishes(steps: Sequence[Step], texts: Sequence[str]) -> list[str]:
    """Apertium garbles the command `Book a table`, so it gets `We want to book a table`."""
    commands = [_is_command(text) for text in texts]
    found = [
        f"We want to {text[:1].lower()}{text[1:]}" if is_command else text
        for text, is_command in zip(texts, commands, strict=True)
    ]
    for step in steps:
        found = step(found)
    return [
        _WISH.sub(lambda wish: wish[1].upper(), text) if is_command else text
        for text, is_command in zip(found, commands, strict=True)
    ]


def _is_command(text: str) -> bool:
    return not english.FUNCTION_WORDS.issuperset(english.words(text.replace("'", " "))[:1])


def _through(command: list[str], texts: Sequence[str]) -> list[str]:
    with TemporaryFile() as given, TemporaryFile() as written, TemporaryFile() as complaints:
        given.write("".join(f"{text}\n" for text in texts).encode(errors="replace"))
        given.seek(0)
        with Child(command, Path.cwd(), stdin=given, stdout=written, stderr=complaints) as child:
            status = child.wait(_STARTUP + _SECONDS_A_LINE * len(texts))
        written.seek(0)
        complaints.seek(0)
        lines = written.read().decode(errors="replace").removesuffix("\n").split("\n")
        complaint = complaints.read()[-500:].decode(errors="replace").strip()
    if status == 0 and len(lines) == len(texts):
        return lines
    short = f"wrote {counted(len(lines), 'line')} for {len(texts):,}"
    fault = "ran out of time" if status is None else ending(status) if status else short
    raise NoVerdictError(
        f"the translator `{shlex.join(command)}` {fault}",
        complaint or "It must write one line for each line that it reads.",
    )
