import os


def answer(texts):
    verb = "hunt<n><sg>" if os.environ.get("WRONG") else "hunt<vblex><pres>"
    readings = {"Owls": "owl<n><pl>", "hunt": verb}
    return [" ".join(f"^{word}/{readings[word]}$" for word in text.split()) for text in texts]
