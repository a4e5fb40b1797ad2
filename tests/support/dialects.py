"""Random trees, written in random dialects of XML and as their CoNLL-U twins."""

import json
from dataclasses import dataclass, replace
from xml.sax.saxutils import escape, quoteattr

FORMS = ["owl", "hunts", "mice", "ёж", "<&>", 'a"b', "it's", "0", "root", "é", "New York"]
RELATIONS = ["nsubj", "obj", "obl:tmod", "amod", "det"]
TAGS = ["NOUN", "VERB", "ADJ"]
FEATURES = ["_", "Case=Nom", "Case=Acc|Number=Plur"]
VALUES = ("id", "form", "lemma", "pos", "features", "relation", "head")


@dataclass(frozen=True)
class Word:
    form: str
    lemma: str
    pos: str
    features: str
    head: int
    relation: str


def tree(random):
    size = random.randint(2, 12)
    attached = random.sample(range(1, size + 1), size)
    heads = {word: random.choice(attached[:n] or [0]) for n, word in enumerate(attached)}
    return [
        Word(
            *random.choices(FORMS, k=2),
            random.choice(TAGS),
            random.choice(FEATURES),
            heads[number],
            random.choice(RELATIONS if heads[number] else ["root", "pred"]),
        )
        for number in range(1, size + 1)
    ]


def spoiled(words, random, heads=True):
    """Some values changed. Only leaves move, so that nesting can hold the tree."""
    leaves = set(range(1, len(words) + 1)) - {word.head for word in words}
    hosts = sorted({word.head for word in words})
    changed = []
    for number, word in enumerate(words, 1):
        choices = {"lemma": FORMS, "pos": TAGS, "features": FEATURES, "relation": RELATIONS}
        if heads and number in leaves:
            choices["head"] = hosts if heads == "any" else hosts[1:]
        values = {k: random.choice(pool) for k, pool in choices.items() if random.random() < 0.15}
        changed.append(replace(word, **values))
    return changed


def conllu(trees):
    return "".join(
        f"# sent_id = s{id}\n"
        + "".join(
            f"{n}\t{w.form}\t{w.lemma}\t{w.pos}\t_\t{w.features}\t{w.head}\t{w.relation}\t_\t_\n"
            for n, w in enumerate(words, 1)
        )
        + "\n"
        for id, words in enumerate(trees)
    )


class RandomDialect:
    def __init__(self, random):
        self.sentence, self.word, *names = random.sample(
            "s tree LM w tok node a b c d e f g.rf h-i ID DOM".split(), 2 + len(VALUES)
        )
        self.names = dict(zip(VALUES, names, strict=True))
        self.is_nested = random.random() < 0.3
        self.in_elements = {value for value in VALUES if random.random() < 0.25}
        self.prefix = random.choice(["", "", "p:"])
        self.namespace = (
            ' xmlns:p="urn:t"' if self.prefix else random.choice(["", ' xmlns="urn:t"'])
        )
        self.wrapper = random.choice(["", "words"])
        self.id_form = random.choice(["{own}", "{running}", "w{running}", "s{sentence}.{own}"])
        self.root = random.choice(["0", "-1", "ROOT", None])
        self.gap = random.choice(["", "\n", "\n  <!-- <s> -->\n"])

    @property
    def fields(self):
        paths = {
            value: (self.prefix if value in self.in_elements else "@") + name
            for value, name in self.names.items()
        }
        step = f"{self.prefix}{self.wrapper}/" if self.wrapper else ""
        paths["records"] = f"//{self.prefix}{self.sentence}"
        paths["words"] = (".//" if self.is_nested else step) + self.prefix + self.word
        return paths | {"sentence_id": "@name"} | ({"head": ".."} if self.is_nested else {})

    @property
    def setting(self):
        return "{ " + ", ".join(f"{k} = {json.dumps(v)}" for k, v in self.fields.items()) + " }"

    def written(self, trees):
        sentences, before = [], 700
        for number, words in enumerate(trees):
            ids = [self.root] + [
                self.id_form.format(own=own, running=before + own, sentence=number)
                for own in range(1, len(words) + 1)
            ]
            before += len(words)
            content = self._words(words, ids, 0)
            content = self._element(self.wrapper, "", content) if self.wrapper else content
            sentence = self._element(self.sentence, f' name="s{number}"', content)
            sentences.append(self._element("part", "", sentence) if number % 3 else sentence)
        return self._element("corpus", self.namespace, "\n".join(sentences))

    def _element(self, name, attributes, content):
        return f"<{self.prefix}{name}{attributes}>{content}</{self.prefix}{name}>{self.gap}"

    def _words(self, words, ids, head):
        written = ""
        for number, word in enumerate(words, 1):
            if self.is_nested and word.head != head:
                continue
            values = {**vars(word), "id": ids[number]}
            values["head"] = None if self.is_nested else ids[word.head]
            attributes = content = ""
            for value, name in self.names.items():
                if value in self.in_elements:
                    content += self._element(name, "", escape(values[value] or ""))
                elif values[value] is not None:
                    attributes += f" {name}={quoteattr(values[value])}"
            content += self._words(words, ids, number) if self.is_nested else ""
            written += self._element(self.word, attributes, content)
        return written
