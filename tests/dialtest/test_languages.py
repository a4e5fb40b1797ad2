import re
from random import Random

import pytest

from goldsuite.dialtest.guard import Guard
from goldsuite.dialtest.lexicon import Lexicon
from goldsuite.dialtest.operator import operator_named
from goldsuite.dialtest.plan import Models
from tests.support.dialtest import project, records, values, wording

CHINESE = wording("请播放[周杰伦](artist)的歌")
RUSSIAN = wording("включи ещё [джаз](genre) погромче")


def rewrites(name, source, language):
    guard = Guard(Lexicon([source]), {}, language=language)
    made = operator_named(name)(guard, Models()).rewrites(source, Random(0))
    return [rewrite for rewrite in made if not guard.objection(source, rewrite)]


@pytest.mark.parametrize(
    ("language", "source", "name", "expected"),
    [
        ("zh", CHINESE, "filler", {"嗯，请播放周杰伦的歌", "请播放周杰伦的歌，谢谢"}),
        ("zh", CHINESE, "punctuation", {"请播放周杰伦的歌。", "请播放周杰伦的歌！"}),
        ("zh", CHINESE, "typo", {"请拨放周杰伦的歌", "请播放周杰伦得歌"}),
        ("ru", RUSSIAN, "filler", {"ну включи ещё джаз погромче"}),
        ("ru", RUSSIAN, "punctuation", {"включи ещё джаз погромче)"}),
        ("ru", RUSSIAN, "typo", {"включи ещё джаз погромсе"}),
    ],
)
def test_a_language_gets_its_own_habits(language, source, name, expected):
    made = rewrites(name, source, language)
    assert expected <= {rewrite.text for rewrite in made}
    assert not any(re.search("[a-zA-Z]", rewrite.text) for rewrite in made)
    assert all(values(rewrite) == values(source) for rewrite in made)


@pytest.mark.parametrize("name", ["typo", "case", "punctuation", "filler"])
@pytest.mark.parametrize(
    "literal",
    [
        "mail.example.com",
        "first.last@example.org",
        "https://example.org/Some-Path?query=value",
        "build-server-01",
        "ERR_TIMEOUT",
        "QXZPLM",
        "10.0.0.7:8080",
        "221b baker street",
    ],
)
def test_no_operator_alters_a_host_an_address_or_a_code(name, literal):
    made = rewrites(name, wording(f"check whether {literal} works"), "en")
    assert made
    assert all(f" {literal} " in rewrite.text for rewrite in made)


def generate(folder, *flags, **options):
    return folder.run("generate", "bot", "--output", "out.jsonl", *flags, **options)


def test_an_operator_that_does_not_know_the_language_is_left_out(folder):
    project(folder, suite='language = "zh-CN"', wordings=[CHINESE])
    ran = generate(folder, "--operators", "filler,synonym", "--guide", "random")
    assert "Left out synonym" in ran.err
    assert "请播放周杰伦的歌，谢谢" in records(folder, "sent.jsonl")
    assert "none of the chosen" in generate(folder, "--operators", "insert", code=2).err


def test_chinese_gets_no_english_where_the_language_is_not_set(folder):
    project(folder, wordings=[CHINESE])
    assert "set its `language`" in generate(folder).err
    assert records(folder, "sent.jsonl") == [CHINESE.text]
