"""Drafts from a converted model, with tokenizers and CTranslate2 alone."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Self

from gistill.errors import GistillError, require
from gistill.runtime.hub.recipe import LINE_BREAK, RECIPE_FILE, TOKENIZER_FILE, Recipe
from gistill.runtime.hub.store import converted_folder
from gistill.runtime.hub.translators import Translators
from gistill.runtime.protocols import Draft, Traits
from gistill.text.closing import is_closed
from gistill.text.scripts import script_of
from gistill.text.sentences import split_sentences

TEXTS_PER_WORKER = 4
TOKENS_PER_WORD = 1.35  # in English prose
# Models stop at the first full stop past their minimum, so a draft lands between these shares of its goal.
SHORTEST_SHARE, LONGEST_SHARE = 0.75, 1.5
FEWEST_MAX_TOKENS = 16
FEWEST_PIECES = 500
# A minimum above this share of the source would make the model invent or repeat.
SOURCE_TOKENS_PER_REQUIRED_TOKEN = 3
DETACHED_MARK = re.compile(r" (?=[.,!?](?: |$))")


class HubWriter:
    """A pretrained BART, T5 or Pegasus summarizer."""

    network = None

    def __init__(self, translators: Translators, tokenizer: Any, recipe: Recipe, is_varied: bool = False) -> None:
        self._is_varied = is_varied
        self._translators = translators
        self._tokenizer = tokenizer
        self._recipe = recipe
        self._markers = frozenset(recipe.markers)
        # A space that ends the prefix belongs to the text's first token.
        self._prefix_tokens = len(tokenizer.encode(recipe.prefix.rstrip()))
        # T5 and Pegasus, the models with such a tokenizer, learned from summaries that end " ."
        self._detaches_marks = type(tokenizer.model).__name__ == "Unigram"

    @classmethod
    def load(cls, name: str, device: str = "cpu", threads: int = 1) -> Self:
        """Load `bart`, a hub name with an optional `@revision`, or a transformers folder."""
        tokenizers = require("tokenizers", "hub", "A hub model")
        require("ctranslate2", "hub", "A hub model")
        folder = converted_folder(name)
        translators = Translators(name, folder, device, threads)
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        return cls(translators, tokenizer, Recipe(**json.loads((folder / RECIPE_FILE).read_bytes())))

    @cached_property
    def traits(self) -> Traits:
        recipe, workers = self._recipe, self._translators.most_workers
        return Traits(
            window=recipe.positions - len(recipe.opening) - len(recipe.closing) - self._prefix_tokens,
            # Its summaries end nearer its minimum than its maximum.
            usual_words=round((2 * recipe.min_tokens + recipe.max_tokens) / 3 / TOKENS_PER_WORD),
            # It takes seconds a text, so only enough wait to keep its workers busy.
            texts_at_once=TEXTS_PER_WORKER * workers if workers > 1 else 1,
            pools_drafts=True,
        )

    @cached_property
    def varied(self) -> "HubWriter":
        """Each of its drafts opens with another token and goes on greedily."""
        return HubWriter(self._translators, self._tokenizer, self._recipe, is_varied=True)

    def reads(self, script: str) -> bool:
        """Whether the model has a real vocabulary for a script, not just its bytes."""
        return script == "Latin" or self._pieces_by_script[script] >= FEWEST_PIECES

    @cached_property
    def _pieces_by_script(self) -> Counter[str | None]:
        pieces = self._tokenizer.decode_batch([[number] for number in range(self._tokenizer.get_vocab_size())])
        return Counter(map(script_of, pieces))

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(tokens) - self._prefix_tokens for tokens in self._tokenize(texts)]

    def write(
        self, texts: Sequence[str], *, beam: int | None = None, max_words: int | None = None
    ) -> list[list[Draft]]:
        if (beam is not None and beam < 1) or (max_words is not None and max_words < 1):
            raise GistillError("beam and max_words must be at least 1.")
        # Each varied draft attends to its own copy of the source, so one fewer takes the time of the beam search.
        usual = max(self._recipe.beam - 1, 1) if self._is_varied else self._recipe.beam
        # No batches: int8 rounding magnifies the last-digit effects of padding until they change the words.
        draft = partial(self._draft, beam=beam or usual, max_words=max_words)
        return [
            [Draft("\n".join(split_sentences(text)), -rank, is_closed(text)) for rank, text in enumerate(found)]
            for found in self._translators.map(draft, self._tokenize(texts))
        ]

    def _draft(self, translator: Any, tokens: list[str], beam: int, max_words: int | None) -> list[str]:
        recipe = self._recipe
        tokens = tokens[: self._prefix_tokens + self.traits.window]
        source_tokens = len(tokens) - self._prefix_tokens
        if source_tokens == 0:
            return []
        shortest, longest = self._lengths(source_tokens, max_words)
        [result] = translator.translate_batch(
            [recipe.opening + tokens + recipe.closing],
            target_prefix=[recipe.forced_start] if recipe.forced_start else None,
            beam_size=1 if self._is_varied else beam,
            return_alternatives=self._is_varied,
            num_hypotheses=beam,
            length_penalty=recipe.length_penalty,
            repetition_penalty=recipe.repetition_penalty,
            no_repeat_ngram_size=recipe.no_repeat_ngram_size,
            suppress_sequences=recipe.banned,
            min_decoding_length=shortest,
            max_decoding_length=longest,
            max_input_length=0,
        )
        return [draft for hypothesis in result.hypotheses if (draft := self._spell(hypothesis))]

    def _lengths(self, source_tokens: int, max_words: int | None) -> tuple[int, int]:
        shortest, longest = self._recipe.min_tokens, self._recipe.max_tokens
        if max_words is not None:
            goal = max_words * TOKENS_PER_WORD
            shortest = round(goal * SHORTEST_SHARE)
            longest = max(round(goal * LONGEST_SHARE), FEWEST_MAX_TOKENS)
        longest = min(longest, self._recipe.positions - 1)  # the decoder has no more positions
        return min(shortest, longest, source_tokens // SOURCE_TOKENS_PER_REQUIRED_TOKEN), longest

    def _tokenize(self, texts: Sequence[str]) -> list[list[str]]:
        """The tokens of the prefix and each text."""
        # Replacing errors removes lone surrogates, which the tokenizer refuses.
        tidy = (" ".join(text.split()).encode(errors="replace").decode() for text in texts)
        prompts = [(self._recipe.prefix + text).rstrip() for text in tidy]
        return [encoding.tokens for encoding in self._tokenizer.encode_batch(prompts)]

    def _spell(self, tokens: list[str]) -> str:
        pieces = [" " if token == LINE_BREAK else token for token in tokens if token not in self._markers]
        text = " ".join(self._tokenizer.decoder.decode(pieces).split())
        return DETACHED_MARK.sub("", text) if self._detaches_marks else text
