import os


def answer(text, *, fields, filters, limit):
    if fields and text == "owls" and os.environ.get("WRONG"):
        return []
    return [{"id": text, "title": f"On {text}", "venue": "Nature"}]
