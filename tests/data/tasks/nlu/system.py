import os


def answer(texts):
    return [{"intent": "stop" if os.environ.get("WRONG") else text[:4]} for text in texts]
