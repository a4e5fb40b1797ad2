"""`goldsuite generate`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from goldsuite.cli import options, terminal
from goldsuite.cli.command import Command
from goldsuite.dialtest.plan import USUAL_OPERATORS, Models, Plan
from goldsuite.model.errors import InputError


class Guide(StrEnum):
    GINI = "gini"
    RANDOM = "random"


_OPERATORS = (
    "With commas: typo, case, punctuation, filler, synonym, insert, back-translate, paraphrase. "
    "A parse suite has swap, case and punctuation, and uses all three by default."
)
_CHAT = "A system with `chat`, for paraphrase and for the pivots that are language codes."
_PIVOT = "For back-translate: a language code, or two models, as THERE,BACK. Repeatable."
_PIVOT_COMMAND = "For back-translate: programs that make the round trip, as 'A | B'. Repeatable."


def generate(
    context: Context,
    suite: Annotated[
        str,
        Argument(metavar="SUITE", autocompletion=options.suite_names, help="Gives the seeds."),
    ],
    output: Annotated[Path, Option("--output", metavar="FILE", help="Write the variants here.")],
    operators: Annotated[str, Option("--operators", metavar="A,B", help=_OPERATORS)] = ",".join(
        USUAL_OPERATORS
    ),
    budget: Annotated[
        int, Option("--budget", metavar="N", min=2, help="Cases to send, seeds included.")
    ] = Plan.budget,
    seed: Annotated[
        int, Option("--seed", metavar="N", help="Fixes every random choice.")
    ] = Plan.seed,
    tags: options.Tags = None,
    guide: Annotated[
        Guide, Option("--guide", help="Steer toward where the system is unsure, or not.")
    ] = Guide.GINI,
    slot_impurity: Annotated[
        bool, Option("--slot-impurity", help="Steer by tag_probs too, to find more slot errors.")
    ] = False,
    threshold: Annotated[
        float,
        Option("--threshold", metavar="X", min=0, max=1, help="The rise that keeps a variant."),
    ] = Plan.threshold,
    depth: Annotated[
        int, Option("--depth", metavar="N", min=1, help="The most edits of one seed at once.")
    ] = Plan.depth,
    guard: Annotated[
        bool, Option("--guard/--no-guard", help="Refuse rewrites that may change the meaning.")
    ] = True,
    masked_model: Annotated[
        str, Option("--masked-model", metavar="NAME", help="For insert and synonym.")
    ] = Models.masked,
    entailment_model: Annotated[
        str, Option("--entailment-model", metavar="NAME", help="Guards back-translate.")
    ] = Models.entailment,
    pivots: Annotated[list[str] | None, Option("--pivot", metavar="PIVOT", help=_PIVOT)] = None,
    pivot_commands: Annotated[
        list[str] | None, Option("--pivot-command", metavar="COMMAND", help=_PIVOT_COMMAND)
    ] = None,
    chat: Annotated[str | None, Option("--chat", metavar="SYSTEM", help=_CHAT)] = None,
) -> None:
    """Reword an NLU or parse suite's cases, keeping their labels, to find what breaks it."""
    from goldsuite.reports import dialtest
    from goldsuite.reports.style import Style
    from goldsuite.scoring.suites import open_suites
    from goldsuite.suites import config
    from goldsuite.suites.selection import Selection
    from goldsuite.workflows.generate import GenerateOptions, generate

    if not (names := operators.replace(",", " ").split()):
        raise InputError("--operators names no operator", _OPERATORS)
    source = context.get_parameter_source("operators")
    wanted = GenerateOptions(
        operators=None if source and source.name == "DEFAULT" else names,
        chat=chat,
        plan=Plan(
            budget=budget, seed=seed, guided=guide is Guide.GINI, threshold=threshold, depth=depth
        ),
        guard=guard,
        slot_impurity=slot_impurity,
        models=Models(
            masked=masked_model,
            entailment=entailment_model,
            pivots=pivots or (),
            pivot_commands=pivot_commands or (),
        ),
    )
    project = config.find()
    (opened,) = open_suites(project, [project.one(suite).name], Selection(tags or ()), bare=True)
    result = generate(opened, wanted, output, terminal.Bars())
    used = {name for trial in result.trials for name in trial.variant.operators}
    for idle in (name for name in result.operators if name not in used):
        terminal.warn(f"{idle} made no variant" + " that the guard would pass" * guard)
    style = Style(colour=terminal.has_colour(sys.stdout), width=terminal.width())
    terminal.write([dialtest.generation(result, style)])


COMMAND = Command(
    generate,
    220,
    (
        "generate assistant --output variants.jsonl",
        "generate assistant --operators synonym,insert --budget 3000 --output variants.jsonl",
        "generate assistant --operators paraphrase --chat local --output variants.jsonl",
        "generate news --output variants.tgt",
    ),
)
