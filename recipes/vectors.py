"""Write the bundled models' starting vectors to small files, for a machine that cannot reach the hub.

python recipes/vectors.py data
"""

import gzip
import sys
from pathlib import Path

from gistill.summarizing.locating import BUNDLED, load_model

from gistill.training.vectors import load_vectors


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name in BUNDLED.values():
        model = load_model(name)
        # Words that the hub model lacks stay zero, and are left out.
        table = model.network.embedding.weight.data.zero_()
        load_vectors(model, str(model.settings.training.vectors))
        with gzip.open(folder / f"{name}.vec.gz", "wt", encoding="utf-8") as file:
            for word, vector in zip(model.vocabulary.words, table.tolist(), strict=True):
                if any(vector):
                    print(word, *(f"{value:.3f}" for value in vector), file=file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
