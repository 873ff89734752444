"""The text to summarize, as sentences that know their place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import regex

from gistill.text.sentences import sentences_of
from gistill.text.tokens import CLAUSE_ENDS, is_word, tokenize
from gistill.text.vocabulary import Tokenizer
from gistill.text.wrapping import unwrap

keys_of = Tokenizer("Latin", placeholders=False).keys

# A text without full stops still has to come in pieces that can be weighed and chosen.
_LONGEST_SENTENCE, _PIECE = 160, 60
_NOTICE_REPEATS = 3
_TEMPLATE_REPEATS, _TEMPLATE_SHARE, _STOCK_PHRASES = 8, 0.02, 0.7
_SHORTEST_STORY = 25
_DIGITS = regex.compile(r"\d+")


def words_of(text: str) -> list[str]:
    return list(filter(is_word, keys_of(text)))


@dataclass(frozen=True, eq=False)
class Sentence:
    number: int
    document: int
    start: int
    end: int
    text: str  # on one line
    keys: list[str]

    @cached_property
    def words(self) -> list[str]:
        return list(filter(is_word, self.keys))


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    tokens, first = tokenize(text), 0
    while first < len(tokens):
        last = min(first + _PIECE, len(tokens)) - 1
        if len(tokens) - first > _PIECE:
            last = next((at for at in range(last, first + _PIECE // 3, -1) if tokens.keys[at] in CLAUSE_ENDS), last)
        yield tokens.spans[first][0], tokens.spans[last][1]
        first = last + 1


def _sentences(document: str) -> Iterator[tuple[int, int, str, list[str]]]:
    for start, end, text in sentences_of(document):
        keys = keys_of(text)
        if len(keys) > _LONGEST_SENTENCE:
            for left, right in _pieces(document[start:end]):
                text = unwrap(document[start + left : start + right])
                yield start + left, start + right, text, keys_of(text)
        elif keys:
            yield start, end, text, keys


class Source:
    def __init__(self, documents: Sequence[str]) -> None:
        self.documents = documents
        found = [(number, *sentence) for number, text in enumerate(documents) for sentence in _sentences(text)]
        self.sentences = [Sentence(number, *sentence) for number, sentence in enumerate(found)]
        self.keys = [key for sentence in self.sentences for key in sentence.keys]

    @cached_property
    def text(self) -> str:
        return joined(self.sentences)

    @cached_property
    def stories(self) -> list[list[Sentence]]:
        """Each document's sentences, without rules and repeated notices."""
        documents: dict[int, list[Sentence]] = {}
        for sentence in self.sentences:
            if sentence.words:
                documents.setdefault(sentence.document, []).append(sentence)
        return [_without_notices(sentences) for sentences in documents.values()]


def joined(sentences: Sequence[Sentence]) -> str:
    return "\n".join(sentence.text for sentence in sentences)


def _templated(sentences: list[Sentence]) -> list[bool]:
    """Whether each sentence is made of phrases that many others have, whatever their numbers."""
    wordings = (
        [word if word.isalpha() else _DIGITS.sub("0", word) for word in sentence.words] for sentence in sentences
    )
    phrases = [set(zip(words, words[1:], words[2:], strict=False)) for words in wordings]
    uses = Counter(phrase for own in phrases for phrase in own)
    many = max(_TEMPLATE_REPEATS, _TEMPLATE_SHARE * len(sentences))
    return [sum(uses[phrase] >= many for phrase in own) > _STOCK_PHRASES * len(own) for own in phrases]


def _without_notices(sentences: list[Sentence]) -> list[Sentence]:
    same = Counter(tuple(sentence.words) for sentence in sentences)
    distinct = {tuple(sentence.words): sentence for sentence in reversed(sentences)}.values()
    story = [
        sentence
        for sentence, is_templated in zip(sentences, _templated(sentences), strict=True)
        if not is_templated and same[tuple(sentence.words)] < _NOTICE_REPEATS
    ]
    # Where next to nothing is left, the repeated text is the story.
    words, all_words = (sum(len(sentence.words) for sentence in part) for part in (story, distinct))
    return story if words >= min(_SHORTEST_STORY, all_words / 5) else sorted(distinct, key=attrgetter("number"))
