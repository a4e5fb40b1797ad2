import json

import pytest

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
