"""A preset's name goes on meaning what it meant in release 1.0."""

import json

import pytest
import tomlkit

import goldsuite
from tests.support.command import DATA
from tests.support.promises import kept_in, losses
from tests.support.services import standing_in

ADVERBIALS = ("обст", "длительн", "кратно-длительн", "дистанц")
APPOSITIONS = ("аппоз", "об-аппоз", "ном-аппоз", "нум-аппоз")
COORDINATIONS = ("сочин", "сент-соч")
ETAP_GROUPS = (ADVERBIALS, APPOSITIONS, COORDINATIONS)
ETAP_RELATIONS = (*ADVERBIALS, *APPOSITIONS, *COORDINATIONS, "атриб", "опред", "1-компл")
UD_RELATIONS = ("advmod", "nmod", "nmod:poss", "obl", "obl:tmod", "obj", "amod", "punct")
HEADS = {"V": 1, "S": 2}


def etap_rule(pos, gold, test):
    """The rule that ignores this change of a word's (head, relation), or None."""
    relations = {gold[1], test[1]}
    if gold[0] == test[0]:
        is_close = any(relations <= set(group) for group in ETAP_GROUPS)
        return "close-relations" if is_close else None
    if relations == {"обст"}:
        return "adverbial-host"
    if pos == "PR" and {gold, test} == {("S", "атриб"), ("V", "обст")}:
        return "prepositional-attachment"
    return None


def ud_rule(pos, gold, test):
    relations = {gold[1], test[1]}
    if gold[0] == test[0]:
        bases = {relation.partition(":")[0] for relation in relations}
        return "relation-subtype" if len(bases) == 1 else None
    if relations == {"advmod"}:
        return "adverbial-host"
    if relations == {"nmod", "obl"}:
        return "prepositional-attachment"
    return "punctuation-host" if gold[1] == "punct" else None


def sentence(number, pos, head, relation):
    """A verb, a noun, and a word that depends on one of them."""
    words = [("V", 0, "root"), ("S", 1, "dep"), (pos, HEADS[head], relation)]
    rows = [
        f"{place}\tw{number}\tw\t{pos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for place, (pos, head, relation) in enumerate(words, 1)
    ]
    return "".join(rows) + "\n"


@pytest.mark.parametrize(
    ("preset", "relations", "rule"),
    [("etap", ETAP_RELATIONS, etap_rule), ("ud", UD_RELATIONS, ud_rule)],
)
def test_a_preset_of_rules_ignores_these_changes_and_no_others(folder, preset, relations, rule):
    links = [(head, relation) for head in HEADS for relation in relations]
    changes = [(pos, a, b) for pos in ("PR", "ADV") for a in links for b in links if a != b]
    files = []
    for side in (1, 2):
        trees = [sentence(n, change[0], *change[side]) for n, change in enumerate(changes)]
        files.append(folder.write(f"{side}.conllu", "".join(trees)))
    (suite,) = goldsuite.score(*files, rules=preset).suites
    for change, case in zip(changes, suite.cases, strict=True):
        (divergence,) = case.divergences
        ignoring = rule(*change)
        assert (divergence.rule, case.penalty) == (ignoring, 0 if ignoring else 1), change


@pytest.mark.parametrize("preset", ["etap", "ud"])
def test_a_preset_of_rules_leaves_other_kinds_at_their_price(preset):
    files = (DATA / "etap/gold.tgt", DATA / "etap/old.tgt")
    (plain,) = goldsuite.score(*files).suites
    (ruled,) = goldsuite.score(*files, rules=preset).suites
    assert ruled.penalty == plain.penalty - sum(ruled.ignored.values())
    for kind in plain.kinds.keys() - {"head", "relation"}:
        assert ruled.kinds[kind] == plain.kinds[kind]


@pytest.mark.parametrize("kept", kept_in("exchanges.jsonl"), ids=lambda kept: kept["preset"])
def test_a_preset_of_a_system_asks_and_reads_as_it_did(folder, kept):
    """`exchanges.jsonl` has what release 1.0 sent to a stand-in, and made of the replies."""
    for name, content in kept["files"].items():
        folder.write(name, content)
    replies = (exchange["reply"].encode() for exchange in kept["exchanges"])
    with standing_in(lambda _: next(replies)) as (url, requests):
        system = {**kept["system"], "url": url, "rate": 1000}
        suite = {**kept["suite"], "system": "service"}
        settings = {"systems": {"service": system}, "suites": {"main": suite}}
        folder.write("goldsuite.toml", tomlkit.dumps(settings))
        folder.run("run", "--as", "v1", env={"SERVICE_KEY": "k3y-0f-the-service"})
    for request, was in zip(requests, kept["exchanges"], strict=True):
        assert request.path == was["path"]
        assert request.params == was["params"]
        assert (request.body or None) == was["body"]
        assert request.headers.items() >= was["headers"].items()
    shown = folder.run("show", kept["output"]["id"], "v1", "--format", "json").json
    output = json.loads(shown["versions"][0]["output"])
    assert list(losses(kept["output"], output)) == []
