"""sumy's LexRank as its README shows it, three sentences a text: python sumy_lexrank.py TABLE OUTPUT

Without NLTK's English punkt data, the same Punkt splitter runs with no trained abbreviations.
"""

import json
import sys
from pathlib import Path

import nltk
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words


def has_punkt() -> bool:
    try:
        return bool(nltk.data.find("tokenizers/punkt_tab/english/"))
    except LookupError:
        return False


def main(table: Path, output: Path) -> None:
    if not has_punkt():
        untrained = nltk.tokenize.PunktSentenceTokenizer()
        Tokenizer._get_sentence_tokenizer = lambda *_: untrained
        nltk.tokenize._get_punkt_tokenizer = lambda *_: untrained  # which its word tokenizer calls
    tokenizer, summarizer = Tokenizer("english"), LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    with table.open(encoding="utf-8") as rows, output.open("w") as results:
        for row in rows:
            document = PlaintextParser.from_string(json.loads(row)["text"], tokenizer).document
            print(json.dumps({"summary": "\n".join(map(str, summarizer(document, 3)))}), file=results)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
