"""A scorer of trees that goes word by word, as the manual does. It is the columnar one's oracle."""

from collections import Counter

from goldsuite.model.divergences import Divergence
from goldsuite.tasks.parse.align import Characters, align
from goldsuite.tasks.parse.bodies import sentences
from goldsuite.tasks.parse.counts import (
    CONTENT_RELATIONS,
    FUNCTION_RELATIONS,
    base,
    feature_set,
    universal_features,
    universal_path,
)
from goldsuite.tasks.parse.sentence import NO_HEAD, joined
from goldsuite.tasks.parse.words import (
    description,
    is_unknown,
    lexeme,
    root_relations_differ,
    shown,
)


def compare(goldens, output, ignored):
    """For each golden sentence: its divergences, its counts, and both sides of a divergence."""
    golds, tests = [sentences(body)[0] for body in goldens], sentences(output)
    stretch = Stretch(golds, tests)
    return [Scored(stretch, number, ignored) for number in range(len(golds))]


def edges(sentence, word, before=0):
    listed = (edge.partition(":") for edge in sentence.deps[word].split("|"))
    found = [(int(head), name) for head, _, name in listed if head.isdigit() and name]
    return [(head and head + before, name) for head, name in found]


def is_in(relations, relation):
    return base(relation) in relations


class Stretch:
    def __init__(self, golds, tests):
        self.golds, self.tests, self.test = golds, tests, joined(tests)
        self.layout, self.test_layout = Characters(golds), Characters(tests)
        self.alignment = align(self.layout, self.test_layout)
        if len(golds) == len(tests) == 1 and self.same_tokens(golds[0], tests[0]):
            self.alignment.words = [(word, word) for word in range(len(golds[0].forms))]
            self.alignment.tokens = [token.index for token in self.layout.tokens]
            self.alignment.sentences = [True]
        firsts = zip(tests, self.test_layout.firsts, strict=False)
        self.edges = [edges(t, i, first) for t, first in firsts for i in range(len(t.forms))]

    @staticmethod
    def same_tokens(gold, test):
        return gold.forms == test.forms and list(gold.multiwords) == list(test.multiwords)


