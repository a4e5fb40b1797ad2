import pytest

from goldsuite.dialtest import pairs
from goldsuite.model.errors import InputError


def test_the_later_decision_holds_whatever_the_spelling(folder):
    folder.write(
        pairs.FILE_NAME,
        "# ours\nban book -> hold\n\nALLOW  Book→Hold  # hotels\nban -> kindly\nban up ->\n",
    )
    assert pairs.read(folder.root) == {
        ("book", "hold"): True,
        ("", "kindly"): False,
        ("up", ""): False,
    }


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_appending_keeps_a_file_as_notepad_saved_it(folder, codec):
    path = folder.write(pairs.FILE_NAME, "# café\r\nban a -> b".encode(codec))
    pairs.append(folder.root, "Café", "bar", True)
    pairs.append(folder.root, "café", "bar", True)
    assert path.read_bytes() == "# café\r\nban a -> b\r\nallow café -> bar\r\n".encode(codec)


def test_words_that_look_like_the_syntax_read_back(folder):
    pairs.append(folder.root, "a -> b", "# c\nd", False)
    assert pairs.read(folder.root) == {pairs.pair("a -> b", "# c\nd"): False}


@pytest.mark.parametrize("line", ["book -> hold", "ban book hold", "ban ->", "ban a -> b -> c"])
def test_a_line_that_is_no_decision_is_named(folder, line):
    folder.write(pairs.FILE_NAME, f"ban a -> b\n{line}\n")
    with pytest.raises(InputError) as raised:
        pairs.read(folder.root)
    assert raised.value.line == 2
