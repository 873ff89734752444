"""The words a model knows, and how texts become its tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from gistill.text.memo import memoized
from gistill.text.patterns import Pattern
from gistill.text.placeholders import tokenize_with_placeholders
from gistill.text.sentences import split_sentences
from gistill.text.tokens import SENTENCE_ENDS, Tokens, is_word, keys_of, tokenize

# The tokenizer splits at "<", so no text can spell one of these.
SPECIALS = ("<pad>", "<unk>", "<s>", "</s>", "<line>")
PAD, UNKNOWN, START, END, LINE = range(len(SPECIALS))

# A Chinese headline pauses with a space. Spaces between short runs are only word segmentation.
_PAUSE = Pattern(r"(?<=\p{Han})[ \u3000]+(?=\p{Han})")
_SHORTEST_CLAUSE = 4


@dataclass(frozen=True)
class Tokenizer:
    script: str
    placeholders: bool

    def __call__(self, text: str) -> Tokens:
        return tokenize_with_placeholders(text, self.script) if self.placeholders else tokenize(text)

    def keys(self, text: str) -> list[str]:
        """The tokens' keys alone, which is several times faster."""
        if not self.placeholders:
            return keys_of(text)
        known = _word_keys(self)
        return [key for word in text.split() for key in known(word)]

    def summary_keys(self, summary: str, text: str = "") -> list[str]:
        """A training target: the summary's tokens with a line token between its sentences."""
        if self.script == "Chinese":
            clauses = summary.split()
            if sum(map(len, clauses)) >= _SHORTEST_CLAUSE * len(clauses):
                summary = _PAUSE.unicode.sub("，", summary)
            return self.keys(summary)
        sentences = [keys for sentence in split_sentences(summary) if (keys := self.keys(sentence))]
        target = []
        for keys in sentences:
            # Bullet points get the full stop they lack, as in See et al. A lone title does not.
            unclosed = len(sentences) > 1 and keys[-1] not in SENTENCE_ENDS and (is_word(keys[-1]) or keys[-1] in ")%")
            target += [*keys, *["."] * unclosed, SPECIALS[LINE]]
        return target[:-1]


@cache
def _word_keys(tokenizer: Tokenizer) -> Callable[[str], list[str]]:
    return memoized(lambda word: tokenizer(word).keys)


@dataclass(frozen=True)
class Vocabulary:
    """Words by falling frequency. The first `generated` can be written freely, the rest only copied."""

    words: Sequence[str]
    generated: int
    spellings: dict[str, str]
    script: str

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def is_common(self, key: str) -> bool:
        """Whether the training documents usually wrote the word in lower case."""
        return key in self.index and key not in self.spellings

    def spell(self, key: str) -> str:
        """The word as the training documents usually wrote it inside a sentence."""
        return self.spellings.get(key, key)
