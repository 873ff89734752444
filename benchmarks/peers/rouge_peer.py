"""rouge-score's ROUGE-1, -2, -L and -Lsum, with stemming, of each `prediction` against its `summary`.

A line is a sentence. The library has no parallel mode, so this uses one core whatever --threads says.
"""

from statistics import fmean

from protocol import Report, new_parser, parse

MEASURES = ["rouge1", "rouge2", "rougeL", "rougeLsum"]


def main() -> None:
    _, pairs = parse(new_parser(__doc__))
    report = Report("rouge-score")
    with report.loading():
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer(MEASURES, use_stemmer=True)
    scorer.score(pairs[0]["summary"], pairs[0]["prediction"])
    with report.working():
        scores = [scorer.score(pair["summary"], pair["prediction"]) for pair in pairs]
        means = {measure: 100 * fmean(score[measure].fmeasure for score in scores) for measure in MEASURES}
    report.print(len(pairs), **means)


if __name__ == "__main__":
    main()
