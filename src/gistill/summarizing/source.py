"""The text to summarize, as sentences that know their place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from gistill.text.sentences import sentence_spans
from gistill.text.tokens import CLAUSE_ENDS, is_word, tokenize
from gistill.text.vocabulary import Tokenizer
from gistill.text.wrapping import unwrap

keys_of = Tokenizer("Latin", placeholders=False).keys

# A text without full stops still has to come in pieces that can be weighed and chosen.
_LONGEST_SENTENCE, _PIECE = 160, 60
_NOTICE_REPEATS, _TEMPLATE_REPEATS = 3, 8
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
    for start, end in sentence_spans(document):
        keys = keys_of(text := unwrap(document[start:end]))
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


def _without_notices(sentences: list[Sentence]) -> list[Sentence]:
    wordings = [" ".join(sentence.words) for sentence in sentences]
    templates = [_DIGITS.sub("0", wording) for wording in wordings]
    same, alike = Counter(wordings), Counter(templates)
    story = []
    notices: dict[str, Sentence] = {}
    for sentence, wording, template in zip(sentences, wordings, templates, strict=True):
        if same[wording] >= _NOTICE_REPEATS or alike[template] >= _TEMPLATE_REPEATS:
            notices.setdefault(template, sentence)
        else:
            story.append(sentence)
    # Where nearly everything repeats, the repeated text is the story.
    if sum(len(sentence.keys) for sentence in notices.values()) > 4 * sum(len(sentence.keys) for sentence in story):
        firsts = dict(zip(reversed(wordings), reversed(sentences), strict=True))
        return sorted(firsts.values(), key=lambda sentence: sentence.number)
    return story
