"""A fine-tuned base as a `Writer`, on either engine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from gistill.runtime.sampling import agreements, draws
from gistill.runtime.search import Hypothesis, search
from gistill.settings import Settings
from gistill.text.english import FUNCTION_WORDS
from gistill.text.references_back import points_out
from gistill.text.rewording import rewordings, shortened_like
from gistill.text.sentences import split_sentences
from gistill.text.shortening import FULL_HEADLINE_WORDS, HEADLINE_WORDS, shortenings
from gistill.text.subwords import PieceTokenizer, spell
from gistill.text.tokens import words_of
from gistill.text.vocabulary import END, LINE

_FEWEST_HEADLINE_WORDS = 5
_BEST_HEADLINE_WORDS = 22  # A shorter one has mostly lost what made it news.
_LONG_HEADLINE_WORDS = 36
_MOST_HEADLINES = 8
_FULL_STOP = re.compile(r"(?<!\.\w)(?<!\.)\.$")  # not that of "U.S."
# Beside a headline's nearness to the drafts, from 0 to 1: for the first sentence that is read, for each word
# too many or too few, and for pointing at what it leaves out.
_OPENING_BONUS, _WORD_COST, _POINTER_COST = 0.1, 0.025, 0.3
_BATCH_TOKENS = 2_400
_ROW_COST = 100
_PIECES_PER_WORD = 1.35  # in English prose
# A draft ends at the first good place past its minimum, so that has to be well under a limit.
_SHARE_OF_LIMIT = 0.7
# A minimum length above this share of the source would only be met by padding.
_SHARE_OF_SOURCE = 0.35
_AGREEMENT = 10.0  # what full agreement with the other drafts is worth, in nats per token
_MANY_DRAWS = 32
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


def _by_agreement(drafts: Sequence[Draft]) -> list[Draft]:
    shares = agreements([draft.text for draft in drafts])
    rated = (
        replace(draft, score=draft.score + _AGREEMENT * share) for draft, share in zip(drafts, shares, strict=True)
    )
    return sorted(rated, key=lambda draft: -draft.score)


def _grams(text: str) -> set[object]:
    words = words_of(text)
    return {*(word for word in words if word not in FUNCTION_WORDS), *pairwise(words)}


def _nearest_shortenings(text: str, drafts: Sequence[Draft], max_words: int | None) -> list[Draft]:
    """Left free, a small model turns a fear into a fact. A shortening of a source sentence cannot."""
    sentences, wanted = text.splitlines(), [_grams(draft.text) for draft in drafts] or [set()]

    def rated(line: str, is_first: bool) -> Draft:
        grams, misfit = _grams(line), abs(len(line.split()) - _BEST_HEADLINE_WORDS)
        nearness = fmean(2 * len(grams & other) / max(1, len(grams) + len(other)) for other in wanted)
        return Draft(
            line, nearness + _OPENING_BONUS * is_first - _WORD_COST * misfit - _POINTER_COST * points_out(line)
        )

    # What is longer than a limit will be cut, and say so.
    limit = min(max_words or HEADLINE_WORDS, HEADLINE_WORDS)
    unlimited = ((FULL_HEADLINE_WORDS, HEADLINE_WORDS), (FULL_HEADLINE_WORDS, _LONG_HEADLINE_WORDS))
    limited = ((min(_FEWEST_HEADLINE_WORDS, most), most) for most in (limit, HEADLINE_WORDS, 2 * HEADLINE_WORDS))
    for fewest, most in (*(() if max_words else unlimited), *limited):
        if found := [
            rated(line, not number)
            for number, sentence in enumerate(sentences)
            for line in dict.fromkeys(shortenings(sentence, min(fewest, len(sentence.split()) // 2), most))
        ]:
            return sorted(found, key=lambda draft: -draft.score)[:_MOST_HEADLINES]
    return [Draft(_FULL_STOP.sub("", sentence), 0.0) for sentence in sentences[:1]]


def _versions(sentence: str, drafts: Sequence[Draft]) -> list[str]:
    """The writer's, as far as they keep the claim, and then the sentence, each as the rules reword it."""
    own = [shortened_like(sentence, draft.text.partition("\n")[0]) for draft in drafts]
    return list(dict.fromkeys(line for each in (*own, sentence) for line in rewordings(each)))


