"""Each architecture in two sizes: `paper` as published, `small` as our best recipe for a laptop."""

from typing import Any

Layer = dict[str, dict[str, Any]]

_PGN: Layer = {"model": {"gist": "off", "salience": False}, "loss": {"consistency": 0.0, "rl": 0.0}}
_GIGN: Layer = {"loss": {"consistency": 0.1, "rl": 0.9}}
_SMALL: Layer = {
    "model": {
        "vocabulary": 24_000,
        "generated_words": 4_000,
        "embedding": 128,
        "encoder_hidden": 128,
        "decoder_hidden": 256,
        "layers": 1,
        "attention": 64,
        "gist_size": 128,
        "blocks": 1,
        "heads": 4,
        "head_size": 32,
        "feed_forward": 256,
        "tied": True,
        "cues": True,
        "dropout": 0.15,
        "word_dropout": 0.05,
        "source_tokens": 800,
    },
    "training": {
        "batch_size": 16,
        "learning_rate": 3e-3,
        "schedule": "decay",
        "weight_decay": 0.05,
        "average": 0.05,
        "patience": 3,
    },
    "search": {"beam": 4, "block_ngram": 3, "plain": False},
}
_SMALL_COPYING: Layer = {"model": {"copying": True, "trail": True, "salience": True}}
# The self-critical phase is off: it costs time and gains no ROUGE (docs/papers.md).
_SMALL_GIGN: Layer = {
    "model": {"dropout": 0.2},
    "loss": {"contrast_group": 8, "coverage": 0.5, "rl": 0.0, "rl_from": 0.94},
    "training": {"batch_size": 32, "muon": True, "learning_rate": 8e-3, "weight_decay": 0.2},
}

_MLS: Layer = {
    "model": {
        "encoder": "multi-level",
        "decoder": "joint",
        "vocabulary": 4_000,
        "embedding": 300,
        "encoder_hidden": 400,
        "decoder_hidden": 400,
        "layers": 4,
        "attention": 800,
        "copying": False,
        "coverage": False,
        "gist": "off",
        "dropout": 0.1,
        "source_tokens": 200,
        "target_tokens": 40,
    },
    "loss": {"smoothing": 0.1},
    "training": {"batch_size": 64, "learning_rate": 5e-4, "schedule": "plateau", "frozen_until": 0.1},
    "search": {"beam": 10, "block_ngram": 0},
}
_SMALL_MLS: Layer = {"model": {"source_tokens": 400, "target_tokens": 100}, "training": {"learning_rate": 2e-3}}
_SEQ2SEQ: Layer = {"model": {"encoder": "gru", "decoder": "plain"}}
_ATTENTION: Layer = {"model": {"encoder": "gru", "decoder": "attention"}}
_TRANSFORMER: Layer = {"model": {"encoder": "transformer", "decoder": "transformer"}}
# The paper gives no size for its Transformer, so this is the base model of Vaswani et al.
_TRANSFORMER_BASE: Layer = {
    "model": {
        "encoder_hidden": 256,
        "decoder_hidden": 512,
        "blocks": 6,
        "heads": 8,
        "head_size": 64,
        "feed_forward": 2048,
    }
}
_SMALL_TRANSFORMER: Layer = {
    "model": {"encoder_hidden": 64, "decoder_hidden": 128, "blocks": 2, "relative": 8, "dropout": 0.1},
    "training": {"warmup": 0.1},
}

_ON_A_BASE: Layer = {
    "base": {"names_speakers": True},
    "model": {"attention": 32, "gist_size": 64, "trail": True, "source_tokens": 512, "target_tokens": 128},
    "loss": {"coverage": 0.1, "coverage_from": 0.3, "consistency": 0.02, "contrast_group": 8},
    "training": {"batch_size": 8, "learning_rate": 4e-3, "clip": 1.0, "validation_pairs": 200, "patience": 3},
    "search": {"beam": 4, "draws": 12, "block_ngram": 8, "plain": False},
}
_NO_POINTER: Layer = {"model": {"copying": False, "coverage": False, "trail": False}}

# What is put on a pretrained base: all of GIGN, its pointer and coverage, or nothing.
BASE_PRESETS: dict[str, list[Layer]] = {
    "gign": [_ON_A_BASE],
    "pgn": [_ON_A_BASE, _PGN],
    "transformer": [_ON_A_BASE, _PGN, _NO_POINTER],
}

# Later layers override earlier ones.
PRESETS: dict[str, dict[str, list[Layer]]] = {
    "gign": {"paper": [_GIGN], "small": [_GIGN, _SMALL, _SMALL_COPYING, _SMALL_GIGN]},
    "pgn": {"paper": [_PGN], "small": [_SMALL, _SMALL_COPYING, _SMALL_GIGN, _PGN]},
    "mls": {"paper": [_MLS], "small": [_MLS, _SMALL, _SMALL_MLS, _SMALL_COPYING]},
    "seq2seq": {"paper": [_MLS, _SEQ2SEQ], "small": [_MLS, _SMALL, _SMALL_MLS, _SEQ2SEQ]},
    "seq2seq-attention": {"paper": [_MLS, _ATTENTION], "small": [_MLS, _SMALL, _SMALL_MLS, _ATTENTION]},
    "transformer": {
        "paper": [_MLS, _TRANSFORMER, _TRANSFORMER_BASE],
        "small": [_MLS, _SMALL, _SMALL_MLS, _TRANSFORMER, _SMALL_TRANSFORMER],
    },
}
