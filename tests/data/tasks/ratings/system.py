import os


def answer(texts):
    fine = 3 if os.environ.get("WRONG") else 4.5
    return [{"stars": fine if "fine" in text else 1} for text in texts]
