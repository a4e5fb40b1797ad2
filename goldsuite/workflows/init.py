"""Starting a project. Nothing that exists is ever written over."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from goldsuite import files, formats, tasks
from goldsuite.model.errors import InputError
from goldsuite.scoring.scorer import check_golden
from goldsuite.suites.cases import read_golden
from goldsuite.suites.config import FILE_NAME

_DEMO = (FILE_NAME, "grammar.toml", "corpora", "golden", "reports")

_SYSTEMS = {
    "parse": """\
[systems.mine]
command = ["python", "parse.py"]  # reads a sentence a line, prints trees
output = "{format}"
# input = "conllu"                # to be given the golden's own tokens
""",
    "nlu": """\
[systems.mine]
python = "bot:predict"  # predict(texts) gives {{"intent": ..., "slots": [...]}} for each text
""",
}

_SUITE = """
[suites.{key}]
task = "{task}"
mode = "evaluation"  # or "regression" or "snapshot"
system = "mine"
golden = {golden}
{encoding}
[suites.{key}.gate]
# baseline = "v1"  # after `goldsuite run --as v1`; or give `goldsuite gate --baseline v1`
max_label_drop = 0.2  # how far the recall of one {label} may fall
max_drop = {{ {metric} = 0.005 }}  # how far a metric may fall
"""


def demo(folder: Path) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries a copy of the demo; in a checkout it is the repository's root.
    home = package / "demo" / "project"
    home = home if home.is_dir() else package.parent
    _create(folder, {p.relative_to(home): p.read_bytes() for n in _DEMO for p in _files(home / n)})


def around(
    folder: Path, golden: Path | None, input_format: str | None = None, encoding: str | None = None
) -> None:
    """A project for a golden, which is copied in unless it lies in the folder already."""
    name, task, format, setting = "main", "parse", "conllu", Path("golden/main.conllu")
    scorer = tasks.named(task)()
    metric = "LAS"
    copies: dict[Path, bytes] = {}
    if golden:
        parts = formats.parts(golden, input_format, encoding)
        format, task = parts[0].format.name, parts[0].format.task
        scorer = tasks.named(task)()
        cases = read_golden(parts, scorer)
        for index in range(len(cases)):
            check_golden(scorer, cases, index)
        metric = "LAS" if task == "parse" else "Frames"
        golden = golden.resolve()
        name = re.sub(r"[^\w-]+", "-", golden.stem).strip("-")[:40] or name
        if golden.is_relative_to(folder.resolve()):
            setting = golden.relative_to(folder.resolve())
        else:
            setting = Path("golden", golden.name)
            copies = {setting / p.relative_to(golden): p.read_bytes() for p in _files(golden)}
    overrides = {"format": input_format, "encoding": encoding}
    settings = _SYSTEMS.get(task, _SYSTEMS["nlu"]).format(format=format) + _SUITE.format(
        key=name if name.isascii() else f'"{name}"',
        task=task,
        label=scorer.label_name,
        metric=metric,
        golden=json.dumps(setting.as_posix(), ensure_ascii=False),
        encoding="".join(f"{key} = {json.dumps(v)}\n" for key, v in overrides.items() if v),
    )
    _create(folder, {**copies, Path(FILE_NAME): settings.encode()})


def _files(path: Path) -> Iterator[Path]:
    return (p for p in (sorted(path.rglob("*")) if path.is_dir() else [path]) if p.is_file())


def _create(folder: Path, contents: Mapping[Path, bytes]) -> None:
    for name in sorted(contents, key=lambda name: name != Path(FILE_NAME)):
        if (folder / name).exists():
            cure = "Start the project in another folder."
            raise InputError("the file exists already", cure, files.shown(folder / name))
    for name, content in contents.items():
        files.write(folder / name, content)
    with files.writing_to(folder):
        for name in (Path("corpora"), Path("golden"), Path("reports")):
            (folder / name).mkdir(exist_ok=True)
    if not (folder / ".gitignore").exists():
        files.write(folder / ".gitignore", ".goldsuite/\n")
