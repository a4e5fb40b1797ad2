"""What makes a system fail. A cause is one thing to mend, so operators with one cure share it."""

MISSPELLING = "a misspelt word"
CAPITALS = "a change of case"
PUNCTUATION = "a change of punctuation"
IDLE_WORD = "an idle word"
REWORDING = "another wording"
OTHER_WORD = "another word in the same role"


def place_in(text: str, rewritten: str) -> str:
    """Where words were put in. Those at the end are read as a part of the last slot."""
    words = text.lower().strip().rstrip(" .!?…。！？")
    return "at the end" if rewritten.lower().strip().startswith(words) else "before the end"
