"""How a pretrained model wants to be fed and decoded, kept as plain data beside its weights."""

from dataclasses import dataclass
from typing import Any

RECIPE_FILE = "recipe.json"
TOKENIZER_FILE = "tokenizer.json"
LINE_BREAK = "<n>"  # Pegasus puts this token between sentences

# For a model that states none. The defaults of transformers, greedy and 20 tokens, write no summary.
DEFAULT_BEAM = 4
DEFAULT_MAX_TOKENS = 128
DEFAULT_T5_POSITIONS = 512


@dataclass(frozen=True)
class Recipe:
    prefix: str  # text put before the source
    opening: list[str]  # markers before and after the source's tokens
    closing: list[str]
    positions: int  # the longest input, prefix and markers included
    forced_start: list[str]
    markers: list[str]  # tokens that are not text
    banned: list[list[str]]  # token sequences that are never written
    beam: int
    min_tokens: int  # lengths count the tokens written before the end marker
    max_tokens: int
    length_penalty: float
    repetition_penalty: float
    no_repeat_ngram_size: int


def read_recipe(config: dict[str, Any], generation: dict[str, Any], tokenizer: Any) -> Recipe:
    """Merge config.json, its settings for summarization and generation_config.json; the later wins.

    A fine-tuned model inherits the task's settings from its base, and its trainer writes generation_config.json.
    """
    task = (config.get("task_specific_params") or {}).get("summarization", {})
    stated = {k: v for layer in (config, task, generation) for k, v in layer.items() if v is not None}
    spell = tokenizer.convert_ids_to_tokens

    if stated.get("force_bos_token_to_be_generated"):  # how older BART checkpoints say it
        stated.setdefault("forced_bos_token_id", tokenizer.bos_token_id)
    forced_start = spell([stated["forced_bos_token_id"]]) if "forced_bos_token_id" in stated else []

    added = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
    markers = sorted({*tokenizer.all_special_tokens, *added} - {LINE_BREAK})
    # A BART whose start marker is not forced writes it by itself.
    needed = {tokenizer.eos_token} if forced_start else {tokenizer.eos_token, tokenizer.bos_token}
    banned = [
        [marker]
        for marker in markers
        if marker not in needed and tokenizer.convert_tokens_to_ids(marker) < config["vocab_size"]
    ]
    banned += [spell(ids) for ids in stated.get("bad_words_ids", [])]
    banned += [spell([token]) for token in stated.get("suppress_tokens", [])]

    # The lengths of transformers count the decoder's start token, and the maximum a forced end marker.
    min_tokens = stated.get("min_new_tokens", stated.get("min_length", 1) - 1)
    max_tokens = stated.get("max_new_tokens", stated.get("max_length", DEFAULT_MAX_TOKENS + 1) - 1)
    max_tokens -= "forced_eos_token_id" in stated

    frame = spell(tokenizer("").input_ids)
    positions = stated.get("max_position_embeddings", stated.get("n_positions", DEFAULT_T5_POSITIONS))
    return Recipe(
        prefix=stated.get("prefix", "summarize: " if config["model_type"] == "t5" else ""),
        opening=frame[:-1],
        closing=frame[-1:],
        positions=positions,
        forced_start=forced_start,
        markers=markers,
        banned=banned,
        beam=stated.get("num_beams", DEFAULT_BEAM),
        min_tokens=max(min_tokens, 0),
        max_tokens=max_tokens,
        length_penalty=stated.get("length_penalty", 1.0),
        repetition_penalty=stated.get("repetition_penalty", 1.0),
        no_repeat_ngram_size=stated.get("no_repeat_ngram_size", 0),
    )
