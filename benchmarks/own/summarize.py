"""Raw articles to finished summaries, with a model's default settings."""

from pathlib import Path

from protocol import Report, new_parser, parse, write_summaries


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--out", type=Path, required=True)
    arguments, pairs = parse(parser)
    report = Report("gistill")
    with report.loading():
        import gistill

        summarizer = gistill.Summarizer.load(arguments.model, device="cpu")
    with report.working():
        summaries = list(map(str, summarizer.summarize_many(pair["document"] for pair in pairs)))
    write_summaries(arguments.out, summaries)
    report.print(len(pairs))


if __name__ == "__main__":
    main()
