"""Write a hub model's vectors for some corpora's words to a small file, for a machine that cannot reach the hub.

python recipes/vectors.py google-bert/bert-base-chinese data/zh.vec.gz data/zh-{baidu,cctv,chinanews} data/csl
python recipes/vectors.py sentence-transformers/all-MiniLM-L6-v2 data/en.vec.gz data/dialogsum
"""

import argparse
import gzip
from pathlib import Path

import numpy as np

from gistill.files import Pairs, open_corpus
from gistill.runtime.live import Model
from gistill.settings import change, preset_settings
from gistill.text.vocabulary import Tokenizer
from gistill.training.corpus import corpus_script, load_corpus
from gistill.training.vectors import load_vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--size", type=int, default=128, help="of a vector (default: %(default)s)")
    arguments = parser.parse_args()
    pairs = Pairs.chain(*(open_corpus(path)["train"] for path in arguments.corpora))
    settings, script = change(preset_settings(), {"model.embedding": arguments.size}), corpus_script(pairs)
    corpus = load_corpus(pairs, Tokenizer(script, placeholders=False), settings.model.source_tokens)
    model = Model.new(settings, corpus.vocabulary(np.arange(len(corpus)), settings.model, script))
    # Words that the hub model lacks stay zero, and are left out.
    table = model.network.embedding.weight.data.zero_()
    load_vectors(model, arguments.model)
    with gzip.open(arguments.out, "wt", encoding="utf-8") as file:
        for word, vector in zip(model.vocabulary.words, table.tolist(), strict=True):
            if any(vector):
                print(word, *(f"{value:.2f}" for value in vector), file=file)


if __name__ == "__main__":
    main()
