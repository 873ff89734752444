"""A random T5 of a few thousand weights, saved as the hub has its models."""

import io

import sentencepiece
import tiny
import torch
import transformers

from gistill.runtime.base import base_of
from gistill.runtime.live import Model
from gistill.settings import change, preset_on_base

SIZES = {"model.attention": 6, "model.gist_size": 8, "model.gist_heads": 2, "model.target_tokens": 24, "base.rank": 4}


def save(folder, width=32, **config):
    """By default it is like FLAN-T5: gated, and with a head of its own."""
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([text for pair in tiny.orders(200) for text in (*pair, "summarize:")]),
        model_writer=pieces,
        vocab_size=110,
        character_coverage=1.0,
        num_threads=1,
        minloglevel=2,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
    )
    sizes = {
        "vocab_size": 110,
        "d_model": width,
        "d_kv": width // 4,
        "num_heads": 3,
        "d_ff": 2 * width,
        "num_layers": 2,
    }
    config = {"feed_forward_proj": "gated-gelu", "relative_attention_max_distance": 24} | config
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(transformers.T5Config(decoder_start_token_id=0, **sizes, **config))
    if config["feed_forward_proj"] != "relu":
        model.config.tie_word_embeddings = model.config.scale_decoder_outputs = False
        model.lm_head.weight = torch.nn.Parameter(torch.randn(110, width) * width**-0.5)
    model.save_pretrained(folder)
    (folder / "spiece.model").write_bytes(pieces.getvalue())
    return model.eval()


def tuned(folder, preset="gign", trained=True, changes=()):
    """If `trained`, every weight of ours is random, so that none hides behind a zero."""
    settings = change(preset_on_base(preset, str(folder)), SIZES | dict(changes))
    settings = change(settings, {"base.revision": base_of(settings).revision})
    torch.manual_seed(0)
    model = Model.new(settings, base_of(settings).vocabulary)
    if trained:
        model.network.open_pointer(1.0)
        with torch.no_grad():
            for parameter in model.network.parameters():
                parameter.add_(torch.randn_like(parameter) * 0.1)
    model.network.eval()
    return model
