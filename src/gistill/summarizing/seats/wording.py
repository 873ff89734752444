"""A sentence as the patterns of cue words read it, and the words that carry its content."""

from dataclasses import dataclass
from functools import cached_property

from gistill.text import chinese
from gistill.text.english import FILLERS, FUNCTION_WORDS, word_set
from gistill.text.roots import root_of
from gistill.text.tokens import is_cjk, words_of

_EMPTY = (FUNCTION_WORDS | FILLERS) | word_set(
    """us as up out off just very really too quite any each every more most much other than only again please
    maybe perhaps say says said tell told get got go going make made thing things anyone everyone everybody someone
    我们 你们 他们 咱们 大家 这个 那个 这样 那么 这么 那就 已经 目前 现在 今天 表示 一下 一个 可以 没有 还是 就是 因为
    所以 但是 如果 进行 有关 相关 以及 其中 什么 觉得 认为"""
)


@dataclass(frozen=True, eq=False)
class Statement:
    place: int
    speech: str

    @cached_property
    def text(self) -> str:
        return plain(self.speech)

    @cached_property
    def content(self) -> frozenset[str]:
        return content(self.text)


def plain(text: str) -> str:
    """In lower case and Simplified characters, with clitics joined to their words."""
    text = chinese.simplified(text).lower().replace("’", "'")
    return text.replace(" n't", "n't").replace(" '", "'")


def is_chinese(text: str) -> bool:
    return not text.isascii() and any(map(is_cjk, text))


def content_words(text: str) -> list[str]:
    """Of a plain text, without numbers. For Chinese, words of several characters."""
    words = chinese.words(text) if is_chinese(text) else words_of(text)
    return [word for word in words if len(word) > 1 and word.isalpha() and word not in _EMPTY]


def content(text: str) -> frozenset[str]:
    return frozenset(map(root_of, content_words(text)))
