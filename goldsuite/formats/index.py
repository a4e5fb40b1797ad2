"""The order in which formats are asked whether they recognise a file: the most particular first.

Each is named by its task and its own name. Among those on one line, the file's suffix decides.
"""

OTHERS = "*"
"""Where every format that is not named here is asked, such as a plug-in's.

For a file that has its suffix, such a format is asked first of all.
"""

ORDER = (
    "readings/regtest readings/regtest-stage readings/cohorts readings/readings",
    "nlu/dialogflow",
    "nlu/top",
    "nlu/token-table",
    "nlu/xlsx",
    "nlu/rasa-markdown",  # A file that opens with `<!--` would pass for XML.
    "parse/agdt parse/proiel parse/corenlp",
    "parse/etap",
    "parse/columns",
    "parse/conllu",
    "nlu/fasttext",
    "nlu/lu",
    "nlu/rasa",
    "nlu/atis",
    "nlu/sgd",
    "nlu/label-studio",
    "nlu/prodigy",
    "search/run-json",
    "search/qrels-json",
    "search/ranking",
    "nlu/clinc150 nlu/hwu64 search/judgements nlu/luis nlu/spacy",
    "nlu/doccano",
    "brackets/brackets nlu/csv nlu/tsv",
    "search/trec",
    "search/qrels",
    "nlu/mixatis",
    "nlu/bio",
    "calls/bfcl",
    "calls/bfcl-results",
    "calls/jsonl search/jsonl",
    "nlu/massive",
    "nlu/rasa-json",
    "nlu/rasa-replies",
    "nlu/snips",
    "nlu/jsonl",
    "text/text",
    "nlu/seq",
    "parse/xml",
    OTHERS,
    "grammar/sentences",
)

FIRST = {
    ".conllu": "parse/columns parse/conllu",
    ".ptb": "brackets/brackets",
    ".mrg": "brackets/brackets",
    ".qrels": "search/qrels",
    ".run": "search/trec",
    ".trec": "search/trec",
}
"""Suffixes that only one sort of file has, and the formats that are then asked before all others.

Asking a format means importing it, which takes longer than scoring a small file.
"""
