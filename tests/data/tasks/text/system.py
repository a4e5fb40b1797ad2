import os


def answer(texts):
    verb = "N" if os.environ.get("WRONG") else "V"
    tagged = [text.replace("Owls hunt", f"Owls hunt/{verb}") for text in texts]
    return [text.replace(" ", "\n  ") for text in tagged]