class Scored:
    def __init__(self, stretch, number, ignored):
        self.stretch, self.number, self.ignored = stretch, number, ignored
        self.gold, self.test = gold, test = stretch.golds[number], stretch.test
        first = stretch.layout.firsts[number]
        self.words = range(len(gold.forms))
        links = ((word - first, other) for word, other in stretch.alignment.words)
        self.others = {word: other for word, other in links if word in self.words}
        self.hosted = [i for i, host in enumerate(stretch.alignment.hosts) if host == number]
        self.divergences = []
        for word in self.words:
            if word in self.others:
                self.lexical(word, self.others[word])
                self.syntactic(word, self.others[word])
            else:
                name, relation = shown(gold, word), gold.relations[word]
                self.add("missing-word", name, name, None, word, -1, relation)
        for other in sorted(set(self.hosted) - set(self.others.values())):
            name = shown(test, other)
            self.add("extra-word", name, None, name, -1, other, "", test.relations[other])
        starts = zip(stretch.tests, stretch.test_layout.firsts, strict=False)
        self.own_tests = [tree for tree, start in starts if start in self.hosted]
        if gold.is_tree() and not all(tree.is_tree() for tree in self.own_tests):
            self.add("not-a-tree", "")

    def add(self, *fields):
        self.divergences.append(Divergence(*fields))

    def at_word(self, kind, word, ours, theirs, masked=False):
        other = self.others[word]
        labels = self.gold.relations[word], self.test.relations[other]
        self.add(kind, shown(self.gold, word), ours, theirs, word, other, *labels, masked)

    def lexical(self, word, other):
        gold, test = self.gold, self.test
        if is_unknown(test, other) and not is_unknown(gold, word):
            self.at_word("unknown-word", word, lexeme(gold, word), lexeme(test, other))
            return
        ours, theirs = gold.lemmas[word], test.lemmas[other]
        if gold.lexemes and test.lexemes and gold.lexemes[word] and test.lexemes[other]:
            ours, theirs = gold.lexemes[word], test.lexemes[other]
        if wrong := ours not in (theirs, "_"):
            self.at_word("lexeme", word, ours, theirs)
        ours = gold.pos[word], feature_set(gold.features[word], self.ignored)
        theirs = test.pos[other], feature_set(test.features[other], self.ignored)
        if ours != theirs and gold.pos[word] != "_":
            self.at_word("features", word, description(gold, word), description(test, other), wrong)

    def syntactic(self, word, other):
        gold, test = self.gold, self.test
        head, given = gold.heads[word], test.heads[other]
        ours, theirs = gold.relations[word], test.relations[other]
        if head == given == 0:
            ours, theirs = gold.stated_relation(word), test.stated_relation(other)
            if root_relations_differ(ours, theirs):
                self.at_word("relation", word, ours, theirs)
            return
        if head == NO_HEAD or (self.right_head(word) and ours in (theirs, "_")):
            return
        names = [
            {0: None, NO_HEAD: ""}.get(h, shown(t, max(h, 1) - 1))
            for t, h in ((gold, head), (test, given))
        ]
        if head == 0 or given == 0:
            self.at_word("root-lost" if head == 0 else "root-gained", word, *names)
        elif theirs == "fictit" != ours:
            self.at_word("fictitious-link", word, *names)
        elif not self.right_head(word):
            self.at_word("head", word, *names)
        else:
            self.at_word("relation", word, ours, theirs)

    def image(self, head):
        """What the test must give for a golden head."""
        return self.others[head - 1] + 1 if head - 1 in self.others else {0: 0}.get(head)

    def right_head(self, word):
        return self.image(self.gold.heads[word]) == self.test.heads[self.others[word]]

    def right(self, word):
        """The names of the counts that a word adds to."""
        gold, test, other = self.gold, self.test, self.others[word]
        counted = universal_features if gold.lexemes is None else feature_set
        head = self.right_head(word)
        agrees = {
            "words": True,
            "upos": gold.pos[word] == test.pos[other],
            "xpos": gold.xpos[word] == test.xpos[other],
            "features": counted(gold.features[word]) == counted(test.features[other]),
            "lemmas": gold.lemmas[word] in (test.lemmas[other], "_"),
            "heads": head,
            "labelled": head and base(gold.relations[word]) == base(test.relations[other]),
        }
        agrees["all_tags"] = agrees["upos"] and agrees["xpos"] and agrees["features"]
        agrees["content"] = agrees["labelled"] and is_in(CONTENT_RELATIONS, gold.relations[word])
        agrees["bilexical"] = agrees["content"] and agrees["lemmas"]
        return {name for name, holds in agrees.items() if holds}

    def function_words(self, sentence, head):
        below = (i for i, own in enumerate(sentence.heads) if own == head + 1)
        return [i for i in below if is_in(FUNCTION_RELATIONS, sentence.relations[i])]

    def right_morphology(self, word):
        ours = self.function_words(self.gold, word)
        theirs = self.function_words(self.test, self.others[word])
        return [self.others.get(i) for i in ours] == theirs and all(
            self.right(i) >= {"labelled", "upos", "features"} for i in (word, *ours)
        )

    def counts(self):
        gold, test, stretch = self.gold, self.test, self.stretch
        counts = Counter(name for word in self.others for name in self.right(word))
        for word, other in self.others.items():
            counts["morphology"] += "content" in self.right(word) and self.right_morphology(word)
            for head, ours in edges(gold, word):
                for theirs in (name for h, name in stretch.edges[other] if h == self.image(head)):
                    counts["edges"] += ours == theirs
                    counts["universal_edges"] += universal_path(ours) == universal_path(theirs)
        attached = [word for word in self.words if gold.heads[word] != NO_HEAD]
        blank = {other for word, other in self.others.items() if word not in attached}
        scored = [other for other in self.hosted if attached and other not in blank]
        own = stretch.layout.sentence_of
        counts.update(
            gold_sentences=1,
            test_sentences=len(self.own_tests),
            sentences=stretch.alignment.sentences[self.number],
            gold_tokens=sum(map(bool, gold.tokens())),
            test_tokens=sum(token.index in self.hosted for token in stretch.test_layout.tokens),
            tokens=sum(own(word) == self.number for word in stretch.alignment.tokens),
            gold_words=len(self.words),
            test_words=len(self.hosted),
            gold_heads=len(attached),
            test_heads=len(scored),
            gold_content=sum(is_in(CONTENT_RELATIONS, gold.relations[i]) for i in attached),
            test_content=sum(is_in(CONTENT_RELATIONS, test.relations[i]) for i in scored),
            gold_edges=sum(len(edges(gold, word)) for word in self.words),
            test_edges=sum(len(stretch.edges[other]) for other in self.hosted),
            xml=gold.lexemes is not None,
            with_lemmas=set(gold.lemmas) != {"_"},
            with_upos=set(gold.pos) != {"_"},
            with_xpos=set(gold.xpos) != {"_"},
            with_relations=set(gold.links or gold.relations) != {"_"},
            answered=1,
            readings=1,
            oracle=len(self.hosted) == len(self.words) and all(map(self.wholly_right, self.words)),
        )
        return +counts

    def wholly_right(self, word):
        if word not in self.others:
            return False
        gold, right = self.gold, set(self.right(word))
        relation = gold.relations[word]
        is_named = relation.casefold() in ("_", "root")
        is_named |= relation == self.test.relations[self.others[word]]
        link = gold.heads[word] == NO_HEAD or ("heads" in right and is_named)
        return (
            link and "lemmas" in right and (gold.pos[word] == "_" or right >= {"upos", "features"})
        )

    def price(self, rules, points, tags):
        """The divergences that count, each as the first rule that matches prices it."""
        priced = []
        for d in self.divergences:
            if d.masked and not priced[-1].ignored:
                continue
            sides = side(self.gold, d.place), side(self.test, d.test_place)
            rule = next((rule for rule in rules if matches(rule, d, sides, tags)), None)
            d.penalty = rule.penalty or 0 if rule else points[d.kind]
            d.rule, d.ignored = (rule.name, rule.penalty is None) if rule else (None, False)
            d.masked = False
            is_at_word = d.place >= 0 and d.kind not in ("not-a-tree", "no-output")
            d.word = d.place + 1 if is_at_word else None
            priced.append(d)
        return priced


def side(sentence, word):
    if word < 0:
        return {}
    found = {
        "form": sentence.forms[word],
        "lexeme": lexeme(sentence, word),
        "pos": sentence.pos[word],
        "features": feature_set(sentence.features[word]),
        "relation": sentence.relations[word],
    }
    if (head := sentence.heads[word]) > 0:
        found |= {"head_pos": sentence.pos[head - 1], "head_lexeme": lexeme(sentence, head - 1)}
    return found


def matches(rule, d, sides, tags):
    labels = {d.gold_label, d.test_label}
    orders = [sides, sides[::-1]] if rule.both_ways else [sides]
    return (
        d.kind in rule.kinds
        and (not rule.tags or not rule.tags.isdisjoint(tags))
        and (not rule.among or any(labels <= group for group in rule.among))
        and (not rule.same_base or len(set(map(base, labels))) == 1)
        and any(fits(rule.gold, gold) and fits(rule.test, test) for gold, test in orders)
    )


def fits(pattern, traits):
    def holds(trait, value):
        if trait == "features" and trait in traits:
            return traits[trait] >= set(value.split())
        return traits.get(trait) == value

    return all(any(holds(trait, value) for value in values) for trait, values in pattern.items())
