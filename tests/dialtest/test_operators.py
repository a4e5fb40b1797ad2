import shutil
import sys
from functools import cache
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldsuite import plugins
from goldsuite.dialtest import english, pivots
from goldsuite.dialtest.operator import operator_named
from goldsuite.dialtest.plan import Models
from goldsuite.dialtest.rewrites import Wording
from goldsuite.model.errors import InputError, NoVerdictError
from goldsuite.tasks.nlu.neural import language
from goldsuite.tasks.nlu.utterance import Slot
from tests.support.dialtest import guard, loaded, values, wording
from tests.support.tools import lacking

REVERSER = (
    f"{sys.executable} -c 'import sys\n"
    "for line in sys.stdin: print(*reversed(line.rstrip(chr(10) + chr(46)).split()))'"
)
VOCABULARY = "play Play want a an I the cars please don't it's , . ? ß İ é e\u0301 東京 🎵 4 [MASK]"
WORDS = st.sampled_from(VOCABULARY.split())
PIECES = st.tuples(
    st.lists(WORDS, min_size=1, max_size=2).map(" ".join),
    st.sampled_from([None, None, "genre", "city"]),
    st.sampled_from([" ", " ", " ", "  ", "", "\n"]),
)


@st.composite
def wordings(draw):
    text, slots = "", []
    for words, label, space in draw(st.lists(PIECES, min_size=1, max_size=4)):
        slots += [Slot(label, len(text), len(text) + len(words))] if label else []
        text += words + space
    return Wording(text, "PlayMusic", tuple(slots))


def reversing(questions):
    return [" ".join(reversed(question.rpartition("\n")[2].split())) for question in questions]


@cache
def operator(name, on=True):
    return loaded(operator_named(name), guard(on), pivot_commands=[REVERSER], chat=reversing)


def texts(name, source, on=True):
    own = operator(name, on)
    found = own.rewrites(source, Random(0))
    return {rewrite.text for rewrite in found if not own.guard.objection(source, rewrite)}


@pytest.mark.parametrize("name", plugins.names("operators"))
def test_every_operator_leaves_each_slot_intact_or_omits_the_slots(name):
    made = []

    @settings(max_examples={"insert": 12, "back-translate": 20}.get(name, 100))
    @given(wordings(), st.integers(0, 9))
    def holds(source, seed):
        for rewrite in islice(operator(name, on=False).rewrites(source, Random(seed)), 2):
            made.append(rewrite)
            assert rewrite.intent == source.intent
            if rewrite.slots is None:
                assert name in ("back-translate", "paraphrase")
            else:
                assert values(rewrite) == values(source)

    holds()
    assert any(rewrite.slots for rewrite in made)


@given(wordings(), st.lists(WORDS, max_size=8).map(" ".join))
def test_any_retelling_leaves_each_slot_intact_or_omits_the_slots(source, text):
    rewrite = source.retold(text)
    assert rewrite.slots is None or values(rewrite) == values(source)


def test_a_retelling_finds_slots_that_moved_or_changed_case():
    source = wording("fly from [Oslo](from) to [rome](to)")
    moved = source.retold("to Rome from oslo")
    assert (moved.text, values(moved)) == ("to rome from Oslo", [("Oslo", "from"), ("rome", "to")])
    assert source.retold("fly from Oslo to roma").slots is None
    assert source.retold("fly from Oslo to rome in rome").slots is None


