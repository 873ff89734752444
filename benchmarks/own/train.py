"""Training steps of GIGN at paper size on tokenized pairs: batching, every supervised loss, clipping and Adam.

The first batch warms up. Around each timed step, a large matrix product measures the machine.
"""

import time

from protocol import Report, new_parser, parse

BATCH, SQUARE = 16, 2048


def products(settings: object, source: int, target: int) -> int:
    """The floating-point operations in one pair's matrix products: one pass forward, and twice that back."""
    size = vars(settings)
    embedding, hidden, width, gist = (size[name] for name in ("embedding", "decoder_hidden", "attention", "gist_size"))
    encoder, state = size["encoder_hidden"], 2 * size["encoder_hidden"]
    encoder_lstms, keys, pooling = 8 * encoder * (embedding + encoder), state * width, 2 * size["gist_heads"] * state
    decoder_lstm, running_gist, query = (
        4 * hidden * (embedding + hidden),
        (hidden + gist) * gist,
        (hidden + gist) * width,
    )
    attention, output = source * (width + state), (hidden + gist + state + size["vocabulary"]) * hidden
    per_target = decoder_lstm + running_gist + query + attention + output
    return 3 * 2 * (source * (encoder_lstms + keys + pooling) + target * per_target)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--literal", action="store_true", help="the step-by-step loop that the tests check us against")
    arguments, pairs = parse(parser)
    report = Report("gistill")
    with report.loading():
        import literal_gign
        import numpy as np
        import torch
        from paper_model import paper_model

        from gistill.models.batch import Example, collate
        from gistill.training.batches import BatchOrder
        from gistill.training.losses import accumulate_gradient, loss_weights

        model = paper_model(pairs)
    torch.set_flush_denormal(True)
    network, settings = model.network, model.settings
    examples = [Example.of(model.vocabulary, pair["document"].split(), pair["summary"].split()) for pair in pairs]
    lengths = np.array([len(source) + 3 * len(summary) for source, summary in examples])
    order = BatchOrder(np.arange(len(pairs)), lengths, BATCH, seed=0)
    optimizer = torch.optim.AdamW(network.parameters(), fused=True)
    weights = loss_weights(settings.loss, settings.loss.coverage_from)

    def step(number: int) -> float:
        batch = collate([examples[row] for row in order[number]], model.vocabulary, settings.model)
        optimizer.zero_grad()
        if arguments.literal:
            loss = sum(weights[name] * part for name, part in literal_gign.losses(network, batch)[1].items())
            loss.backward()
        else:
            loss = sum(weights[name] * part for name, part in accumulate_gradient(model, [batch], weights).items())
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings.training.clip)
        optimizer.step()
        return torch.as_tensor(loss).item()

    matrix, product = torch.randn(2, SQUARE, SQUARE)
    first_loss, rates, timed = step(0), [], []
    for number in range(1, order.per_epoch):
        with report.working():
            step(number)
        timed += [examples[row] for row in order[number]]
        began = time.perf_counter()
        torch.mm(matrix, matrix, out=product)
        rates.append(2 * SQUARE**3 / (time.perf_counter() - began))
    longest = settings.model.target_tokens
    operations = sum(products(settings.model, len(source), min(len(summary) + 1, longest)) for source, summary in timed)
    report.print(len(timed), first_loss=first_loss, operations=operations, machine_rate=float(np.median(rates)))


if __name__ == "__main__":
    main()
