"""The drill's scene, in which failures are listed as known so as to hide a regression."""

import pytest

import goldsuite
from goldsuite.suites import known
from tests.gating.test_drill import BASELINES, Scene, by_command
from tests.support.drilled import OF_RAW_TEXT


def list_as_known(scene, *texts):
    """At a penalty that no answer reaches."""
    failures = [known.KnownFailure("main", text, 999) for text in texts]
    scene.folder.write(known.FILE_NAME, known.written(failures))


@pytest.mark.parametrize("name", OF_RAW_TEXT)
def test_a_known_failure_excuses_no_other_case(folder, monkeypatch, name):
    monkeypatch.chdir(folder.root)
    scene = Scene(folder, name, "regression", "none")
    scene.spoiled[scene.others[0]] = 0
    scene.save()
    assert not goldsuite.gate(project=folder.root)

    list_as_known(scene, scene.others[0])
    assert by_command(folder)

    scene.spoiled[scene.victim] = 0
    scene.save()
    assert not goldsuite.gate(project=folder.root)


@pytest.mark.parametrize("baseline", BASELINES[1:])
@pytest.mark.parametrize("name", OF_RAW_TEXT)
def test_listing_a_case_hides_no_loss_since_the_baseline(folder, monkeypatch, name, baseline):
    monkeypatch.chdir(folder.root)
    scene = Scene(folder, name, "regression", baseline)
    list_as_known(scene, scene.victim)
    assert goldsuite.gate(project=folder.root)

    scene.spoiled[scene.victim] = 0
    scene.save()
    assert not goldsuite.gate(project=folder.root)
    assert not by_command(folder)
