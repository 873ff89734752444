"""A fine-tuned base as a `Writer`, on either engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from statistics import fmean

import numpy as np

from gistill.models.inputs import Example, Inputs
from gistill.runtime.base import Base
from gistill.runtime.batching import in_batches
from gistill.runtime.engine import Engine
from gistill.runtime.protocols import Draft, Traits
from gistill.runtime.rules import NoRepeats, Rule
from gistill.runtime.search import Hypothesis, search
from gistill.settings import Settings
from gistill.text.closing import is_closed
from gistill.text.english import FUNCTION_WORDS
from gistill.text.sentences import split_sentences
from gistill.text.shortening import keeps_the_claim, shortenings
from gistill.text.subwords import PieceTokenizer, spell
from gistill.text.tokens import words_of
from gistill.text.vocabulary import END, LINE

_FEWEST_HEADLINE_WORDS, _MOST_HEADLINE_WORDS = 5, 28
_MOST_HEADLINES = 8
# Beside a headline's nearness to the drafts, from 0 to 1: for the first sentence that is read, and for each word.
_OPENING_BONUS, _WORD_COST = 0.2, 0.01
_BATCH_TOKENS = 2_400
_ROW_COST = 100
_PIECES_PER_WORD = 1.35  # in English prose
# A draft ends at the first good place past its minimum, so that has to be well under a limit.
_SHARE_OF_LIMIT = 0.7
# A minimum length above this share of the source would only be met by padding.
_SHARE_OF_SOURCE = 0.35
_FEWEST_REWRITTEN = 10  # words of a sentence


def _no_line_token(scores: np.ndarray, written: np.ndarray, documents: np.ndarray) -> None:
    scores[..., LINE] = -np.inf


@dataclass(frozen=True)
class _OneSentence:
    """A draft ends at its first full stop, unless its source has one inside, as in "U.S."."""

    stop: int
    applies: np.ndarray  # [all documents]

    def __call__(self, scores: np.ndarray, written: np.ndarray, documents: np.ndarray) -> None:
        ended = (written[..., -1:] == self.stop).any(2) & self.applies[documents, None]
        scores[ended] = -np.inf
        scores[ended, END] = 0  # The search puts back its real score.


def _grams(text: str) -> set[object]:
    words = words_of(text)
    return {*(word for word in words if word not in FUNCTION_WORDS), *pairwise(words)}


def _nearest_shortenings(text: str, drafts: Sequence[Draft], max_words: int | None) -> list[Draft]:
    """Left free, a small model turns a fear into a fact. A shortening of a source sentence cannot."""
    most, wanted = min(max_words or _MOST_HEADLINE_WORDS, _MOST_HEADLINE_WORDS), [_grams(d.text) for d in drafts]
    found = []
    for number, sentence in enumerate(text.splitlines() if wanted else ()):
        for line in dict.fromkeys(shortenings(sentence, min(_FEWEST_HEADLINE_WORDS, most), most)):
            grams = _grams(line)
            nearness = fmean(2 * len(grams & other) / max(1, len(grams) + len(other)) for other in wanted)
            found.append(Draft(line, nearness + _OPENING_BONUS * (not number) - _WORD_COST * len(line.split())))
    if most < _MOST_HEADLINE_WORDS and not found:  # The limit will cut it, and say so.
        return _nearest_shortenings(text, drafts, None)
    return sorted(found, key=lambda draft: -draft.score)[:_MOST_HEADLINES]


@dataclass(frozen=True)
class TunedWriter:
    settings: Settings
    base: Base
    engine: Engine
    headline_up_to: int | None = None
    network = scorer = None

    @cached_property
    def tokenizer(self) -> PieceTokenizer:
        return self.base.tokenizer(self.settings)

    @cached_property
    def traits(self) -> Traits:
        search = self.settings.search
        return Traits(
            max(1, self.tokenizer.window - len(self.tokenizer.pieces(self.tokenizer.prompt)) - 1),
            search.usual_words,
            plain=search.plain,
            pools_drafts=search.by_sentence,
            extractive=search.rewrite,
            salience_weight=search.salience_weight,
            headline_up_to=self.headline_up_to,
        )

    def reads(self, script: str) -> bool:
        return script == self.base.vocabulary.script

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(self.tokenizer.pieces(text)) for text in texts]

    def write(
        self, texts: Sequence[str], *, beam: int | None = None, max_words: int | None = None
    ) -> list[list[Draft]]:
        settings = self.settings
        beam = beam or settings.search.beam
        if settings.search.by_sentence:
            return self._by_sentence(texts, beam)
        shortest = settings.search.min_tokens
        if max_words:
            shortest = round(_SHARE_OF_LIMIT * min(_PIECES_PER_WORD * max_words, settings.model.target_tokens))
        drafts = self._drafts(texts, beam, shortest)
        if self.headline_up_to:
            return [_nearest_shortenings(text, own, max_words) for text, own in zip(texts, drafts, strict=True)]
        return drafts

    def _by_sentence(self, texts: Sequence[str], beam: int) -> list[list[Draft]]:
        """Draft n has the nth best version of each sentence. One that is short, or has no good version, stays."""
        longer = [line for text in texts for line in text.splitlines() if len(line.split()) >= _FEWEST_REWRITTEN]
        longer = list(dict.fromkeys(longer))
        versions = {
            line: [
                first
                for draft in drafts
                if is_closed(first := draft.text.partition("\n")[0]) and keeps_the_claim(line, first)
            ]
            for line, drafts in zip(longer, self._drafts(longer, beam, self.settings.model.target_tokens), strict=True)
        }

        def version(line: str, rank: int) -> str:
            return (versions.get(line) or [line])[: rank + 1][-1]

        return [
            [Draft("\n".join(version(line, rank) for line in text.splitlines()), -rank) for rank in range(beam)]
            for text in texts
        ]

    def _drafts(self, texts: Sequence[str], beam: int, shortest: int) -> list[list[Draft]]:
        sources = list(map(self.tokenizer.keys, texts))
        filled = [keys for keys in sources if keys]
        sizes = [len(keys) + _ROW_COST for keys in filled]
        work = partial(self._searched, beam, shortest)
        written = iter(in_batches(work, filled, sizes, _BATCH_TOKENS, self.engine.threads))
        return [next(written) if keys else [] for keys in sources]

    def _searched(self, beam: int, shortest: int, sources: list[list[str]]) -> list[list[Draft]]:
        settings, vocabulary = self.settings, self.base.vocabulary
        numbers = [Example.of(vocabulary, keys).source for keys in sources]
        inputs = Inputs.of(numbers, vocabulary, settings.model.copying)
        rules: list[Rule] = [_no_line_token]
        if settings.search.block_ngram:
            rules.append(NoRepeats(settings.search.block_ngram))
        if settings.search.by_sentence:
            rules.append(_OneSentence(vocabulary.index["."], np.array(["." not in keys[:-2] for keys in sources])))
        found = search(
            self.engine,
            self.engine.encode(inputs),
            beam=beam,
            min_tokens=[max(1, min(shortest, round(_SHARE_OF_SOURCE * len(keys)))) for keys in sources],
            max_tokens=settings.model.target_tokens,
            length_penalty=settings.search.length_penalty,
            rules=rules,
        )
        return [
            [self._spell(hypothesis, dict(zip(copies, keys, strict=False))) for hypothesis in hypotheses[: 2 * beam]]
            for hypotheses, keys, copies in zip(found, sources, inputs.copies.tolist(), strict=True)
        ]

    def _spell(self, hypothesis: Hypothesis, copied: dict[int, str]) -> Draft:
        words = self.base.vocabulary.words
        text = spell(words[token] if token < len(words) else copied[token] for token in hypothesis.tokens)
        return Draft("\n".join(split_sentences(text)), hypothesis.score, hypothesis.complete)
