import os


def answer(texts):
    for text in texts:
        subject, verb = text.split()
        relation = "obj" if subject == "Owls" and os.environ.get("WRONG") else "nsubj"
        first = f"1\t{subject}\t_\tX\t_\t_\t2\t{relation}\t_\t_\n"
        yield f"{first}2\t{verb}\t_\tX\t_\t_\t0\troot\t_\t_\n"
