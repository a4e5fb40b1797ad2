import pytest

from goldsuite.dialtest import mistranslations
from goldsuite.dialtest.impurity import gini
from goldsuite.tasks.nlu.utterance import Utterance
from tests.support.dialtest import guard, wording

BOOKING = wording("book a table in [oslo](city)", "BookTable")


def objection(source, text, **settings):
    return guard(**settings).objection(source, source.retold(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("please book a table in oslo", None),
        ("book a tabel in oslo", "a word that carries the intent"),
        ("book a talbe in oslo", None),
        ("don’t book a table in oslo", "a negation"),
        ("book a table not in oslo", "a negation"),
        ("book one table in oslo", "a number"),
        ("book a table 4 in oslo", "a number"),
        ("book a table in oslo new york", "a new slot-like value"),
        ("book a table in oslo tomorrow", "a new slot-like value"),
        ("hold a table in oslo", "a word that carries the intent"),
        ("cook a table in oslo", "a word that carries the intent"),
        ("book a weather table in oslo", "a word of another intent"),
    ],
)
def test_a_change_of_meaning_is_refused(text, reason):
    assert objection(BOOKING, text) == reason
    assert objection(BOOKING, text, on=False) is None


@pytest.mark.parametrize("text", ["do play two songs", "do not play songs"])
def test_a_negation_or_a_number_is_not_removed(text):
    assert objection(wording("do not play two songs"), text)


def test_the_project_allows_and_bans_pairs():
    allowed = {("book", "reserve"): True, ("", "never"): True}
    assert objection(BOOKING, "reserve a table in oslo", decisions=allowed) is None
    assert objection(BOOKING, "never book a table in oslo", decisions=allowed) == "a negation"
    banned = {("", "please"): False}
    assert objection(BOOKING, "Please book a table in oslo", decisions=banned, on=False)


def test_harmless_words_may_not_pile_up():
    assert not guard().strays(BOOKING, BOOKING.inserted(0, "um okay please"))
    assert guard().strays(BOOKING, BOOKING.inserted(0, "um okay please just"))


def test_impurity_is_one_less_the_sum_of_squares():
    answer = Utterance(
        intent_probs={"a": 0.5, "b": 0.3, "c": 0.2}, tag_probs=[{"O": 1}, {"O": 0.5, "B-x": 0.5}]
    )
    assert gini(answer) == pytest.approx(0.62)
    assert gini(answer, with_slots=True) == pytest.approx(1 - 0.38 * 0.5)
    assert gini(Utterance(intent_probs={"a": 1, "nlu_fallback": 1})) == 0.5
    assert gini(Utterance(intent="a")) is None


@pytest.mark.parametrize(
    ("marked", "text", "is_refused"),
    [
        ("eat at a [pub](place)", "eat in a pub", False),
        ("put it onto [jazz](playlist)", "put it to jazz", True),
        ("a song from [Oslo](artist)", "a song of Oslo", True),
        ("eat at [seven](size)", "eat in seven", True),
        ("eat on [easter](timeRange)", "eat in easter", True),
        ("pay on the weekend", "pay in the weekend", True),
        ("play [jazz](genre)", "i play jazz", True),
        ("send my new card", "send my card", True),
        ("what is the fee", "which is the fee", True),
        ("a quick payment", "a fast payment", False),
    ],
)
def test_a_translators_usual_faults_are_refused_without_a_model(marked, text, is_refused):
    both = wording(marked), wording(marked).retold(text)
    assert (mistranslations.is_garbled(*both) or mistranslations.shifts_a_role(*both)) == is_refused


def test_a_particle_is_not_taken_for_a_preposition_of_place():
    def only_leads(marked):
        source = wording(marked)
        rewrite = source.retold(source.text.replace(" on ", " in "))
        return mistranslations.only_leads_to_slots(source, rewrite)

    assert only_leads("play jazz on [the radio](device)")
    assert not only_leads("please turn on [the radio](device)")
