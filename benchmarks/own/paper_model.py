"""GIGN at paper size with untrained weights, which cost what trained ones do."""

from collections import Counter
from itertools import chain

import torch

from gistill.runtime.live import Model
from gistill.settings import preset_settings
from gistill.text.vocabulary import SPECIALS, Vocabulary


def paper_model(pairs: list[dict[str, str]]) -> Model:
    """Its 50,000 words are those of the tokenized pairs, filled up with unused ones."""
    torch.manual_seed(0)
    settings = preset_settings("gign", "paper")
    size = settings.model.vocabulary
    uses = Counter(chain.from_iterable(pair["document"].split() for pair in pairs))
    # As in a real corpus, some of each document's words are unknown, and can only be copied.
    known = [word for word, count in uses.most_common() if count > 1 and word not in SPECIALS]
    words = [*SPECIALS, *known, *(f"unused{number}" for number in range(size))][:size]
    return Model.new(settings, Vocabulary(words, size, {}, "Latin"))
