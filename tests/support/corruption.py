"""Random treebanks over one stream of characters, to be tokenised and split in different ways."""

from itertools import pairwise

RELATIONS = "nsubj obj obl obl:tmod nmod nmod:poss amod aux aux:pass case det cc mark punct".split()
FEATURES = [
    "_",
    "Case=Nom",
    "Case=Gen|Number=Sing",
    "Number=Sing|Case=Gen",
    "Typo=Yes",
    "Tense=Past|Typo=Yes",
]


def stream(random, tokens):
    """The tokens of a text, some of them with the words that they stand for."""
    syllables = ["ka", "To", "mi", "é", "ru", "n't", ".", "Ж", "10\u00a0000"]
    made = []
    for _ in range(tokens):
        form = "".join(random.choices(syllables, k=random.randint(1, 3)))
        made.append((form, words_of(random, form) if random.random() < 0.15 else None))
    return made


def words_of(random, form):
    plain = form.replace("\u00a0", "")
    return random.choices(["de", "le", "De", plain, plain[:2]], k=random.randint(2, 3))


def retokenised(random, tokens, rate):
    made = []
    for form, words in tokens:
        roll, plain = random.random() / rate if rate else 9, form.replace("\u00a0", "")
        if roll < 0.25 and len(plain) > 1:
            cut = random.randrange(1, len(plain))
            made += [(plain[:cut], None), (plain[cut:], None)]
        elif roll < 0.5 and made:
            made[-1] = (made[-1][0] + form, made[-1][1] or words)
        elif roll < 0.75:
            made.append((form, None if words else words_of(random, form)))
        elif roll < 1 and words:
            made.append((form, words_of(random, form)))
        else:
            made.append((form, words))
    return made


def split(random, tokens, rate):
    """Sentences end after a full stop, except at the share `rate` of tokens."""
    ends = [
        n for n, (form, _) in enumerate(tokens, 1) if form.endswith(".") != (random.random() < rate)
    ]
    return [tokens[a:b] for a, b in pairwise(sorted({0, *ends, len(tokens)}))]


def conllu(random, sentences, rate, ids=True):
    """Annotation follows from the forms, so two files agree but for the share `rate` of it."""
    return "".join(
        f"# sent_id = {number}\n" * ids + _rows(random, tokens, rate) + "\n"
        for number, tokens in enumerate(sentences, 1)
    )


def _rows(random, tokens, rate):
    def pick(options, form):
        return (
            random.choice(options)
            if random.random() < rate
            else options[sum(form.encode()) % len(options)]
        )

    forms = [word for form, words in tokens for word in words or [form]]
    order = sorted(range(1, len(forms) + 1), key=lambda n: pick(range(7), forms[n - 1]))
    heads = {n: pick(order[:i], forms[n - 1]) if i else 0 for i, n in enumerate(order)}
    rows, number = [], 0
    for token, words in tokens:
        if words:
            rows.append([f"{number + 1}-{number + len(words)}", token, *"_" * 8])
        for form in words or [token]:
            number += 1
            head = heads[number]
            relation = pick(RELATIONS, form) if head else "root"
            deps = pick(
                [f"{head}:{relation}", f"{head}:{relation}:of|{order[0]}:ref", "1.1:conj", "_"],
                form,
            )
            tags = pick(["NOUN", "VERB"], form), pick(["N", "V", "_"], form), pick(FEATURES, form)
            rows.append(
                [number, form, pick([form, "_", "be"], form), *tags, head, relation, deps, "_"]
            )
            if number == 1 and not words and random.random() < rate:
                rows.append(["1.1", "gap", *"_" * 6, "1:conj", "_"])
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)