@dataclass(frozen=True)
class TunedWriter:
    settings: Settings
    base: Base
    engine: Engine
    headline_up_to: int | None = None
    # Unless it is given a beam, it draws so many drafts, and prefers those that agree with the rest.
    draw_count: int = 0
    network = scorer = None

    @cached_property
    def varied(self) -> "TunedWriter":
        search = self.settings.search
        return self if search.by_sentence else replace(self, draw_count=search.draws)

    @cached_property
    def profuse(self) -> "TunedWriter":
        count = self.settings.search.draws
        return replace(self, draw_count=count and max(count, _MANY_DRAWS))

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
        if not self.draw_count:
            beam = beam or settings.search.beam
        if beam and settings.search.by_sentence:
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
        drafted = dict(zip(longer, self._drafts(longer, beam, self.settings.model.target_tokens), strict=True))
        versions = ([_versions(line, drafted.get(line, ())) for line in text.splitlines()] for text in texts)
        return [
            [
                Draft("\n".join(each[: rank + 1][-1] for each in own), -rank)
                for rank in range(max(map(len, own), default=0))
            ]
            for own in versions
        ]

    def _drafts(self, texts: Sequence[str], beam: int | None, shortest: int) -> list[list[Draft]]:
        """Without a beam, they are drawn."""
        casts, sources = [], []
        for text in texts:
            casts.append(self.tokenizer.cast(text))
            sources.append(self.tokenizer.keys(text))
        filled = [keys for keys in sources if keys]
        sizes = [len(keys) + _ROW_COST for keys in filled]
        work = partial(self._searched, beam, shortest)
        written = iter(in_batches(work, filled, sizes, _BATCH_TOKENS, self.engine.threads))
        return [
            [replace(draft, text=cast.labelled(draft.text)) for draft in next(written)] if keys else []
            for cast, keys in zip(casts, sources, strict=True)
        ]

    def _searched(self, beam: int | None, shortest: int, sources: list[list[str]]) -> list[list[Draft]]:
        settings, vocabulary = self.settings, self.base.vocabulary
        numbers = [Example.of(vocabulary, keys).source for keys in sources]
        inputs = Inputs.of(numbers, vocabulary, settings.model.copying)
        rules: list[Rule] = [_no_line_token]
        if settings.search.block_ngram:
            rules.append(NoRepeats(settings.search.block_ngram))
        if settings.search.by_sentence:
            rules.append(_OneSentence(vocabulary.index["."], np.array(["." not in keys[:-2] for keys in sources])))
        encoding, most = self.engine.encode(inputs), settings.model.target_tokens
        fewest = [max(1, min(shortest, round(_SHARE_OF_SOURCE * len(keys)))) for keys in sources]
        if beam:
            penalty = settings.search.length_penalty
            found = search(
                self.engine,
                encoding,
                beam=beam,
                min_tokens=fewest,
                max_tokens=most,
                length_penalty=penalty,
                rules=rules,
            )
            found = [hypotheses[: 2 * beam] for hypotheses in found]
        else:
            found = draws(self.engine, encoding, self.draw_count, fewest, most, rules)
        drafts = [
            [self._spell(hypothesis, dict(zip(copies, keys, strict=False))) for hypothesis in hypotheses]
            for hypotheses, keys, copies in zip(found, sources, inputs.copies.tolist(), strict=True)
        ]
        return drafts if beam else list(map(_by_agreement, drafts))

    def _spell(self, hypothesis: Hypothesis, copied: dict[int, str]) -> Draft:
        words = self.base.vocabulary.words
        text = spell(words[token] if token < len(words) else copied[token] for token in hypothesis.tokens)
        return Draft("\n".join(split_sentences(text)), hypothesis.score, hypothesis.complete)