@pytest.mark.parametrize(
    ("name", "marked", "expected"),
    [
        ("typo", "play [jazz](genre)", {"paly jazz", "plaay jazz"}),
        ("case", "play some [Jazz](genre)", {"Play some Jazz", "PLAY SOME Jazz"}),
        ("punctuation", "ok let's play [jazz!](genre)?", {"ok, let's play jazz!?"}),
        ("punctuation", "let's play [jazz!](genre)?", {"let's play jazz!", "lets play jazz!?"}),
        ("filler", "Play [jazz](genre).", {"Hey play jazz.", "Play jazz thanks."}),
    ],
)
def test_operators_without_a_model_write_what_people_do(name, marked, expected):
    assert expected <= texts(name, wording(marked))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("book a table", "reserve a table"),
        ("the cars", "the automobiles"),
        ("Find a car", "Find an automobile"),
        ("songs starting soon", "songs beginning soon"),
        ("a film called [car](name)", "a film named car"),
    ],
)
def test_synonyms_are_inflected_to_fit(marked, expected):
    assert expected in texts("synonym", wording(marked), on=False)


def test_synonyms_keep_to_the_part_of_speech():
    assert "the volume" in texts("synonym", wording("the book"), on=False)
    assert "the reserve" not in texts("synonym", wording("the book"), on=False)


def test_the_guard_keeps_only_synonyms_of_the_sense_in_use():
    source = wording("find me a movie called [heat](name)")
    plain, guarded = texts("synonym", source, on=False), texts("synonym", source)
    assert "find me a movie named heat" in guarded
    assert {"feel me a movie called heat", "find me a movie phoned heat"} <= plain - guarded


@pytest.mark.parametrize("text", ["tell david where i am", "i keep deleting my contacts"])
def test_a_verb_gives_way_only_to_one_from_the_thesaurus(text):
    assert not texts("synonym", wording(text))


@pytest.mark.parametrize(
    ("marked", "unfair"),
    [
        ("need a table in the state of [mt](state)", "province"),
        ("The person I sent money to hasn't gotten it yet!", "someone"),
        ("The expiration date on my card is coming up", "termination"),
        ("what is the forecast for [niger](country)", "the outlook"),
        ("find [heat wave](movie)", "look for"),
    ],
)
def test_a_synonym_that_shifts_the_sense_is_refused(marked, unfair):
    assert not [text for text in texts("synonym", wording(marked)) if unfair in text]


def test_even_without_the_guard_no_name_or_content_word_is_inserted():
    source = wording("tell where i am")
    found = islice(operator("insert", on=False).rewrites(source, Random(1)), 10)
    added = {word for rewrite in found for word in rewrite.edits[0][1].split()}
    assert added and added <= english.FUNCTION_WORDS | english.SOFTENERS


def test_gaps_are_filled_alike_in_a_batch_and_alone():
    operator("insert")
    model = language.masked_model(Models.masked)
    gaps = [("play", "music"), ("", "book a table for two in the old town"), ("thank", "")]
    model.prepare(gaps)
    for before, after in gaps:
        # Spaces make another key, and the same text.
        alone = model.fillers(f"{before} ", after)
        together = model.fillers(before, after)
        best = sorted(alone, key=alone.get)[-5:]
        assert [together[word] for word in best] == pytest.approx(
            [alone[w] for w in best], rel=1e-3
        )


def test_inserted_words_are_whole_and_one_to_three():
    source = wording("can you play some [jazz](genre)")
    found = [rewrite.edits for rewrite in operator("insert").rewrites(source, Random(1))]
    added = [new.split() for ((_, new),) in found]
    assert ["please"] in added
    unguarded = islice(operator("insert", on=False).rewrites(source, Random(1)), 20)
    added += [rewrite.edits[0][1].split() for rewrite in unguarded]
    assert {1, 2} <= set(map(len, added)) <= {1, 2, 3}
    assert all(word.isalpha() for words in added for word in words)


def test_the_guard_refuses_inserted_words_that_name_something():
    source = wording("play some [jazz](genre)")
    operator("insert")
    assert language.masked_model(Models.masked).fit("play some jazz music", 15, 20) > 0.01
    assert "play some jazz music" not in texts("insert", source)


