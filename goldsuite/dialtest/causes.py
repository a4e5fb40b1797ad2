"""What makes a system fail. A cause is one thing to mend, so operators with one cure share it."""

MISSPELLING = "a misspelt word"
CAPITALS = "a change of case"
PUNCTUATION = "a change of punctuation"
IDLE_WORD = "an idle word"
REWORDING = "another wording"
OTHER_WORD = "another word in the same role"


def place_in(text: str, rewritten: str) -> str:
    """Where words were put in: a system that stumbles at one place may be sound at the others."""
    before, after = text.lower().strip(), rewritten.lower().strip()
    if after.endswith(before):
        return "at the start"
    return "at the end" if after.startswith(before.rstrip(" .!?…。！？")) else "in the middle"
