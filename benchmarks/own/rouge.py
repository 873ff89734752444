"""ROUGE-1, -2, -L and -Lsum, with stemming, of each `prediction` against its `summary`. It uses one core."""

from protocol import Report, new_parser, parse


def main() -> None:
    _, pairs = parse(new_parser(__doc__))
    report = Report("gistill")
    with report.loading():
        from gistill import rouge
    with report.working():
        scores = rouge([pair["prediction"] for pair in pairs], [pair["summary"] for pair in pairs])
    report.print(len(pairs), rouge1=scores.rouge1)


if __name__ == "__main__":
    main()
