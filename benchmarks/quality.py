"""Figures for docs/measurements.md: each system with default settings, beside its baseline on the same test texts.

    python benchmarks/quality.py DATA [news papers topics chinese] [--quick]

DATA is the folder of corpora that it describes. `topics` needs `pip install sumy`.
"""

import argparse
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace

import gistill
from gistill import Summarizer
from gistill.evaluation import Evaluation
from gistill.evaluation.diagnostics import diagnose
from gistill.files import Pair, open_corpus
from gistill.text.sentences import split_sentences
from gistill.text.tokens import words_of

MEASURES = ("rouge1", "rouge2", "rougeLsum")
QUICK = "--quick" in sys.argv


def load(folder: Path, split: str = "test", limit: int | None = None) -> list[Pair]:
    return list(islice(open_corpus(folder)[split], 3 if QUICK else limit))


def write(summarizer: Summarizer, pairs: Sequence[Pair], **options: object) -> list[str]:
    texts = [list(pair.documents) or pair.document for pair in pairs]
    return list(map(str, summarizer.summarize_many(texts, strict=False, **options)))


def report(title: str, pairs: Sequence[Pair], systems: dict[str, list[str]], **options: object) -> Evaluation:
    result = gistill.evaluate(pairs, predictions=systems, **options)
    print(f"\n## {title}\n{result}", flush=True)
    return result


def compare(result: Evaluation, system: str, other: str) -> None:
    gains = [result.compare(system, other)[name] for name in MEASURES]
    print(
        f"{system} - {other}:",
        *(f"{gain.mean:+.2f} ({gain.interval[0]:+.2f} to {gain.interval[1]:+.2f})" for gain in gains),
    )


def abstraction(name: str, pairs: Sequence[Pair], summaries: Sequence[str]) -> None:
    """Whole sentences are compared by their words, so a changed quotation mark does not count as writing."""
    whole: list[bool] = []
    for pair, summary in zip(pairs, summaries, strict=True):
        sentences = list(map(words_of, split_sentences(pair.document)))
        whole += [words_of(line) in sentences for line in summary.splitlines()]
    [found], _ = diagnose(pairs, [summaries], has_documents=True, tokens="words")
    shares = ", ".join(f"{size}-grams {getattr(found, f'novel_{size}grams'):.1f}%" for size in (1, 2, 3))
    print(f"{name}: {fmean(whole):.1%} whole source sentences; novel {shares}")


def news(data: Path) -> None:
    pairs, en = load(data / "cnndm-cased"), Summarizer.load("en")
    report("cnndm-cased", pairs, {"en": write(en, pairs)})
    abstraction("references", pairs, [pair.summary for pair in pairs])
    plain = write(en, pairs[:1000], plain=True)
    report("cnndm-cased, the first 1,000", pairs[:1000], {"en --plain": plain})
    abstraction("en --plain", pairs[:1000], plain)


def papers(data: Path) -> None:
    pairs = load(data / "scitldr")
    report("scitldr", pairs, {"en --max-words 30": write(Summarizer.load("en"), pairs, max_words=30)})


def lexrank(pair: Pair, words: int) -> str:
    """sumy's LexRank with its stemmer and stop words: the best sentences that fit, in their order."""
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    def best_that_fit(rated: list) -> list:
        chosen, room = [], words
        for item in rated:
            if (size := len(str(item.sentence).split())) <= room:
                chosen.append(item)
                room -= size
        return chosen

    ranker, tokenizer = LexRankSummarizer(Stemmer("english")), SimpleNamespace(to_words=words_of)
    ranker.stop_words = get_stop_words("english")
    parts = [Paragraph([Sentence(text, tokenizer) for text in split_sentences(part)]) for part in pair.documents]
    return "\n".join(map(str, ranker(ObjectDocumentModel(parts), best_that_fit)))


def topics(data: Path) -> None:
    pairs, ours = load(data / "duc2004"), "en --together --max-words 100"
    systems = {
        ours: write(Summarizer.load("en"), pairs, max_words=100),
        "LexRank": [lexrank(pair, 100) for pair in pairs],
    }
    compare(report("duc2004", pairs, systems), ours, "LexRank")


def chinese(data: Path) -> None:
    for corpus, split in (("lcsts", "test"), ("zh-baidu", "validation"), ("zh-weibo", "validation")):
        pairs = load(data / corpus, split)
        report(f"{corpus} {split}", pairs, {"zh": write(Summarizer.load("zh"), pairs)}, tokens="characters", lead=20)


def main() -> None:
    parts = {part.__name__: part for part in (news, papers, topics, chinese)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--quick", action="store_true", help="three texts a corpus, to see that it runs")
    arguments = parser.parse_intermixed_args()
    for name in arguments.parts or parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
