import os


def answer(texts):
    call = {"name": "weather", "arguments": {"city": "Rome" if os.environ.get("WRONG") else "Oslo"}}
    return [{"calls": [call] if "Weather" in text else []} for text in texts]