def test_apertium_makes_a_round_trip_and_the_guard_sifts_it():
    if not shutil.which("apertium"):
        lacking("apertium")
    fair = wording("i want to see [the house](movie) at a [cinema](place)", "FindFilm")
    garbled = wording("can you add this song to my list", "AddSong")
    kind, command = operator_named("back-translate"), [pivots.APERTIUM]
    plain, guarded = (loaded(kind, guard(on), pivot_commands=command) for on in (False, True))
    for own in (plain, guarded):
        own.prepare([fair, garbled])
    (kept,) = guarded.rewrites(fair, Random(0))
    assert kept.text == "i want to see the house in a cinema"
    assert values(kept) == values(fair)
    assert [r.text for r in plain.rewrites(garbled, Random(0))] == [f"it {garbled.text}"]
    assert not list(guarded.rewrites(garbled, Random(0)))


@pytest.mark.slow
def test_a_pair_of_models_makes_a_round_trip():
    pivot = (
        "google-t5/t5-small=translate English to French,"
        "google/flan-t5-base=translate French to English"
    )
    own = loaded(operator_named("back-translate"), guard(on=False), pivots=[pivot])
    source = wording("what is the weather going to be like in [Paris](city)")
    (rewrite,) = own.rewrites(source, Random(0))
    assert "weather" in rewrite.text
    assert values(rewrite) == values(source)


@pytest.mark.parametrize(
    ("program", "fault"),
    [("print(1); print(2)", "wrote 2 lines for 1"), ("raise SystemExit(4)", "status 4")],
)
def test_a_translator_that_misbehaves_gives_no_variant(program, fault):
    (step,) = pivots.by_command(f"{sys.executable} -c '{program}'")
    with pytest.raises(NoVerdictError, match=fault):
        step(["Hello."])


def test_what_is_missing_is_named_with_its_install_command(monkeypatch, tmp_path):
    import nltk

    from goldsuite.dialtest import wordnet

    with pytest.raises(InputError, match="apt-get install apertium"):
        pivots.by_command("no-such-translator -u")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match="hf download nobody/nothing"):
        operator_named("insert")(guard(on=False), Models(masked="nobody/nothing"))
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(wordnet, "_DEBIAN", tmp_path)
    with pytest.raises(InputError, match=r"nltk\.downloader wordnet.*wordnet-base"):
        wordnet.reader.__wrapped__()


@pytest.mark.parametrize(
    ("marked", "expected"),
    [("book a table", "reserve a table"), ("play [jazz](genre)", "put on jazz")],
)
def test_a_word_that_carries_the_intent_gives_way_to_one_from_the_thesaurus(marked, expected):
    assert expected in texts(
        "synonym", wording(marked, "BookTable" if "book" in marked else "PlayMusic")
    )


def test_a_translator_sees_no_slot_or_host_and_each_change_is_an_edit_of_its_own():
    command = "sed -e s/table/desk/g -e s/small/little/g"
    own = operator_named("back-translate")(guard(on=False), Models(pivot_commands=[command]))
    source = wording("a small red table at [small table](place) from table.example.org")
    (rewrite,) = own.rewrites(source, Random(0))
    assert rewrite.text == "a little red desk at small table from table.example.org"
    assert values(rewrite) == values(source)
    parts = [part.edits for part in own.parts(source, rewrite)]
    assert parts == [(("small", "little"),), (("table", "desk"),)]


def test_a_softener_goes_only_where_people_put_one():
    assert not texts("insert", wording("card payment declined"))
    assert not texts("insert", wording("why did i lose my card"))
    found = texts("insert", wording("i want to hear [jazz](genre)"))
    assert "i really want to hear jazz" in found
    assert "i want to really hear jazz" not in found


def test_only_a_request_gets_a_condition_as_a_courtesy():
    assert "can you play it if possible" in texts("filler", wording("can you play it"))
    assert "why is it slow if possible" not in texts("filler", wording("why is it slow"))


def test_a_playlist_is_not_put_on_since_that_reads_as_adding_to_it():
    made = texts("synonym", wording("play my playlist [tgif](playlist)", "PlayMusic"))
    assert "start playing my playlist tgif" in made
    assert "put on my playlist tgif" not in made
