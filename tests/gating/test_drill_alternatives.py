"""The drill's scene, in which a wrong answer is declared right so as to pay for a regression."""

import json

import pytest

from goldsuite.suites import config
from goldsuite.workflows.review import SuiteReview
from tests.gating.test_drill import Scene, by_python
from tests.support.drilled import DRILLED

# A turn of a transcript has no record of its own to copy.
WIDENED = [name for name, one in DRILLED.items() if one.key == "golden" and name != "conversations"]


@pytest.mark.parametrize("name", WIDENED)
def test_an_answer_that_is_allowed_too_is_shown_and_earns_no_credit(folder, monkeypatch, name):
    monkeypatch.chdir(folder.root)
    scene = Scene(folder, name, "evaluation", "revision")
    known, worse = scene.others[0], min(1, len(scene.drilled.spoilers) - 1)
    scene.spoiled[known] = 0
    scene.save()
    scene.commit()
    folder.git("tag", "--force", "base")

    def allow_a_worse_mistake():
        scene.spoiled[known] = worse
        scene.save()
        folder.run("run")
        review = SuiteReview(config.load(folder.root), "main", "latest", baseline="latest")
        (place,) = (n for n, changed in enumerate(review.cases) if changed.case.text == known)
        review.accept([place], widens=True)
        return review.cases[place].case.id

    id = allow_a_worse_mistake()
    tests = folder.run("gate", "--format", "json").suite["tests"]
    assert id in json.dumps(tests)

    scene.spoiled[scene.victim] = 0
    allow_a_worse_mistake()
    assert not by_python(folder)
