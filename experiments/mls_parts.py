"""MLS's parts, apart and together, beside its baselines. Every row trains from its first step, with several seeds.

python experiments/mls_parts.py data/csl --out runs/mls-parts
"""

from typing import Any

from study import Row, Run, Study, new_parser, run_command
from table import LEAD, publish

SHARED = {
    "model.vocabulary": 4_000,
    "model.source_tokens": 256,
    "model.target_tokens": 40,
    "model.copying": False,
    "model.trail": False,
    "model.salience": False,
    "training.batch_size": 64,
    "training.validation_pairs": 16,  # the last weights are scored, so validation only shows progress
    "search.beam": 10,
    "search.block_ngram": 0,
    "search.calibrate": False,
    "search.plain": True,
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--steps", type=int, default=1_500, help="of each run (default: %(default)s)")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--vectors", help="starting embeddings: a word2vec text file, or a hub model")
    arguments = parser.parse_args()
    study = Study(arguments, tokens="characters")

    def row(name: str, preset: str, settings: dict[str, Any], **rest: Any) -> Row:
        settings = SHARED | {"training.vectors": arguments.vectors} | settings
        given = {"preset": preset, "steps": arguments.steps, "settings": settings}
        folder = "-".join(filter(str.isalnum, name.replace(",", "").replace("-", " ").split()))
        runs = [Run(f"{folder}-{seed}", given | {"seed": seed}) for seed in range(1, 1 + arguments.seeds)]
        return Row(name, runs, **rest)

    attention, selective, blocks = "attention", "+ selective networks", "+ self-attention"
    rows = [
        row(attention, "seq2seq-attention", {}, over=LEAD, paper=(30.2, 18.6, 28.1)),
        row(selective, "mls", {"model.blocks": 0}, over=attention),
        row(blocks, "mls", {"model.selective": False}, over=attention),
        row("MLS", "mls", {}, over=attention, also_over=[selective, blocks], paper=(31.4, 19.7, 29.0)),
        row("Transformer", "transformer", {}, over=attention, also_over=[LEAD], paper=(29.8, 17.3, 27.5)),
    ]
    publish(study, rows)


if __name__ == "__main__":
    run_command(main)
