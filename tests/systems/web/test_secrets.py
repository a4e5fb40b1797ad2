import html
import json
import re
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldsuite.model.errors import InputError
from goldsuite.systems.web.secrets import Secrets


@pytest.mark.parametrize(
    "settings",
    [
        {"headers": {"Authorization": "Bearer s3cr3t"}},
        {"headers": {"X-Tenant": "s3cr3t"}},
        {"url": "http://me:s3cr3t@localhost/parse"},
        {"url": "http://localhost/parse?q={text}&api_key=s3cr3t&lang=en"},
        {"params": {"subscription-key": "s3cr3t"}},
        {"body": {"auth": {"token": "s3cr3t"}}},
        {"start": ["serve", "--auth-token", "s3cr3t"]},
        {"start": ["env", "API_KEY=s3cr3t", "serve"]},
        {"start": ["sh", "-c", "serve --token 's3cr3t' --fast"]},
        {"command": ["curl", "-H", "Authorization: Bearer s3cr3t"]},
        {"command": ["curl", "-H", "X-Api-Key: s3cr3t"]},
    ],
    ids=json.dumps,
)
def test_a_literal_credential_is_hidden_in_settings_and_in_reasons(settings):
    secrets = Secrets(settings)
    assert "s3cr3t" not in json.dumps(secrets.public)
    assert secrets.redact("bad key s3cr3t!") == "bad key ***!"


def test_other_settings_are_recorded_as_written():
    settings = {
        "url": "http://localhost/parse?lang=en&token=${TOKEN}",
        "headers": {"Accept": "application/json", "Authorization": "Bearer ${TOKEN}"},
        "start": ["serve", "--tokenizer", "bert", "--max-tokens=5"],
        "timeout": 5,
    }
    assert Secrets(settings).public == settings


def test_a_variable_is_hidden_however_it_is_spelled(monkeypatch):
    monkeypatch.setenv("TOKEN", 'a/b+"c"')
    secrets = Secrets({})
    assert secrets.fill("Bearer ${TOKEN}") == 'Bearer a/b+"c"'
    for echo in ('a/b+"c"', "a%2Fb%2B%22c%22", r"a/b+\"c\"", r"a\/b+\"c\""):
        assert secrets.redact(f"<{echo}>") == "<${TOKEN}>"


def test_a_short_value_does_not_garble_words(monkeypatch):
    monkeypatch.setenv("LOCALE", "en")
    secrets = Secrets({"url": "${LOCALE}"})
    secrets.require()
    assert secrets.redact("no intent for en") == "no intent for ${LOCALE}"


def test_a_text_that_looks_like_a_variable_stays_text():
    filled = Secrets({}).fill({"q": ["{text}", "{other}", 3]}, {"text": "${HOME} {text}"})
    assert filled == {"q": ["${HOME} {text}", "{other}", 3]}


def test_an_unset_variable_matters_only_once_it_is_needed(monkeypatch):
    monkeypatch.delenv("NOT_SET", raising=False)
    secrets = Secrets({"headers": {"Key": "${NOT_SET}"}})
    with pytest.raises(InputError, match="NOT_SET is not set"):
        secrets.require()


@pytest.mark.parametrize(
    "name",
    """OPENAI_API_KEY_PROD SECRET_KEY_BASE DB_PASS PGPASSWORD APIKEY apiKey npm_config__authToken
    API_KEY2 API_KEYS GITHUB_PAT MYSQL_PWD GOOGLE_CREDENTIALS_JSON""".split(),
)
@pytest.mark.parametrize("value", ["q8Zr-41xk-77", "hunter2", "swordfish"])
def test_any_part_of_a_variables_name_marks_a_secret(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert Secrets({}).redact(f"got {value}.") == "got ***."


@pytest.mark.parametrize(
    "name",
    """MONKEY KEYBOARD PASSAGE TOKENIZERS_PARALLELISM BYPASS GIT_AUTHOR_NAME SIGNAL MAX_TOKENS
    PWD OLDPWD PATH SSH_AUTH_SOCK TOKEN_FILE SECRETARY""".split(),
)
def test_a_name_that_only_resembles_one_marks_none(monkeypatch, name):
    monkeypatch.setenv(name, "q8Zr-41xk-77")
    secrets = Secrets({})
    assert secrets.redact("got q8Zr-41xk-77") == "got q8Zr-41xk-77"
    assert not secrets.are_in("got q8Zr-41xk-77")


def test_a_setting_is_judged_by_its_names_parts_too():
    plain = {"command": ["t", "--monkey", "b4n4n4", "--token-limit", "512", "--key-file=a.pem"]}
    assert Secrets(plain).public == plain
    hidden = {"command": ["t", "--secret-key-base", "b4n4n4", "DB_PASS_PROD=b4n4n4"]}
    assert "b4n4n4" not in json.dumps(Secrets(hidden).public)


@pytest.mark.parametrize("value", ["swordfish", "Дракон", "20240101", "3.14159", "<unk>", "[MASK]"])
def test_an_answer_keeps_a_plain_word_or_number(monkeypatch, value):
    monkeypatch.setenv("MY_TOKEN", value)
    assert Secrets({}).redact_answer(f"a {value}\n", known="") == f"a {value}\n"


ESCAPES = [str, quote, quote_plus, html.escape, repr, json.dumps, lambda text: quote(text, "")]


@given(
    st.text("ab1/+=&<\"' é\\😀", max_size=8).map("k3y{}z9".format),
    st.sampled_from(ESCAPES),
    st.sampled_from([str, json.dumps]),
)
def test_a_secret_is_starred_in_any_spelling_and_json_stays_json(value, inner, outer):
    secrets = Secrets({})
    secrets.learn_environment({"API_KEY": value})
    text = outer(inner(value))
    starred = secrets.redact_answer(json.dumps({"said": [text], "n": 1.5}), known="")
    assert re.fullmatch(r"""[\\"']*\*+[\\"']*""", json.loads(starred)["said"][0])
    assert len(json.loads(starred)["said"][0]) == len(text)
    assert re.fullmatch(r"""[\\"']*\*\*\*[\\"']*""", secrets.redact(text))


def test_each_line_of_a_private_key_is_a_secret(monkeypatch):
    line = "MIIEvQIBADANBgkqhkiG9w0B"
    monkeypatch.setenv("PRIVATE_KEY", f"-----BEGIN KEY-----\n{line}\n-----END KEY-----")
    assert Secrets({}).redact_answer(f"| {line}\n", known="") == f"| {'*' * len(line)}\n"
