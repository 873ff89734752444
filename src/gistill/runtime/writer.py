"""One of our networks as a `Writer`, on either engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from gistill.models.inputs import Example, Inputs, output_ids, own_words, padded
from gistill.runtime.batching import in_batches
from gistill.runtime.engine import Engine
from gistill.runtime.protocols import Draft, Scorer, Traits
from gistill.runtime.rendering import render, sentence_slices
from gistill.runtime.rules import Banned, NoRepeats, Rule
from gistill.runtime.scorer import NetworkScorer, as_known
from gistill.runtime.search import Hypothesis, log_probs_of, search
from gistill.settings import Settings
from gistill.text import chinese
from gistill.text.alignment import align
from gistill.text.english import FUNCTION_WORDS
from gistill.text.numbers import is_number
from gistill.text.placeholders import PLACEHOLDERS
from gistill.text.tokens import Tokens, is_cjk, is_word
from gistill.text.vocabulary import END, SPECIALS, Tokenizer, Vocabulary

# Source tokens times beams in one batch: few enough to stay in the CPU's cache, unless a large vocabulary
# needs more rows to be worth reading from memory at each step.
_BATCH_TOKENS = 24_000
_BATCH_TOKENS_PER_WORD = 1.3
_ROW_COST = 100
# A draft ends at the first good place past its minimum, so that has to be well under a limit.
_SHARE_OF_LIMIT = 0.7
# A minimum length above this share of the source would only be met by padding.
_SOURCE_TOKENS_PER_REQUIRED_TOKEN = 3


@dataclass(frozen=True)
class NetworkWriter:
    settings: Settings
    vocabulary: Vocabulary
    engine: Engine
    headline_up_to: int | None = None

    @cached_property
    def traits(self) -> Traits:
        search = self.settings.search
        return Traits(
            self.settings.model.source_tokens,
            search.usual_words,
            plain=search.plain,
            extractive=search.rewrite,
            salience_weight=search.salience_weight,
            headline_up_to=self.headline_up_to,
        )

    @property
    def network(self) -> "NetworkWriter":
        return self

    @property
    def scorer(self) -> Scorer | None:
        return NetworkScorer(self.vocabulary, self.engine, self.traits.window) if self.settings.model.salience else None

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.vocabulary.script, placeholders=not self.settings.model.copying)

    def reads(self, script: str) -> bool:
        return script == self.vocabulary.script

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(self.tokenizer.keys(text)) for text in texts]

    def inputs(self, sources: Sequence[Sequence[str]]) -> Inputs:
        numbers = [Example.of(self.vocabulary, as_known(keys, self.vocabulary)).source for keys in sources]
        return Inputs.of(numbers, self.vocabulary, self.settings.model.copying)

    def write(
        self, texts: Sequence[str], *, beam: int | None = None, max_words: int | None = None
    ) -> list[list[Draft]]:
        settings, window = self.settings, self.traits.window
        width = beam or settings.search.beam
        shortest, longest = settings.search.min_tokens, settings.model.target_tokens
        if max_words:
            shortest = round(_SHARE_OF_LIMIT * min(max_words, longest))

        def drafts(sources: list[Tokens]) -> list[list[Draft]]:
            inputs = self.inputs([source.keys for source in sources])
            found = search(
                self.engine,
                self.engine.encode(inputs),
                beam=width,
                min_tokens=[max(1, min(shortest, len(s) // _SOURCE_TOKENS_PER_REQUIRED_TOKEN)) for s in sources],
                max_tokens=longest,
                length_penalty=settings.search.length_penalty,
                rules=self._rules(inputs),
                keep_attention=self.tokenizer.placeholders,
            )
            return [
                [self._spell(hypothesis, source, copies) for hypothesis in hypotheses[: 2 * width]]
                for hypotheses, source, copies in zip(found, sources, inputs.copies.tolist(), strict=True)
            ]

        sources = [
            Tokens(read.text, as_known(read.keys[:window], self.vocabulary), read.spans[:window])
            for read in map(self.tokenizer, texts)
        ]
        budget = max(_BATCH_TOKENS, round(_BATCH_TOKENS_PER_WORD * self.vocabulary.generated)) // width
        return in_batches(drafts, sources, [len(source) + _ROW_COST for source in sources], budget, self.engine.threads)

    def rate(self, texts: Sequence[str], summaries: Sequence[Sequence[str]]) -> list[list[float]]:
        """For each text's summaries, the mean log-probability of writing their tokens and then ending."""
        vocabulary, model = self.vocabulary, self.settings.model

        def keys(text: str) -> list[str]:
            return as_known(self.tokenizer.keys(text), vocabulary)

        def example(text: str, lines: Sequence[str]) -> tuple[np.ndarray, list[np.ndarray]]:
            targets = [keys(line)[: model.target_tokens] for line in lines]
            source, words = Example.of(vocabulary, keys(text)[: model.source_tokens], [*chain(*targets)])
            ids = output_ids(words, own_words(source, vocabulary, model.copying), vocabulary)
            return source, [np.append(row, END) for row in np.split(ids, np.cumsum(list(map(len, targets)))[:-1])]

        def rated(batch: list[tuple[np.ndarray, list[np.ndarray]]]) -> list[list[float]]:
            longest = max(len(row) for _, rows in batch for row in rows)
            targets = np.zeros((len(batch), max(len(rows) for _, rows in batch), longest), np.int64)
            for table, (_, rows) in zip(targets, batch, strict=True):
                table[: len(rows), : max(map(len, rows))] = padded(rows)
            encoding = self.engine.encode(Inputs.of([source for source, _ in batch], vocabulary, model.copying))
            found = log_probs_of(self.engine, encoding, targets)
            return [
                [float(table[at].sum()) / len(row) for at, row in enumerate(rows)]
                for table, (_, rows) in zip(found, batch, strict=True)
            ]

        examples = list(map(example, texts, summaries))
        sizes = [(len(source) + _ROW_COST) * len(rows) for source, rows in examples]
        return in_batches(rated, examples, sizes, _BATCH_TOKENS, self.engine.threads)

    @cached_property
    def _needs_source(self) -> np.ndarray:
        """The words that may be generated only where the source has them too: names, numbers and placeholders."""
        vocabulary = self.vocabulary

        def is_fact(word: str) -> bool:
            is_latin_in_chinese = vocabulary.script == "Chinese" and is_word(word) and not is_cjk(word)
            is_name = word in vocabulary.spellings and word not in FUNCTION_WORDS
            return word in PLACEHOLDERS or is_name or is_latin_in_chinese or is_number(word)

        return np.array([word not in SPECIALS and is_fact(word) for word in vocabulary.words[: vocabulary.generated]])

    def _rules(self, inputs: Inputs) -> list[Rule]:
        rows, own = inputs.own_words.shape
        banned = np.tile(np.append(self._needs_source, np.zeros(own, bool)), (rows, 1))
        np.put_along_axis(banned, inputs.copies, False, axis=1)
        block = self.settings.search.block_ngram
        return [Banned(banned), NoRepeats(block)] if block else [Banned(banned)]

    def _spell(self, hypothesis: Hypothesis, source: Tokens, copies: list[int]) -> Draft:
        vocabulary = self.vocabulary
        keys = [
            vocabulary.words[token] if token < vocabulary.generated else source.keys[copies.index(token)]
            for token in hypothesis.tokens
        ]
        positions = align(keys, source.keys)
        if not PLACEHOLDERS.isdisjoint(keys):
            positions = _restored(keys, positions, source, hypothesis.attention)
        lines = sentence_slices(keys, positions, source, vocabulary)
        text = "\n".join(render(keys[line], positions[line], source, vocabulary) for line in lines)
        if vocabulary.script == "Chinese":
            text = chinese.written_like(text, source.text)
        return Draft(text, hypothesis.score, hypothesis.complete)


def _restored(
    keys: list[str], positions: list[int | None], source: Tokens, attention: np.ndarray | None
) -> list[int | None]:
    """Give each placeholder the source's most attended value of its kind or, without attention, the next."""
    positions, used = list(positions), set()
    for step, key in enumerate(keys):
        if key in PLACEHOLDERS:
            values = [at for at, other in enumerate(source.keys) if other == key]
            values = [at for at in values if at not in used] or values
            positions[step] = values[0 if attention is None else attention[step, values].argmax()]
            used.add(positions[step])
    return positions
