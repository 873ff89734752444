"""MLS one equation, one document and one step at a time, on a network's weights."""

import torch
from literal_gign import bidirectional, embed_outputs, mix
from torch.nn import functional as F

from gistill.text.vocabulary import PAD, START


def selective(part, h):
    m = (h @ part.score[0].weight.T).tanh() @ part.score[2].weight[0]  # Eq. 3
    e = m.exp() / m.exp().sum()  # Eq. 4
    h_att = (e[:, None] * h).sum(0)  # Eq. 5
    a = (part.gate_whole.weight @ h_att + h @ part.gate_own.weight.T + part.gate_own.bias).sigmoid()  # Eq. 6
    return a * h, h_att  # Eq. 7


def block(part, h):
    attention = part.attention
    queries = attention.queries(h).relu().chunk(attention.heads, 1)  # Eq. 10
    keys, values = (
        half.chunk(attention.heads, 1) for half in attention.keys_and_values(h).relu().chunk(2, 1)
    )  # Eq. 11, 12
    heads = [
        (q @ k.T / q.shape[1] ** 0.5).softmax(1) @ v for q, k, v in zip(queries, keys, values, strict=True)
    ]  # Eq. 13
    h = part.residual.norm(h + attention.output(torch.cat(heads, 1)))
    forward = part.feed_forward
    return forward.residual.norm(h + forward.narrow(forward.widen(h).relu()))  # Eq. 14


def distributions(network, batch):
    """The next token's distribution at each step, for a batch of one pair."""
    encoder, decoder, output = network.encoder, network.decoder, network.output
    h, final = bidirectional(encoder.recurrent, network.embedding(batch.source), batch.source != PAD)  # Eq. 2
    shallow, h_att = selective(encoder.select_shallow, h[0])
    high = shallow
    for part in encoder.blocks:
        high = block(part, high)
    high, _ = selective(encoder.select_high, high)  # Eq. 15

    hidden = list(decoder.bridge(final[0]).tanh().chunk(len(decoder.cells)))
    joint, previous, found = torch.zeros_like(hidden[0]), torch.tensor([START]), []
    for target in batch.target.T:
        y = embed_outputs(network, batch, previous)[0]
        s = torch.cat([y, joint])
        for depth, cell in enumerate(decoder.cells):
            s = hidden[depth] = cell(s, hidden[depth])
        attend = decoder.attention
        e_1 = [
            attend.vector @ (attend.keys(torch.cat([low, h_att, top])) + attend.query(s)).tanh()
            for low, top in zip(shallow, high, strict=True)
        ]  # Eq. 17
        a_1 = torch.stack(e_1).softmax(0)
        a_2 = (high @ decoder.bilinear.weight @ s).softmax(0)  # Eq. 19
        joint = decoder.join(torch.cat([a_1 @ shallow, a_2 @ high])).tanh()  # Eq. 18, 20
        p = F.linear(torch.cat([joint, s]), output.weight, output.bias).softmax(0)  # Eq. 21
        if network.settings.copying:
            p = mix(p[None], output.gate(torch.cat([joint, s, y])).sigmoid(), a_1[None], batch)[0]
        found.append(p)
        previous = target
    return torch.stack(found)
