"""Drafts from one of our own models."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import torch
from torch import Tensor

from gistill.models.batch import Example, collate
from gistill.models.folder import Model
from gistill.models.network import Memory
from gistill.search import Banned, Draft, NoRepeats, Rule, search
from gistill.summarizing.alignment import align
from gistill.summarizing.batching import Result, in_batches
from gistill.summarizing.rendering import render, sentence_slices
from gistill.summarizing.trust import is_number
from gistill.text.english import FUNCTION_WORDS
from gistill.text.placeholders import PLACEHOLDERS
from gistill.text.tokens import Tokens, is_cjk, is_word
from gistill.text.vocabulary import SPECIALS

Tokenized = TypeVar("Tokenized", bound=Sized)

# Source tokens times beams in one batch: few enough to stay in the CPU's cache, unless a large vocabulary
# needs more rows to be worth reading from memory at each step.
BATCH_TOKENS = 24_000
_BATCH_TOKENS_PER_WORD = 1.3
_ROW_COST = 100
# A draft ends at the first good place past its minimum, so that has to be well under a limit.
_SHARE_OF_LIMIT = 0.7
# A minimum length above this share of the source would only be met by padding.
_SOURCE_TOKENS_PER_REQUIRED_TOKEN = 3


@dataclass(frozen=True)
class Written:
    text: str
    score: float  # the writer's own opinion; higher is better
    complete: bool = True  # False if a length limit stopped it


class OwnWriter:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.window = model.settings.model.source_tokens
        self.usual_words = model.settings.search.usual_words

    def reads(self, script: str) -> bool:
        return script == self.model.vocabulary.script

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(self.model.tokenizer.keys(text)) for text in texts]

    def encode(self, sources: Sequence[Sequence[str]]) -> Memory:
        model = self.model
        batch = collate(
            [Example.of(model.vocabulary, keys) for keys in sources], model.vocabulary, model.settings.model
        )
        return model.network.encode(batch.to(model.network.device))

    def tokens(self, text: str) -> Tokens:
        tokens = self.model.tokenizer(text)
        return Tokens(text, tokens.keys[: self.window], tokens.spans[: self.window])

    @cached_property
    def _needs_source(self) -> Tensor:
        """The words that may be generated only where the source has them too: names, numbers and placeholders."""
        vocabulary = self.model.vocabulary

        def is_fact(word: str) -> bool:
            is_latin_in_chinese = vocabulary.script == "Chinese" and is_word(word) and not is_cjk(word)
            is_name = word in vocabulary.spellings and word not in FUNCTION_WORDS
            return word in PLACEHOLDERS or is_name or is_latin_in_chinese or is_number(word)

        facts = [word not in SPECIALS and is_fact(word) for word in vocabulary.words[: vocabulary.generated]]
        return torch.tensor(facts, device=self.model.network.device)

    def _rules(self, memory: Memory) -> list[Rule]:
        rows, own = memory.own_words.shape
        banned = torch.nn.functional.pad(self._needs_source, (0, own)).repeat(rows, 1).scatter_(1, memory.copies, False)
        settings = self.model.settings.search
        rules: list[Rule] = [Banned(banned)]
        if settings.block_ngram:
            rules.append(NoRepeats(settings.block_ngram))
        return rules

    @torch.no_grad()
    def write(
        self, texts: Sequence[str], *, beam: int | None = None, max_words: int | None = None
    ) -> list[list[Written]]:
        """Each text's drafts, best first. A draft aims at `max_words` but may run past it."""
        settings = self.model.settings
        width = beam or settings.search.beam
        shortest, longest = settings.search.min_tokens, settings.model.target_tokens
        if max_words:
            shortest = round(_SHARE_OF_LIMIT * min(max_words, longest))

        def drafts(sources: list[Tokens]) -> list[list[Written]]:
            memory = self.encode([source.keys for source in sources])
            least = [max(1, min(shortest, len(source) // _SOURCE_TOKENS_PER_REQUIRED_TOKEN)) for source in sources]
            found = search(
                self.model.network,
                memory,
                beam=width,
                min_tokens=least,
                max_tokens=longest,
                length_penalty=settings.search.length_penalty,
                rules=self._rules(memory),
            )
            return [self._spell(found[row][: 2 * width], source, memory, row) for row, source in enumerate(sources)]

        return self.in_batches(list(map(self.tokens, texts)), width, drafts)

    def in_batches(
        self, sources: Sequence[Tokenized], beam: int, work: Callable[[list[Tokenized]], list[Result]]
    ) -> list[Result]:
        """Apply `work` to batches of the size at which this model searches fastest."""
        budget = max(BATCH_TOKENS, round(_BATCH_TOKENS_PER_WORD * self.model.vocabulary.generated))
        return in_batches(sources, lambda source: len(source) + _ROW_COST, budget // beam, work)

    def _spell(self, drafts: list[Draft], source: Tokens, memory: Memory, row: int) -> list[Written]:
        vocabulary = self.model.vocabulary
        own = dict(zip(memory.copies[row].tolist(), source.keys, strict=False))
        written = []
        for draft in drafts:
            keys = [vocabulary.words[token] if token < vocabulary.generated else own[token] for token in draft.tokens]
            positions = align(keys, source.keys)
            if not PLACEHOLDERS.isdisjoint(keys):
                self._restore(draft, keys, positions, source, memory, row)
            lines = sentence_slices(keys, positions, source, vocabulary)
            text = "\n".join(render(keys[line], positions[line], source, vocabulary) for line in lines)
            written.append(Written(text, draft.score, draft.complete))
        return written

    def _restore(
        self, draft: Draft, keys: list[str], positions: list[int | None], source: Tokens, memory: Memory, row: int
    ) -> None:
        """Give each placeholder the source's most attended value of its kind or, without attention, the next."""
        device = self.model.network.device
        forced = self.model.network.teacher_force(
            memory.select(torch.tensor([row], device=device)), torch.tensor([draft.tokens], device=device)
        )
        attention = None if forced.decoded.attention is None else forced.decoded.attention[0].tolist()
        used: set[int] = set()
        for step, key in enumerate(keys):
            if key in PLACEHOLDERS:
                values = [at for at, other in enumerate(source.keys) if other == key]
                values = [at for at in values if at not in used] or values
                positions[step] = chosen = max(values, key=attention[step].__getitem__) if attention else values[0]
                used.add(chosen)
