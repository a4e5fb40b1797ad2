"""A project for any task whose versions have random faults, and its page as plain data."""

import json
import random
import shutil

import lxml.html

from tests.support import drilled
from tests.support.drilled import DRILLED

TEXTS = [f"Owls{number} hunt" for number in range(10)]


def project(folder, name):
    """Its golden is two files, whose names are its tags."""
    own = DRILLED[name]
    shutil.copy(drilled.__file__, folder / "system.py")
    parts = {"cases.txt": TEXTS}
    if own.key == "golden":
        parts = {f"cases/early.{own.suffix}": TEXTS[:4], f"cases/late.{own.suffix}": TEXTS[4:]}
    for file, texts in parts.items():
        folder.write(file, "".join(map(own.golden, texts)))
    folder.write(
        "goldsuite.toml",
        f'[systems.it]\npython = "system:{own.function}"\n'
        f'[suites.main]\ntask = "{own.task}"\nsystem = "it"\n{own.settings}\n'
        f'{own.key} = "{next(iter(parts)).partition("/")[0]}"\n',
    )
    return folder


def spoil(folder, name, seed, runs):
    """Have the system get about half of the cases wrong, in each of so many runs."""
    draw = random.Random(seed)
    ways = range(len(DRILLED[name].spoilers))
    spoiled = [{t: draw.choice(ways) for t in TEXTS if draw.random() < 0.5} for _ in range(runs)]
    spoiled[-1][draw.choice(TEXTS)] = len(ways)  # A crash.
    folder.write("state.json", json.dumps({"task": name, "spoiled": spoiled}))


def page_cases(page):
    """Those of the page's only suite, with words in the place of their numbers."""
    (suite,) = json.loads(lxml.html.fromstring(page).get_element_by_id("data").text)
    words = suite["words"]
    return [
        {
            "id": case["id"],
            "penalties": case["penalties"],
            "states": case["states"],
            "facets": sorted(words[facet] for facet in case["facets"]),
            "runs": {words[facet]: runs for facet, *runs in case.get("runs", ())},
            "spots": [[n if n is None else words[n] for n in spot] for spot in case["spots"]],
            "faults": [[*f[:3], *sorted(words[n] for n in f[3:])] for f in case["faults"]],
        }
        for case in suite["cases"]
    ]


def page_lines(page):
    """Its tiles and the rows of its tables, with the filter behind each cell that has one."""
    for row in lxml.html.fromstring(page).xpath("//main//tr | //main//dl/div | //main//h3"):
        cells = (
            " ".join([*cell.text_content().split(), *cell.xpath(".//@data-filter")])
            for cell in (row if row.tag != "h3" else [row])
        )
        yield " ¦ ".join(cells)
