"""What people put in and get wrong as they type, in each language that goldsuite knows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

HAN = "\u3400-\u9fff"


@dataclass(frozen=True, kw_only=True)
class Language:
    """A language's habits. The defaults suit one that is written in Latin letters."""

    letters: str = "a-zA-Z"
    """Its script, as the inside of a character class."""
    spaced: bool = True
    """Whether spaces part its words."""
    closing_marks: tuple[str, ...] = (".", "!", "?", "...", "!!")
    openings: tuple[str, ...] = ()
    hesitations: tuple[str, ...] = ()
    courtesies: tuple[str, ...] = ()
    slips: Mapping[str, str] = field(default_factory=dict)
    """For each character, those that are typed in its place."""

    def could_be(self, text: str) -> bool:
        """Whether the text is in this script. A Chinese request often names a thing in English."""
        if self.spaced and re.search(f"[{HAN}]", text):
            return len(re.findall(f"[{self.letters}]+", text)) > len(re.findall(f"[{HAN}]", text))
        own = len(re.findall(f"[{self.letters}]", text))
        return own > 0 and (not self.spaced or 3 * own >= sum(map(str.isalpha, text)))


def _neighbours(*rows: str) -> dict[str, str]:
    return {
        key: row[max(0, index - 1) : index] + row[index + 1 : index + 2]
        for row in rows
        for index, key in enumerate(row)
    }


_SOUND_ALIKE = (
    "的得 在再 做作 吗嘛 吧把 帮邦 请情 查察 询寻 订定 播拨 放方 气汽 首手 歌哥 听厅 想响 要药 "
    "看刊 票漂 话画 电店 样羊 是式 到道 去趣 航杭 提题 钟中 设社 置制 索所 关观 乐月 账帐 需须"
)
HOMOPHONES = {pair[0]: pair[1] for pair in _SOUND_ALIKE.split()}
"""Characters, each with one that a pinyin keyboard offers for the same keys."""

_LATIN = "ca cs da de es fi fr hr hu id it nb nl no pl pt ro sk sv tr"
LANGUAGES = dict.fromkeys(_LATIN.split(), Language()) | {
    "en": Language(
        openings=("hey", "okay", "so", "well", "alright", "excuse me", "please", "um"),
        hesitations=("um", "uh", "er", "hmm"),
        courtesies=("please", "thanks", "thank you", "if you can", "if possible"),
        slips=_neighbours("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ),
    "ru": Language(
        letters="а-яёА-ЯЁ",
        closing_marks=(".", "!", "?", "...", "!!", ")"),
        openings=("ну", "слушай", "привет", "так", "извините", "пожалуйста", "короче"),
        hesitations=("э", "эм", "ээ", "хм"),
        courtesies=("пожалуйста", "спасибо", "если можно"),
        slips=_neighbours("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю") | {"ё": "е"},
    ),
    "zh": Language(
        letters=HAN,
        spaced=False,
        closing_marks=("。", "！", "？", "……", "～"),
        openings=("嗯", "那个", "你好", "喂", "呃", "对了"),
        courtesies=("谢谢", "麻烦了", "多谢", "拜托了"),
        slips=HOMOPHONES,
    ),
}


def code(tag: str) -> str:
    """The language of a tag such as `zh-CN` or `en_GB`."""
    return re.split("[-_]", tag.strip().lower())[0]
