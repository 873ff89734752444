"""GIGN one equation and one step at a time: the oracle for values and gradients, and the benchmark's plain loop.

It borrows a network's weights and none of its code.
"""

import torch
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from gistill.text.vocabulary import PAD, START


def multi_head_pool(pool, states, mask):
    """Eq. 6."""
    heads = []
    for query, w_k, w_v in zip(
        pool.query, pool.keys.weight.chunk(pool.heads), pool.values.weight.chunk(pool.heads), strict=True
    ):
        scores = (states @ w_k.T) @ query / len(query) ** 0.5
        heads.append((scores.masked_fill(~mask, -torch.inf).softmax(1)[..., None] * (states @ w_v.T)).sum(1))
    return torch.cat(heads, 1) @ pool.output.weight.T


def bidirectional(encoder, embedded, mask):
    """PyTorch's own packed bidirectional layers, on the encoder's weights."""
    first = encoder.forwards[0]
    layers = type(first)(
        first.input_size, first.hidden_size, len(encoder.forwards), bidirectional=True, batch_first=True
    )
    weights = {
        name.replace("l0", f"l{depth}{suffix}"): value
        for suffix, direction in (("", encoder.forwards), ("_reverse", encoder.backwards))
        for depth, layer in enumerate(direction)
        for name, value in layer.named_parameters()
    }
    packed = pack_padded_sequence(embedded, mask.sum(1), batch_first=True, enforce_sorted=False)
    states, final = torch.func.functional_call(layers, weights, (packed,))
    final = final[0] if isinstance(final, tuple) else final
    return pad_packed_sequence(states, batch_first=True)[0], torch.cat([final[-2], final[-1]], 1)


def embed_outputs(network, batch, tokens):
    table = torch.cat([torch.arange(network.generated).expand(len(tokens), -1), batch.own_words], 1)
    return network.embedding(table.gather(1, tokens[:, None])[:, 0])


def mix(p_vocab, p_gen, attention, batch):
    """Eq. 5."""
    extended = torch.cat([p_gen * p_vocab, torch.zeros(len(p_vocab), batch.own_words.shape[1])], 1)
    return extended.scatter_add(1, batch.copies, (1 - p_gen) * attention)


def losses(network, batch):
    """The targets' log-probabilities [batch, target], and Eq. 12-14 averaged."""
    settings, decoder, output = network.settings, network.decoder, network.output
    attend, lstm = decoder.attention, decoder.lstm
    mask, real = batch.source != PAD, batch.target != PAD
    h, final = bidirectional(network.encoder, network.embedding(batch.source), mask)
    gist_e = multi_head_pool(network.gist, h, mask) if settings.gist != "off" else None
    w_h = attend.keys(h)
    s, cell = decoder.bridge(final).tanh().chunk(2, 1)
    coverage = torch.zeros(mask.shape)
    previous = torch.full((len(h),), START)
    states, log_probs, overlaps = [], [], []
    for t in range(batch.target.shape[1]):
        x = embed_outputs(network, batch, previous)
        gates = x @ lstm.weight_ih_l0.T + lstm.bias_ih_l0 + s @ lstm.weight_hh_l0.T + lstm.bias_hh_l0
        enter, forget, new, leave = gates.chunk(4, 1)
        cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
        s = leave.sigmoid() * cell.tanh()  # Eq. 1

        gist = gist_e
        if settings.gist == "remaining" and states:
            earlier = torch.stack(states, 1)
            gist = gist_e - multi_head_pool(
                decoder.written, earlier, torch.ones(earlier.shape[:2], dtype=bool)
            )  # Eq. 7, 8
        guided = s if gist is None else torch.cat([s, gist], 1)

        inner = w_h + attend.query(guided)[:, None]
        if settings.coverage:
            inner = inner + coverage[..., None] * attend.coverage
        attention = (inner.tanh() @ attend.vector).masked_fill(~mask, -torch.inf).softmax(1)  # Eq. 9
        context = torch.bmm(attention[:, None], h)[:, 0]
        p_vocab = F.linear(output.narrow(torch.cat([guided, context], 1)), output.weight, output.bias).softmax(
            1
        )  # Eq. 10
        p_gen = output.gate(torch.cat([guided, context, x], 1)).sigmoid()  # Eq. 11
        previous = batch.target[:, t]
        log_probs.append(mix(p_vocab, p_gen, attention, batch).gather(1, previous[:, None])[:, 0].log())
        overlaps.append(torch.minimum(attention, coverage).sum(1))  # Eq. 13
        coverage = coverage + attention
        states.append(s)

    log_probs = torch.stack(log_probs, 1) * real
    found = {"nll": -log_probs.sum() / real.sum()}
    if settings.coverage:
        found["coverage"] = (torch.stack(overlaps, 1) * real).sum() / real.sum()
    if settings.gist == "remaining":
        gist_m = multi_head_pool(decoder.written, torch.stack(states, 1), real)
        found["consistency"] = (1 - F.cosine_similarity(gist_m, gist_e)).mean()  # Eq. 14
    return log_probs, found
