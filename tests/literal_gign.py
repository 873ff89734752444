"""GIGN one equation and one step at a time: the oracle for values and gradients.

It borrows a network's weights and none of its code.
"""

import torch
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from gistill.text.vocabulary import END, LINE, PAD, START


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
    table = torch.cat([torch.arange(network.generated).expand(len(batch.own_words), -1), batch.own_words], 1)
    return network.embedding(table.expand(len(tokens), -1).gather(1, tokens[:, None])[:, 0])


def mix(p_vocab, p_gen, attention, batch):
    """Eq. 5."""
    extended = torch.cat([p_gen * p_vocab, torch.zeros(len(p_vocab), batch.own_words.shape[1])], 1)
    return extended.scatter_add(1, batch.copies.expand_as(attention), (1 - p_gen) * attention)


class Reading:
    """An encoded batch, decoded a step at a time. The rows of a state are its documents, or one document's beams."""

    def __init__(self, network, batch):
        self.network, self.batch, self.mask = network, batch, batch.source != PAD
        self.h, final = bidirectional(network.encoder, network.embedding(batch.source), self.mask)
        self.gist_e = multi_head_pool(network.gist, self.h, self.mask) if network.settings.gist != "off" else None
        self.w_h = network.decoder.attention.keys(self.h)
        s, cell = network.decoder.bridge(final).tanh().chunk(2, 1)
        self.start = (s, cell, torch.zeros(self.mask.shape), s[:, None][:, :0])

    def step(self, state, previous):
        """The next token's distribution, the attention and the next state."""
        network, (s, cell, coverage, earlier) = self.network, state
        settings, decoder, output = network.settings, network.decoder, network.output
        attend, lstm = decoder.attention, decoder.lstm
        x = embed_outputs(network, self.batch, previous)
        gates = x @ lstm.weight_ih_l0.T + lstm.bias_ih_l0 + s @ lstm.weight_hh_l0.T + lstm.bias_hh_l0
        enter, forget, new, leave = gates.chunk(4, 1)
        cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
        s = leave.sigmoid() * cell.tanh()  # Eq. 1

        gist = self.gist_e
        if settings.gist == "remaining" and earlier.shape[1]:
            everything = torch.ones(earlier.shape[:2], dtype=bool)
            gist = gist - multi_head_pool(decoder.written, earlier, everything)  # Eq. 7, 8
        guided = s if gist is None else torch.cat([s, gist.expand(len(s), -1)], 1)

        inner = self.w_h + attend.query(guided)[:, None]
        if settings.coverage:
            inner = inner + coverage[..., None] * attend.coverage
        attention = (inner.tanh() @ attend.vector).masked_fill(~self.mask, -torch.inf).softmax(1)  # Eq. 9
        context = (attention.view(len(self.h), -1, attention.shape[1]) @ self.h).flatten(0, 1)
        logits = F.linear(output.narrow(torch.cat([guided, context], 1)), output.weight, output.bias)  # Eq. 10
        p_gen = output.gate(torch.cat([guided, context, x], 1)).sigmoid()  # Eq. 11
        state = (s, cell, coverage + attention, torch.cat([earlier, s[:, None]], 1))
        return mix(logits.softmax(1), p_gen, attention, self.batch), attention, state


def losses(network, batch):
    """The targets' log-probabilities [batch, target], and Eq. 12-14 averaged."""
    reading, real = Reading(network, batch), batch.target != PAD
    state, previous = reading.start, torch.full((len(real),), START)
    log_probs, overlaps = [], []
    for target in batch.target.T:
        coverage = state[2]
        probabilities, attention, state = reading.step(state, previous)
        log_probs.append(probabilities.gather(1, target[:, None])[:, 0].log())
        overlaps.append(torch.minimum(attention, coverage).sum(1))  # Eq. 13
        previous = target

    log_probs = torch.stack(log_probs, 1) * real
    found = {"nll": -log_probs.sum() / real.sum()}
    if network.settings.coverage:
        found["coverage"] = (torch.stack(overlaps, 1) * real).sum() / real.sum()
    if network.settings.gist == "remaining":
        gist_m = multi_head_pool(network.decoder.written, state[3], real)
        found["consistency"] = (1 - F.cosine_similarity(gist_m, reading.gist_e)).mean()  # Eq. 14
    return log_probs, found


@torch.no_grad()
def beam_search(network, document, beam, length):
    """The best output of exactly `length` tokens with no repeated trigram, for a batch of one document."""
    reading = Reading(network, document)
    state, outputs, totals = reading.start, [[START]], torch.zeros(1)
    for _ in range(length):
        probabilities, _, state = reading.step(state, torch.tensor([output[-1] for output in outputs]))
        scores = probabilities.log() + totals[:, None]
        scores[:, :LINE] = -torch.inf
        for row, output in enumerate(outputs):
            seen = [output[at + 2] for at in range(len(output) - 2) if output[at : at + 2] == output[-2:]]
            scores[row, seen] = -torch.inf
        totals, best = scores.flatten().topk(beam)
        parents, tokens = best // scores.shape[1], best % scores.shape[1]
        state = tuple(part[parents] for part in state)
        outputs = [[*outputs[parent], token] for parent, token in zip(parents.tolist(), tokens.tolist(), strict=True)]
    ending = reading.step(state, torch.tensor([output[-1] for output in outputs]))[0][:, END].log()
    return outputs[(totals + ending).argmax()][1:]
