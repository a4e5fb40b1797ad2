"""Starting a project. Nothing that exists is ever written over."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from goldsuite.files import disk
from goldsuite.formats import recognition
from goldsuite.formats.lookup import format_named
from goldsuite.model.cases import Case
from goldsuite.model.errors import InputError
from goldsuite.model.task import Task
from goldsuite.scoring.understanding import Understanding, understand
from goldsuite.suites.cases import knowing, read_golden
from goldsuite.suites.config import FILE_NAME
from goldsuite.tasks.lookup import task_named

_DEMO = (FILE_NAME, "grammar.toml", "corpora", "golden", "reports")
_GENERATED = b"reports/** linguist-generated=true gitlab-generated=true"
_BATCH_CASES = 2000
_TREE = Case("1", "Go", golden="1\tGo\tgo\tVERB\tVB\tMood=Imp\t0\troot\t0:root\t_\n")
"""Stands for a golden that is yet to come. It fills every column."""

_SETTINGS = """\
[systems.mine]
{system}

[suites.{key}]
task = "{task}"
mode = "evaluation"  # or "regression" or "snapshot"
system = "mine"
golden = {golden}
{reading}
[suites.{key}.gate]
# baseline = "v1"  # after `goldsuite run --as v1`; or give `goldsuite gate --baseline v1`
{limits}"""
_CORPUS = '# corpus = "corpora/inputs.tsv"  # id, tab, text; needed if the golden has only ids\n'


@dataclass(frozen=True)
class Started:
    """What became of the golden that a project was started around."""

    task: str
    understood: Understanding
    warnings: list[str]
    has_system: bool = False
    """Whether the golden named it, so that the settings need no edit."""


def demo(folder: Path) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries a copy of the demo; in a checkout it is the repository's root.
    home = package / "demo" / "project"
    home = home if home.is_dir() else package.parent
    _create(folder, {p.relative_to(home): p.read_bytes() for n in _DEMO for p in _files(home / n)})


def around(
    folder: Path, golden: Path | None, input_format: str | None = None, encoding: str | None = None
) -> Started | None:
    """A project for a golden, which is copied in unless it lies in the folder already."""
    overrides = {"format": input_format, "encoding": encoding}
    if golden is None:
        task = task_named("parse")()
        limits = _limits(task, _metrics_of(task, [_TREE]), has_labels=True)
        settings = _settings(task, "conllu", Path("golden/main.conllu"), overrides, limits)
        _create(folder, {Path(FILE_NAME): settings})
        return None
    parts = recognition.parts(golden, input_format, encoding)
    if not input_format:
        recognition.check_scorable(parts)
    task = task_named(parts[0].format.task)()
    cases = read_golden(parts, task)
    task = knowing(task, parts, cases)
    understood = understand(parts, cases, task)
    has_labels = any(any(task.labels(case)) for case in cases)
    metrics = [*understood.scored, *_metrics_of(task, cases)]
    limits = _limits(task, metrics, has_labels=has_labels)
    place, copies = _placed(golden.resolve(), folder.resolve())
    if copies and golden.is_file():
        for file in parts[0].format.companions(parts[0].source):
            copies[place.parent / file.relative_to(golden.parent)] = file.read_bytes()
    settings = _settings(task, parts[0].format.name, place, overrides, limits)
    if whole := task.wording.project(golden, place):
        settings = whole.encode()
    _create(folder, {**copies, Path(FILE_NAME): settings})
    return Started(task.name, understood, cases.warnings, has_system=bool(whole))


def _placed(golden: Path, folder: Path) -> tuple[Path, dict[Path, bytes]]:
    """The golden's path in the project, and the files that must be copied there."""
    if golden.is_relative_to(folder):
        return golden.relative_to(folder), {}
    place = Path("golden", golden.name)
    return place, {place / file.relative_to(golden): file.read_bytes() for file in _files(golden)}


def _metrics_of(task: Task, cases: Iterable[Case]) -> list[str]:
    """The metrics that a perfect answer has, such as those that need the answer's `DEPS`."""
    from goldsuite.model.batches import Batch  # It brings numpy.

    summed = dict.fromkeys(task.counts, 0.0)
    known = (case for case in cases if case.golden)
    while some := list(islice(known, _BATCH_CASES)):
        found = task.compare_batch(Batch.of([([case], case.golden) for case in some]), frozenset())
        summed = {name: summed[name] + found.counts[name].sum() for name in summed}
    return [name for name, metric in task.metrics(summed).items() if metric.applies]


def _limits(task: Task, metrics: Sequence[str], *, has_labels: bool) -> str:
    """Every metric is guarded: any one alone can be bought at the cost of another."""
    lines = []
    if has_labels:
        lines.append(
            f"max_label_drop = 0.2  # how far the recall of one {task.wording.label} may fall"
        )
    if metrics:
        headline = [name for name in task.slicing.headline[::-1] if name in metrics]
        drops = ", ".join(f"{_key(name)} = 0.005" for name in dict.fromkeys([*headline, *metrics]))
        lines += ["# How far each metric may get worse:", f"max_drop = {{ {drops} }}"]
    return "".join(f"{line}\n" for line in lines)


def _settings(
    task: Task, format: str, golden: Path, overrides: Mapping[str, str | None], limits: str
) -> bytes:
    name = re.sub(r"[^\w-]+", "-", golden.stem).strip("-")[:40] or "main"
    # A parser is more likely to print the usual format than a golden's variant of it.
    output = format_named(format, task.name).variant_of or format
    reading = "".join(f"{key} = {json.dumps(value)}\n" for key, value in overrides.items() if value)
    return _SETTINGS.format(
        system=task.wording.system.replace("FORMAT", output),
        key=_key(name),
        task=task.name,
        golden=json.dumps(golden.as_posix(), ensure_ascii=False),
        reading=reading + (_CORPUS if task.inputs.corpus else ""),
        limits=limits,
    ).encode()


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)


def _files(path: Path) -> Iterator[Path]:
    return (p for p in (sorted(path.rglob("*")) if path.is_dir() else [path]) if p.is_file())


def _create(folder: Path, contents: Mapping[Path, bytes]) -> None:
    for name in sorted(contents, key=lambda name: name != Path(FILE_NAME)):
        if (folder / name).exists():
            cure = "Start the project in another folder."
            raise InputError("the file exists already", cure, disk.shown(folder / name))
    for name, content in contents.items():
        disk.write(folder / name, content)
    with disk.writing_to(folder):
        for name in (Path("corpora"), Path("golden"), Path("reports")):
            (folder / name).mkdir(exist_ok=True)
    if not (folder / ".gitignore").exists():
        disk.write(folder / ".gitignore", ".goldsuite/\n")
    _mark_generated(folder / ".gitattributes")


def _mark_generated(attributes: Path) -> None:
    """So that GitHub and GitLab fold recorded versions away in a review. Other lines stay."""
    known = attributes.read_bytes() if attributes.is_file() else b""
    if _GENERATED not in known:
        gap = b"\n" if known and not known.endswith(b"\n") else b""
        disk.write(attributes, known + gap + _GENERATED + b"\n")
