"""The closed classes of English words, which WordNet either lacks or mistakes for nouns."""

import re

from goldsuite.dialtest.languages import HAN
from goldsuite.model.text import composed

WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+(?:['’][^\W{HAN}]+)*")
"""Chinese has no spaces, so each of its characters counts as a word."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = _set("a an the this that these those my your his her its our their some any every")
PRONOUNS = _set("i me you he him she it we us they them myself yourself something someone")
MODALS = _set("can could will would shall should may might must do does did let lets please")
PREPOSITIONS = _set(
    "about above across after against along among around as at before behind below between beyond "
    "by down during for from in inside into like near of off on onto out outside over through to "
    "toward under until up upon via with within"
)
CLITICS = _set("s d m t ll re ve")
"""What is left of a contraction in a corpus that has dropped its apostrophes."""
FUNCTION_WORDS = (
    _set("am is are was were be been being has have had and or but if so than then there all")
    | _set("what which who whom whose when where why how")
    | (DETERMINERS | PRONOUNS | MODALS | PREPOSITIONS | CLITICS)
)
BEFORE_A_VERB = MODALS | {"", "to", "i", "you", "we", "d", "ll", "i'd", "i'll"}
LIGHT_VERBS = _set(
    "get gets got getting take takes took taken taking make makes made making give gives gave "
    "given giving put puts putting go goes went gone going come comes came coming say says said "
    "saying tell tells told telling"
)
"""Their sense lies in the words around them, so a translator's choice for one is often wrong."""
WISHES = _set("want need wish would wanna")
SOFTENERS = _set("please maybe perhaps possibly just also kindly quickly simply really actually")
"""Adverbs that leave a request as it was, if they stand in the right place."""
CIRCUMSTANCES = _set(
    "now today tonight tomorrow yesterday soon later earlier early late next last ago overnight "
    "daily weekly monthly yearly annually always forever often sometimes usually "
    "here there nearby near home abroad away online offline outside inside outdoors indoors "
    "downtown north south east west somewhere anywhere everywhere sometime someday "
    "immediately instantly currently presently recently lately shortly previously nightly hourly "
    "locally nationally internationally globally"
)
"""Adverbs of time and place: a slot's value, even in a suite that has no example of it."""

_NEGATIONS = _set(
    "no not non never none nor neither nothing nobody nowhere without except unless cannot "
    "hardly barely scarcely rarely seldom instead dont doesnt didnt cant couldnt wont wouldnt "
    "shouldnt isnt arent wasnt werent havent hasnt aint t не нет ни нельзя без 不 没 别"
)
_NUMBERS = _set(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty "
    "ninety hundred thousand million billion dozen half quarter couple once twice double both "
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
)
_TIMES = _set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may "
    "june july august september october november december jan feb mar apr jun jul aug sep sept oct "
    "nov dec noon midnight dawn dusk morning afternoon evening night weekend weekday day time "
    "moment"
)


def words(text: str) -> list[str]:
    return WORD.findall(composed(text).lower().replace("’", "'"))


def is_request(text: str) -> bool:
    """Whether its last sentence is a command, a wish or a `can you`."""
    sentences = [own for own in map(words, re.split(r"[.!?]\s", text.replace("'", " "))) if own]
    first, second = [*(sentences or [[]])[-1], "", ""][:2]
    if first in ("i", "we"):
        return second in WISHES or second == "d"
    if first in ("can", "could", "would", "will"):
        return second in ("you", "i", "we")
    return first in ("please", "let", "lets") or first not in FUNCTION_WORDS


def is_negation(word: str) -> bool:
    return word in _NEGATIONS or word.endswith("n't")


def is_number(word: str) -> bool:
    ordinal = word.endswith(("teenth", "tieth"))
    return word in _NUMBERS or ordinal or any(character.isnumeric() for character in word)


def is_time_or_number(word: str) -> bool:
    return word.removesuffix("s") in _TIMES or is_number(word)


def cased_like(model: str, word: str) -> str:
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
