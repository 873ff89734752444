"""A fine-tuned base as a `Writer`, on either engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gistill.models.inputs import Example, Inputs
from gistill.runtime.base import Base
from gistill.runtime.batching import in_batches
from gistill.runtime.engine import Engine
from gistill.runtime.protocols import Draft, Traits
from gistill.runtime.rules import NoRepeats, Rule
from gistill.runtime.search import Hypothesis, search
from gistill.settings import Settings
from gistill.text.sentences import split_sentences
from gistill.text.subwords import PieceTokenizer, spell
from gistill.text.vocabulary import LINE

_BATCH_TOKENS = 2_400
_ROW_COST = 100
_PIECES_PER_WORD = 1.35  # in English prose
# A draft ends at the first good place past its minimum, so that has to be well under a limit.
_SHARE_OF_LIMIT = 0.7
# A minimum length above this share of the source would only be met by padding.
_SOURCE_TOKENS_PER_REQUIRED_TOKEN = 3


def _no_line_token(scores: np.ndarray, written: np.ndarray, documents: np.ndarray) -> None:
    scores[..., LINE] = -np.inf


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
        settings, vocabulary = self.settings, self.base.vocabulary
        width = beam or settings.search.beam
        shortest, longest = settings.search.min_tokens, settings.model.target_tokens
        if max_words:
            shortest = round(_SHARE_OF_LIMIT * min(_PIECES_PER_WORD * max_words, longest))
        rules: list[Rule] = [_no_line_token]
        if settings.search.block_ngram:
            rules.append(NoRepeats(settings.search.block_ngram))

        def drafts(sources: list[list[str]]) -> list[list[Draft]]:
            numbers = [Example.of(vocabulary, keys).source for keys in sources]
            inputs = Inputs.of(numbers, vocabulary, settings.model.copying)
            found = search(
                self.engine,
                self.engine.encode(inputs),
                beam=width,
                min_tokens=[max(1, min(shortest, len(s) // _SOURCE_TOKENS_PER_REQUIRED_TOKEN)) for s in sources],
                max_tokens=longest,
                length_penalty=settings.search.length_penalty,
                rules=rules,
            )
            return [
                [
                    self._spell(hypothesis, dict(zip(copies, source, strict=False)))
                    for hypothesis in hypotheses[: 2 * width]
                ]
                for hypotheses, source, copies in zip(found, sources, inputs.copies.tolist(), strict=True)
            ]

        sources = list(map(self.tokenizer.keys, texts))
        filled = [keys for keys in sources if keys]
        sizes = [len(keys) + _ROW_COST for keys in filled]
        written = iter(in_batches(drafts, filled, sizes, _BATCH_TOKENS, self.engine.threads))
        return [next(written) if keys else [] for keys in sources]

    def _spell(self, hypothesis: Hypothesis, copied: dict[int, str]) -> Draft:
        words = self.base.vocabulary.words
        text = spell(words[token] if token < len(words) else copied[token] for token in hypothesis.tokens)
        return Draft("\n".join(split_sentences(text)), hypothesis.score, hypothesis.complete)
