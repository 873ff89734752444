"""Tiny models and made-up corpora."""

import random

import torch

from gistill.models.batch import collate
from gistill.models.inputs import Example
from gistill.runtime.live import Model
from gistill.settings import PRESETS, change, preset_settings
from gistill.text.vocabulary import SPECIALS, Vocabulary

SIZES = {
    "model.embedding": 12,
    "model.encoder_hidden": 8,
    "model.decoder_hidden": 14,
    "model.attention": 11,
    "model.gist_size": 8,
    "model.gist_heads": 2,
    "model.blocks": 2,
    "model.heads": 3,
    "model.head_size": 4,
    "model.feed_forward": 10,
    "model.target_tokens": 20,
}
NO_DROPOUT = {"model.dropout": 0, "model.word_dropout": 0}
KNOWN = list("abcdefghijkl")
ARRANGEMENTS = [
    *((preset, size, {}) for preset, sizes in PRESETS.items() for size in sizes),
    ("gign", "small", {"model.encoder": "multi-level"}),
    ("mls", "small", {"model.selective": False, "model.blocks": 0}),
    ("transformer", "small", {"model.copying": True}),
]


def model(preset="gign", size="small", changes=(), words=KNOWN):
    """Every weight is random, so that none hides behind a zero initialization."""
    settings = change(preset_settings(preset, size), SIZES | NO_DROPOUT | dict(changes))
    words = [*SPECIALS, *words]
    only_copied = 3 if settings.model.copying and size == "small" and len(words) > 10 else 0
    torch.manual_seed(0)
    made = Model.new(settings, Vocabulary(words, len(words) - only_copied, {}, "Latin"))
    with torch.no_grad():
        for parameter in made.network.parameters():
            parameter.add_(torch.randn_like(parameter) * 0.2)
    made.network.eval()
    return made


def letter_pairs(count=4, seed=0):
    """Sources of unequal length with unknown words; summaries that copy, generate and use an unknown word."""
    draw = random.Random(seed)
    sources = [draw.choices([*KNOWN, "x", "y", "z"], k=draw.randint(4, 14)) for _ in range(count)]
    return [(source, [*source[1 : draw.randint(2, 6)], *draw.choices([*KNOWN, "q"], k=2)]) for source in sources]


def batch(made, pairs):
    return collate([Example.of(made.vocabulary, *pair) for pair in pairs], made.vocabulary, made.settings.model)


def gradients(network, loss):
    found = torch.autograd.grad(loss, list(network.parameters()), materialize_grads=True)
    return dict(zip(dict(network.named_parameters()), found, strict=True))


def orders(count, seed=0):
    """A task that needs copying: say who ordered what, with names that never recur."""
    draw = random.Random(seed)
    pairs = []
    for _ in range(count):
        name = "".join(draw.choices("bcdfghklmnprstvz", k=6)).title()
        amount, goods = draw.randint(2, 9999), draw.choice(["lamps", "chairs", "kettles", "ropes", "maps"])
        filler = draw.sample(
            ["The shop opened early.", "Rain fell all day.", "The van was late.", "Prices held steady."], 2
        )
        filler.insert(draw.randint(0, 2), f"A buyer called {name} asked for {amount} {goods} by post.")
        pairs.append((" ".join(filler), f"{name} ordered {amount} {goods}."))
    return pairs


def arrivals(count, seed=0):
    """The same in Chinese, with a number, a percentage and a Latin word to carry over."""
    draw = random.Random(seed)
    pairs = []
    for _ in range(count):
        city, brand = draw.choice(["东港", "西岭", "南湖", "北原"]), "".join(draw.choices("BCDFGHK", k=3))
        staff, amount, share = draw.randint(2, 99), draw.randint(100, 999), draw.randint(2, 60)
        pairs.append(
            (
                f"{city}的工厂有{staff}名工人。今年{brand}公司卖出{amount}台机器，比去年增长{share}%。",
                f"{brand}卖出{amount}台增长{share}%",
            )
        )
    return pairs
