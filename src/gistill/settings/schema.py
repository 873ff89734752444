"""Every setting, typed and closed. docs/reference.md explains them."""

import sys
from typing import Annotated, Literal

from msgspec import Meta, Struct

# The upper bounds refuse infinity. NaN fails every bound.
PositiveInt = Annotated[int, Meta(gt=0)]
NonNegativeInt = Annotated[int, Meta(ge=0)]
PositiveFloat = Annotated[float, Meta(gt=0, le=sys.float_info.max)]
NonNegativeFloat = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Share = Annotated[float, Meta(ge=0, le=1)]
Rate = Annotated[float, Meta(ge=0, lt=1)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ModelSettings(Section, frozen=True):
    """The architecture. The defaults are GIGN as published."""

    encoder: Literal["lstm", "gru", "multi-level", "transformer"] = "lstm"
    decoder: Literal["gign", "plain", "attention", "joint", "transformer"] = "gign"
    vocabulary: PositiveInt = 50_000
    generated_words: PositiveInt | None = None
    embedding: PositiveInt = 128
    encoder_hidden: PositiveInt = 256
    decoder_hidden: PositiveInt = 256
    layers: PositiveInt = 1
    attention: PositiveInt = 512
    copying: bool = True
    coverage: bool = True
    gist: Literal["off", "global", "remaining"] = "remaining"
    gist_size: PositiveInt = 256
    gist_heads: PositiveInt = 8
    selective: bool = True
    blocks: NonNegativeInt = 4
    heads: PositiveInt = 6
    head_size: PositiveInt = 128
    feed_forward: PositiveInt = 1600
    relative: NonNegativeInt = 0
    tied: bool = False
    cues: bool = False
    trail: bool = False
    salience: bool = False
    dropout: Rate = 0.0
    word_dropout: Rate = 0.0
    source_tokens: PositiveInt = 400
    target_tokens: PositiveInt = 100

    def __post_init__(self) -> None:
        if self.decoder == "joint" and self.encoder != "multi-level":
            raise ValueError('decoder "joint" needs encoder "multi-level"')
        if self.decoder == "plain" and self.copying:
            raise ValueError('decoder "plain" has no attention to copy with; set copying=false')
        if self.decoder != "gign" and (self.coverage or self.gist != "off"):
            raise ValueError('coverage and gist belong to decoder "gign"; set coverage=false and gist=off')
        if self.trail and (not self.copying or self.decoder == "transformer"):
            raise ValueError("trail needs copying and a recurrent decoder; set trail=false")
        if not self.blocks and "transformer" in (self.encoder, self.decoder):
            raise ValueError("a transformer needs at least one block; set blocks=1")
        if self.gist_size % self.gist_heads:
            raise ValueError("gist_heads must divide gist_size")


class BaseSettings(Section, frozen=True):
    """The pretrained model under ours, which then replaces the encoder and the decoder."""

    name: str | None = None
    revision: str | None = None
    prompt: str = "summarize:"
    rank: PositiveInt = 8
    frozen: Share = 0.5
    names_speakers: bool = False


class LossSettings(Section, frozen=True):
    """The mix of GIGN's Eq. 16. A `_from` is the share of the budget after which a loss is on."""

    smoothing: Rate = 0.0
    coverage: NonNegativeFloat = 1.0
    coverage_from: Share = 0.6
    consistency: NonNegativeFloat = 0.0
    contrast_group: PositiveInt = 1
    salience: NonNegativeFloat = 8.0
    rl: Share = 0.0
    rl_from: Share = 0.9


class TrainingSettings(Section, frozen=True):
    batch_size: PositiveInt = 16
    accumulate: PositiveInt = 1
    bfloat16: bool = True
    muon: bool = False
    learning_rate: PositiveFloat = 1e-3
    schedule: Literal["decay", "plateau"] = "decay"
    warmup: Share = 0.03
    weight_decay: NonNegativeFloat = 0.0
    clip: PositiveFloat = 2.0
    average: Share = 0.0
    vectors: str | None = None
    frozen_until: Share = 0.0
    validation_pairs: PositiveInt = 500
    patience: NonNegativeInt = 0


class SearchSettings(Section, frozen=True):
    beam: PositiveInt = 5
    block_ngram: NonNegativeInt = 3
    min_tokens: NonNegativeInt = 0
    length_penalty: NonNegativeFloat = 1.0
    plain: bool = True
    rewrite: bool = False
    by_sentence: bool = False
    draws: NonNegativeInt = 0
    salience_weight: NonNegativeFloat = 0.0
    usual_words: PositiveInt = 55
    calibrate: bool = True


class Settings(Section, frozen=True):
    model: ModelSettings = ModelSettings()
    base: BaseSettings = BaseSettings()
    loss: LossSettings = LossSettings()
    training: TrainingSettings = TrainingSettings()
    search: SearchSettings = SearchSettings()

    def __post_init__(self) -> None:
        if self.base.name and (self.model.salience or self.training.vectors):
            raise ValueError("a base takes neither a salience head nor vectors; leave those settings out")
        if self.base.name and self.model.coverage and not self.model.copying:
            raise ValueError("on a base, coverage belongs to the pointer; set model.coverage=false")
        if self.loss.consistency and self.model.gist != "remaining":
            raise ValueError('loss.consistency needs model.gist "remaining"; set loss.consistency=0')
        splits_a_group = self.training.accumulate > 1 and self.training.batch_size % self.loss.contrast_group
        if self.loss.consistency and splits_a_group:
            raise ValueError("to accumulate batches, loss.contrast_group must divide training.batch_size")
