"""Inputs and answers that end in NUL, on which Apertium's and Constraint Grammar's tools flush."""

import re
from collections.abc import Sequence

NUL = "\0"
FLUSH = "<STREAMCMD:FLUSH>"
"""What stands for NUL in Constraint Grammar's own format."""

_COHORT = re.compile(r'^"<.*>"', re.MULTILINE)
_READS_COHORTS = re.compile(r"\b(vislcg3|cg-mwesplit)\b")
_BRACKETED = re.compile(r"\[case(\d+)#0\](.*?)\[/case\1\]", re.DOTALL)


def ends_answer(line: str) -> bool:
    return line in (NUL, FLUSH)


def joined(inputs: Sequence[str], command: Sequence[str], in_brackets: bool) -> str:
    """All that a command is sent. Brackets are superblanks, which such tools pass through."""
    spelled = " ".join(command)
    takes_cohorts = "cg-conv" in spelled and any(map(_COHORT.search, inputs))
    end = f"{FLUSH}\n" if takes_cohorts or _READS_COHORTS.search(spelled) else NUL
    if in_brackets:
        inputs = [f"[case{n}#0]{text}[/case{n}]\n" for n, text in enumerate(inputs)]
    return "".join(text.replace(NUL, " ") + end for text in inputs)


def between_flushes(lines: Sequence[str], cases: int) -> list[str | None]:
    """The answers. Each tool of a pipe may flush once more as it ends, which gives none."""
    stretches: list[list[str]] = [[]]
    for line in lines:
        if ends_answer(line):
            stretches.append([])
        else:
            stretches[-1].append(line)
    answers = ["\n".join(stretch) for stretch in stretches]
    while len(answers) > cases and not answers[-1].strip():
        answers.pop()
    if cases > 1 and not answers[-1].strip():
        return []  # The last flush may be one of those, in place of one that was dropped.
    return list(answers)


def between_brackets(lines: Sequence[str], cases: int) -> list[str | None]:
    """Each case's answer, or None where its brackets have not come through."""
    text = "\n".join(line for line in lines if not ends_answer(line))
    found = {int(number): inner for number, inner in _BRACKETED.findall(text)}
    return [None if "[case" in found.get(n, "[case") else found[n] for n in range(cases)]
