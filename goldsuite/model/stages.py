"""How a failure and a divergence name the stage of a pipeline at which they are."""

import re
from collections.abc import Mapping

STAGE_NAME = re.compile(r"[\w.+-]+")

_FAILURE = re.compile(rf"stage ({STAGE_NAME.pattern}): ")


def stage_failure(stage: str, reason: str) -> str:
    """The reason of a case that a stage failed on."""
    return f"stage {stage}: {reason}"


def failed_stage(reason: str) -> str | None:
    """The stage that a reason names, if any."""
    found = _FAILURE.match(reason.removeprefix("malformed output: "))
    return found[1] if found else None


def at_stage(stage: str, at: str) -> str:
    """A divergence's `at`. A system that has no stages has one, with no name."""
    return f"{stage}: {at}" if stage else at


def first_difference(old: Mapping[str, object], new: Mapping[str, object]) -> str | None:
    """The first stage that two outputs do not have alike."""
    return next((stage for stage in [*new, *old] if old.get(stage) != new.get(stage)), None)
