"""Settings and files under which no verdict could be trusted, refused before anything runs."""

from collections.abc import Sequence

from goldsuite.gating import pairwise
from goldsuite.model.errors import suggest
from goldsuite.scoring.suites import OpenSuite
from goldsuite.suites.selection import unmatched
from goldsuite.suites.settings import GateSettings, Limits


def check_gate(suite: OpenSuite) -> None:
    """Raise for settings and files under which no verdict could be trusted."""
    settings = suite.settings
    if settings.mode == "pairwise":
        pairwise.check_limits(suite)
        return
    if suite.cases.without_golden or suite.cases.not_in_corpus:
        raise suite.mismatches()[0]
    _check_metrics(suite, "gate", settings.gate)
    for tag, limits in settings.gate.tags.items():
        _check_metrics(suite, f"gate.tags.{tag}", limits)


def _check_metrics(suite: OpenSuite, table: str, limits: Limits) -> None:
    keys = ["min", "max", "max_drop"]
    if isinstance(limits, GateSettings):
        keys.append("max_drop_from_best")
    known = suite.blank_metrics([name for key in keys for name in getattr(limits, key)])
    for key in keys:
        where = f"{table}.{key}"
        for name, limit in getattr(limits, key).items():
            if name not in known:
                cause = f"the suite {suite.name} has no metric {name!r}"
                raise suite.error(where, cause, suggest(name, known))
            if known[name].is_share and not 0 <= limit <= 1:
                cause = (
                    f"the setting suites.{suite.declared.table}.{where}.{name} has a wrong value"
                )
                cure = "It should be a share such as 0.8: at least 0, and less than or equal to 1."
                raise suite.error(where, cause, cure)


def check_tags(suites: Sequence[OpenSuite]) -> None:
    """Raise for a slice, or a tag with limits, that has no case in any suite of its table."""
    for table, suite in {suite.declared.table: suite for suite in suites}.items():
        siblings = (other for other in suites if other.declared.table == table)
        known = {tag for other in siblings for own in other.cases.tags for tag in own}
        settings = suite.settings
        for tag, request in settings.slices.items():
            if tag not in known:
                error = unmatched(request)
                raise suite.error(f"slices.{tag}", error.cause, error.cure)
        for tag in settings.gate.tags:
            if tag not in known:
                cause = f"the gate has limits for the tag {tag!r}, which no case of {table} has"
                raise suite.error(f"gate.tags.{tag}", cause, suggest(tag, known))
