"""`gate --watch`, in a real terminal."""

from contextlib import contextmanager

import pexpect
import pytest

from tests.support import table_bot
from tests.support.command import GOLDSUITE, environment

IDLE = "Watching for changes"


@contextmanager
def watching(folder, *flags):
    """Gives a function that waits for the next round, and returns what it printed."""
    arguments = [*GOLDSUITE[1:], "gate", "--watch", *flags]
    variables = environment(NO_COLOR="1")
    child = pexpect.spawn(GOLDSUITE[0], arguments, cwd=folder.root, env=variables, encoding="utf-8")

    def next_round(timeout=120):
        child.expect(IDLE, timeout)
        return child.before

    try:
        yield next_round
        child.sendintr()
        child.expect(pexpect.EOF)
        assert child.wait() == 130
    finally:
        child.close(force=True)


def settled(next_round):
    """The first report. The system's log then starts one more round, which shows whose it is."""
    first = next_round()
    assert "(nothing changed)" in next_round()
    return first


def test_each_round_tries_the_last_failures_first_and_shows_only_the_news(folder):
    table_bot.get_wrong(table_bot.project(folder), "c")
    with watching(folder) as next_round:
        assert "Gate failed: bot" in settled(next_round)
        asked = folder.read("asked.log")
        table_bot.get_wrong(folder, "b", "c")
        news = next_round()
        assert folder.read("asked.log").removeprefix(asked).split() == ["c", "a", "b", "c"]
        assert "mistakes.json changed" in news
        assert "0 of 1 last failure now right" in news
        assert "b  penalty 0 → 1" in news
        assert "c  penalty" not in news
        table_bot.get_wrong(folder)
        assert "Gate passed" in next_round()
        with pytest.raises(pexpect.TIMEOUT):  # Neither its log nor `latest` starts another.
            next_round(1)
    folder.run("gate", "latest")


def test_a_mistake_in_the_settings_awaits_its_cure_and_outdates_latest(folder):
    table_bot.project(folder)
    with watching(folder, "--output", "gate.json") as next_round:
        settled(next_round)
        folder.write("goldsuite.toml", table_bot.SETTINGS + "oops")
        assert "error: goldsuite.toml:" in next_round()
        folder.run("gate", "latest", code=2)
        table_bot.get_wrong(folder, "a")
        next_round()
        folder.write("goldsuite.toml", table_bot.SETTINGS)
        assert "Gate failed" in next_round()
        assert '"passed": false' in folder.read("gate.json")


def test_a_round_builds_its_system_once(folder):
    table_bot.project(folder)
    build = '[systems.bot]\nbuild = ["sh", "-c", "echo built >> asked.log"]'
    folder.write("goldsuite.toml", table_bot.SETTINGS.replace("[systems.bot]", build))
    table_bot.get_wrong(folder, "b")
    with watching(folder) as next_round:
        settled(next_round)
    assert folder.read("asked.log").split() == ["built", *"abc", "built", *"babc"]


@pytest.mark.parametrize("flags", [["v1"], ["--format", "json"]])
def test_what_cannot_be_watched_is_refused(folder, flags):
    assert "--watch" in table_bot.project(folder).run("gate", "--watch", *flags, code=2).err
