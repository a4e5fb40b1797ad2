"""Comparing golden sentences with the test sentences that cover the same text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter

from goldsuite.model.divergences import NO_OUTPUT, Comparison, Divergence, Side
from goldsuite.tasks.parse.align import Layout, align
from goldsuite.tasks.parse.counts import (
    BASE,
    FUNCTION_RELATIONS,
    Counts,
    count_content,
    count_edges,
    edges,
    feature_set,
)
from goldsuite.tasks.parse.sentence import NO_HEAD, UNSET, Sentence
from goldsuite.tasks.parse.words import (
    ELSEWHERE,
    Aligned,
    compare_words,
    lexeme,
    shared_edges,
    shown,
)

NOT_A_TREE = "not a tree (a cycle, or not exactly one root)"
BLANK_HEADS = "the golden leaves heads blank, which are not scored,"


def compare(
    golds: Sequence[Sentence], tests: Sequence[Sentence], ignored: frozenset[str]
) -> list[Comparison]:
    if len(golds) == len(tests) == 1:
        gold, test = golds[0], tests[0]
        if (
            gold.forms == test.forms
            and gold.multiwords == test.multiwords
            and NO_HEAD not in gold.heads
        ):
            return [_word_for_word(gold, test, ignored)]
    return list(_Stretch(golds, tests).comparisons(ignored))


def unanswered(gold: Sentence) -> Comparison:
    counts = Counts(
        gold_sentences=1,
        gold_tokens=_count_tokens(gold),
        gold_words=len(gold.forms),
        gold_content=_attached_content(gold),
        gold_edges=count_edges(gold.deps),
    )
    found = _comparison(gold, gold, [Divergence(NO_OUTPUT, "")], counts)
    found.stands_for = {"missing-word": len(gold.forms)}
    return found


def _attached_content(gold: Sentence) -> int:
    attached = zip(gold.relations, gold.heads, strict=True)
    return count_content([relation for relation, head in attached if head != NO_HEAD])


def _comparison(
    gold: Sentence, test: Sentence, found: list[Divergence], counts: Counts
) -> Comparison:
    """With what the golden states, and what is to be said of it."""
    words = len(gold.forms)
    counts = counts._replace(
        xml=gold.lexemes is not None,
        gold_heads=words - gold.heads.count(NO_HEAD),
        with_lemmas=gold.lemmas.count(UNSET) < words,
        with_upos=gold.pos.count(UNSET) < words,
        with_xpos=gold.xpos.count(UNSET) < words,
        with_relations=any(gold.stated_relation(i) != UNSET for i in range(words)),
    )
    comparison = Comparison(found, counts._asdict(), partial(_sides, gold, test))
    if NO_HEAD in gold.heads:
        comparison.notes = (BLANK_HEADS,)
    elif not gold.is_tree():
        comparison.warning = NOT_A_TREE
    return comparison


def _count_tokens(sentence: Sentence) -> int:
    tokens = sentence.tokens() if sentence.multiwords else sentence.forms
    return len(tokens) - tokens.count("")


def _word_for_word(gold: Sentence, test: Sentence, ignored: frozenset[str]) -> Comparison:
    """The usual case, and the one to keep fast: the same tokens, so nothing to align."""
    words, tokens = len(gold.forms), _count_tokens(gold)
    aligned = Aligned(gold, test, test, range(words), words, set())
    found, content, right = compare_words(aligned, ignored)
    is_tree = gold.is_tree()
    if is_tree and gold.heads != test.heads and not test.is_tree():
        found.append(Divergence("not-a-tree", ""))
    # fmt: off
    counts = (
        1, 1, 1, tokens, tokens, tokens, words, words, words,
        content, content if gold.relations == test.relations else count_content(test.relations),
        count_edges(gold.deps), count_edges(test.deps),
        *right, *shared_edges(aligned, None), words,
    )
    # fmt: on
    return _comparison(gold, test, found, Counts(*counts))


def joined(sentences: Sequence[Sentence]) -> Sentence:
    """Several sentences as one forest, with words numbered throughout."""
    if len(sentences) == 1:
        return sentences[0]
    whole = Sentence([], [], [], [], [], [], [], [])
    for sentence in sentences:
        before = len(whole.forms)
        for column in ("forms", "lemmas", "pos", "xpos", "features", "relations"):
            getattr(whole, column).extend(getattr(sentence, column))
        whole.heads += [head + before if head > 0 else head for head in sentence.heads]
        whole.deps += [_shifted(deps, before) if deps != UNSET else deps for deps in sentence.deps]
        if sentence.lexemes is not None:
            whole.lexemes = whole.lexemes or []
            whole.lexemes += sentence.lexemes
        if sentence.links is not None:
            whole.links = [*(whole.links or ()), *sentence.links]
    return whole


def _shifted(deps: str, by: int) -> str:
    return "|".join(f"{head and head + by}:{name}" for head, name in edges(deps)) or UNSET


class _Stretch:
    """Sentences whose tokens or bounds differ. Each test word is charged to one golden sentence."""

    def __init__(self, golds: Sequence[Sentence], tests: Sequence[Sentence]) -> None:
        self.golds, self.test = golds, joined(tests)
        self.layout, test_layout = Layout(golds), Layout(tests)
        self.alignment = alignment = align(self.layout, test_layout)
        self.counterparts = dict(alignment.words)
        self.matched = set(self.counterparts.values())
        self.hosted: defaultdict[int, list[int]] = defaultdict(list)
        for place, host in enumerate(alignment.hosts):
            self.hosted[host].append(place)
        self.function_words: defaultdict[int, list[int]] = defaultdict(list)
        for place, relation in enumerate(self.test.relations):
            if BASE[relation] in FUNCTION_RELATIONS:
                self.function_words[self.test.heads[place] - 1].append(place)
        self.test_tokens = Counter(alignment.hosts[token.index] for token in test_layout.tokens)
        self.right_tokens = Counter(map(self.layout.sentence_of, alignment.tokens))
        starts = [alignment.hosts[first] for first in test_layout.firsts[:-1]]
        self.test_sentences = Counter(starts)
        self.no_tree = {
            host for host, test in zip(starts, tests, strict=True) if not test.is_tree()
        }

    def comparisons(self, ignored: frozenset[str]) -> Iterator[Comparison]:
        for number, gold in enumerate(self.golds):
            first = self.layout.firsts[number]
            places = [self.counterparts.get(first + i) for i in range(len(gold.forms))]
            renumbered = {0: 0} | {p + 1: i for i, p in enumerate(places, 1) if p is not None}
            beside = self._beside(places, renumbered)
            kept = len(places) - places.count(None)
            disturbed = self._with_lost_function_words(gold, places, renumbered)
            aligned = Aligned(gold, beside, self.test, places, kept, disturbed)
            found, _, right = compare_words(aligned, ignored)
            found = sorted([*found, *self._missing(gold, places)], key=attrgetter("place"))
            found += self._extra(number)
            is_tree = gold.is_tree()
            if is_tree and number in self.no_tree:
                found.append(Divergence("not-a-tree", ""))
            blank = {p for p, head in zip(places, gold.heads, strict=True) if head == NO_HEAD}
            scored = [p for p in self.hosted[number] if p not in blank]
            if set(gold.heads) == {NO_HEAD}:
                scored = []
            counts = (
                *self._sizes(number, gold, kept, scored),
                *right,
                *shared_edges(aligned, renumbered),
                len(scored),
            )
            yield _comparison(gold, self.test, found, Counts(*counts))

    def _beside(self, places: Sequence[int | None], renumbered: dict[int, int]) -> Sentence:
        test = self.test

        def pick(column: list[str]) -> list[str]:
            return [UNSET if place is None else column[place] for place in places]

        heads = [
            ELSEWHERE if place is None else renumbered.get(test.heads[place], ELSEWHERE)
            for place in places
        ]
        return Sentence(
            pick(test.forms),
            pick(test.lemmas),
            pick(test.pos),
            pick(test.xpos),
            pick(test.features),
            heads,
            pick(test.relations),
            pick(test.deps),
            lexemes=None if test.lexemes is None else pick(test.lexemes),
        )

    def _with_lost_function_words(
        self, gold: Sentence, places: Sequence[int | None], renumbered: dict[int, int]
    ) -> set[int]:
        """The words that have, on either side, a function word with no counterpart here."""
        disturbed = set()
        for i, place in enumerate(places):
            if place is None:
                if BASE[gold.relations[i]] in FUNCTION_RELATIONS:
                    disturbed.add(gold.heads[i])
            elif place in self.function_words and not all(
                child + 1 in renumbered for child in self.function_words[place]
            ):
                disturbed.add(i + 1)
        return disturbed

    def _missing(self, gold: Sentence, places: Sequence[int | None]) -> Iterator[Divergence]:
        for i, place in enumerate(places):
            if place is None:
                word = shown(gold, i)
                yield Divergence("missing-word", word, word, None, i, -1, gold.relations[i])

    def _extra(self, number: int) -> Iterator[Divergence]:
        for place in self.hosted[number]:
            if place not in self.matched:
                word, relation = shown(self.test, place), self.test.relations[place]
                yield Divergence("extra-word", word, None, word, -1, place, "", relation)

    def _sizes(
        self, number: int, gold: Sentence, aligned: int, scored: Sequence[int]
    ) -> tuple[int, ...]:
        """`Counts` from `gold_sentences` to `test_edges`."""
        hosted, test = self.hosted[number], self.test
        return (
            *(1, self.test_sentences[number], self.alignment.sentences[number]),
            *(_count_tokens(gold), self.test_tokens[number], self.right_tokens[number]),
            *(len(gold.forms), len(hosted), aligned),
            _attached_content(gold),
            count_content([test.relations[place] for place in scored]),
            count_edges(gold.deps),
            count_edges([test.deps[place] for place in hosted]),
        )


def _sides(gold: Sentence, test: Sentence, divergence: Divergence) -> tuple[Side, Side]:
    return _side(gold, divergence.place), _side(test, divergence.test_place)


def _side(sentence: Sentence, index: int) -> Side:
    if index < 0:
        return {}
    side: dict[str, str | frozenset[str]] = {
        "form": sentence.forms[index],
        "lexeme": lexeme(sentence, index),
        "pos": sentence.pos[index],
        "features": feature_set(sentence.features[index]),
        "relation": sentence.relations[index],
    }
    if (head := sentence.heads[index]) > 0:
        side["head_pos"], side["head_lexeme"] = sentence.pos[head - 1], lexeme(sentence, head - 1)
    return side
