"""Beam search of GIGN at paper size on tokenized documents: beam 5, trigram blocking, exactly 60 tokens."""

from protocol import Report, new_parser, parse

BEAM, TOKENS = 5, 60


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--literal", type=int, metavar="N", help="the step-by-step model, on the first N alone")
    arguments, pairs = parse(parser)
    report = Report("gistill")
    with report.loading():
        import literal_gign
        import torch
        from gistill.search import NoRepeats, search
        from gistill.summarizing.own_writer import OwnWriter
        from paper_model import paper_model

        from gistill.models.batch import Example, collate

        model = paper_model(pairs)
    network, writer = model.network.eval(), OwnWriter(model)
    documents = [pair["document"].split() for pair in pairs][: arguments.literal]

    def literal(keys: list[str], length: int) -> list[int]:
        batch = collate([Example.of(model.vocabulary, keys)], model.vocabulary, model.settings.model)
        return literal_gign.beam_search(network, batch, BEAM, length)

    def batched(sources: list[list[str]], length: int) -> list[list[int]]:
        memory = writer.encode(sources)
        found = search(network, memory, beam=BEAM, min_tokens=length, max_tokens=length, rules=[NoRepeats(3)])
        return [drafts[0].tokens for drafts in found]

    def decode(sources: list[list[str]], length: int) -> list[list[int]]:
        if arguments.literal:
            return [literal(keys, length) for keys in sources]
        return writer.in_batches(sources, BEAM, lambda batch: batched(batch, length))

    with torch.no_grad():
        decode(documents[:4], 2)
        with report.working():
            outputs = decode(documents, TOKENS)
    report.print(len(documents), outputs=outputs)


if __name__ == "__main__":
    main()
