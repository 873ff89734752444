"""The Transformer baseline's blocks give what PyTorch's own layers give with the same weights."""

import torch
from torch import nn

from gistill.models.blocks import RelativeBias, SelfAttentionBlock
from gistill.models.transformer_decoder import DecoderBlock
from gistill.settings import ModelSettings

SIZE, HEADS, WIDE = 12, 3, 20
SETTINGS = ModelSettings(
    encoder_hidden=SIZE // 2, decoder_hidden=SIZE, heads=HEADS, head_size=SIZE // HEADS, feed_forward=WIDE
)
MASK = torch.arange(7) < torch.tensor([[7], [4]])


def scrambled(block):
    """Layer norms start alike, which would hide a swapped pair."""
    torch.manual_seed(0)
    for parameter in block.parameters():
        nn.init.normal_(parameter, std=0.5)
    return block


def theirs(kind, attentions, residuals, feed_forward):
    parts = {"linear1": feed_forward.widen, "linear2": feed_forward.narrow}
    parts |= {f"norm{number}": each.norm for number, each in enumerate([*residuals, feed_forward.residual], 1)}
    parts |= {f"{name}.out_proj": attention.output for name, attention in attentions.items()}
    weights = {}
    for key in ("weight", "bias"):
        weights |= {f"{name}.{key}": getattr(part, key) for name, part in parts.items()}
        for name, each in attentions.items():
            weights[f"{name}.in_proj_{key}"] = torch.cat(
                [getattr(each.queries, key), getattr(each.keys_and_values, key)]
            )
    layer = kind(SIZE, HEADS, WIDE, dropout=0.0, batch_first=True)
    layer.load_state_dict(weights)
    return layer


def test_an_encoder_block():
    block = scrambled(SelfAttentionBlock(SIZE, SETTINGS, rectified=False))
    layer = theirs(nn.TransformerEncoderLayer, {"self_attn": block.attention}, [block.residual], block.feed_forward)
    source = torch.randn(2, 7, SIZE)
    torch.testing.assert_close(block(source, MASK)[MASK], layer(source, src_key_padding_mask=~MASK)[MASK])


def test_a_decoder_block():
    block = scrambled(DecoderBlock(SETTINGS))
    attentions = {"self_attn": block.own, "multihead_attn": block.cross}
    layer = theirs(nn.TransformerDecoderLayer, attentions, [block.after_own, block.after_cross], block.feed_forward)
    source, target = torch.randn(2, 7, SIZE), torch.randn(2, 5, SIZE)
    ours, _, _ = block(target, block.own.project(target)[:, :, :, :0], block.cross.project(source), MASK)
    later = nn.Transformer.generate_square_subsequent_mask(5)
    torch.testing.assert_close(ours, layer(target, source, tgt_mask=later, memory_key_padding_mask=~MASK))


def test_the_relative_bias_is_that_of_each_distance_however_many_queries_there_are():
    bias = scrambled(RelativeBias(HEADS, reach=2))
    rows = [[bias.by_distance[:, max(-2, min(2, key - query)) + 2] for key in range(7)] for query in range(7)]
    literal = torch.stack([torch.stack(row, dim=1) for row in rows], dim=1)
    for queries in (7, 1):
        torch.testing.assert_close(bias(queries, 7), literal[:, -queries:])
