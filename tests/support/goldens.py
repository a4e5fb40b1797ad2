"""A project of one suite whose outputs come from a file, driven without starting a process."""

import json

from goldsuite.runner import versions
from goldsuite.runner.recording import RunOptions
from goldsuite.scoring.suites import open_suites
from goldsuite.suites import config
from goldsuite.workflows.accept import accept
from goldsuite.workflows.run import run


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def rows(text):
    """CoNLL-U from rows whose cells are separated by spaces, filled up to ten with `_`."""
    filled = []
    for line in map(str.strip, text.strip().split("\n")):
        cells = line.split()
        filled.append(line if line[:1] in "#" else "\t".join(cells + ["_"] * (10 - len(cells))))
    return "\n".join(filled) + "\n\n"


class Bench:
    """`golden` is the text or bytes of the file `name`, or a folder's files by name."""

    def __init__(self, folder, name, golden, output, mode="evaluation", settings="", task=None):
        self.folder, self.name = folder, name
        task = task or ("nlu" if output.lstrip().startswith("{") else "parse")
        for file, content in (golden if isinstance(golden, dict) else {"": golden}).items():
            if content is not None:
                data = content if isinstance(content, bytes) else content.encode()
                folder.write(f"{name}/{file}", data)
        folder.write("output", output.encode())
        suite = f'[suites.main]\ntask = "{task}"\nmode = "{mode}"\ngolden = "{name}"\n{settings}'
        folder.write("goldsuite.toml", suite)
        self.project = config.load(folder.root)
        run([self.suite], RunOptions(from_file=folder / "output"))

    @property
    def suite(self):
        return open_suites(self.project, ["main"])[0]

    @property
    def text(self):
        return (self.folder / self.name).read_bytes().decode()

    def penalties(self):
        suite = self.suite
        return [c.penalty for c in suite.score(versions.required(suite, "latest").answers).cases]

    def accept(self, *places):
        """Accept the cases at these places, or else whatever has changed in a snapshot."""
        ids = self.suite.cases.ids
        (result,) = accept(self.project, "main", [ids[place] for place in places])
        return result

    def notes(self, *places):
        return [note for _, note in self.accept(*places).patch.notes]
