"""MLS's parts, apart and together, beside its baselines. Every row trains from its first step, with several seeds.

    python experiments/mls_parts.py data/csl --out runs/mls-parts
    python experiments/mls_parts.py data/csl --out runs/mls-tuning --tune --split validation --seeds 1

The second compares recipes for the Transformer.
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
_WIDE = {"model.encoder_hidden": 128, "model.decoder_hidden": 256, "model.heads": 8, "model.feed_forward": 512}
_SLOW = {"training.learning_rate": 1e-3}
_NOISY = {"model.dropout": 0.2, "model.word_dropout": 0.2}
TRANSFORMERS = {
    "preset": {},
    "noisy": _NOISY,
    "wide, slow": _WIDE | _SLOW,
    "wide, slow, noisy": _WIDE | _SLOW | _NOISY,
    "wide, one block": _WIDE | {"model.blocks": 1},
    "wide, slow, frozen vectors": _WIDE | _SLOW | {"training.frozen_until": 1.0},
    "wide, slow, no dropout": _WIDE | _SLOW | {"model.dropout": 0, "model.word_dropout": 0},
    "wide, slow, four blocks": _WIDE | _SLOW | {"model.blocks": 4},
    "wide, strong decay": _WIDE | {"training.weight_decay": 1.0},
    "strong decay": {"training.weight_decay": 1.0, "training.learning_rate": 4e-3},
}
TUNED = "wide, strong decay"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--steps", type=int, default=1_500, help="of each run (default: %(default)s)")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--vectors", help="starting embeddings: a word2vec text file, or a hub model")
    parser.add_argument("--tune", action="store_true", help="run the Transformer's recipes instead")
    arguments = parser.parse_args()
    study = Study(arguments, tokens="characters")

    def row(name: str, preset: str, settings: dict[str, Any], **rest: Any) -> Row:
        settings = SHARED | {"training.vectors": arguments.vectors} | settings
        given = {"preset": preset, "steps": arguments.steps, "settings": settings}
        folder = "-".join(filter(str.isalnum, name.replace(",", "").replace("-", " ").split()))
        runs = [Run(f"{folder}-{seed}", given | {"seed": seed}) for seed in range(1, 1 + arguments.seeds)]
        return Row(name, runs, **rest)

    if arguments.tune:
        return publish(study, [row(name, "transformer", settings) for name, settings in TRANSFORMERS.items()])
    attention, selective, blocks = "attention", "+ selective networks", "+ self-attention"
    rows = [
        row(attention, "seq2seq-attention", {}, over=LEAD, paper=(30.2, 18.6, 28.1)),
        row(selective, "mls", {"model.blocks": 0}, over=attention),
        row(blocks, "mls", {"model.selective": False}, over=attention),
        row("MLS", "mls", {}, over=attention, also_over=[selective, blocks], paper=(31.4, 19.7, 29.0)),
        row(
            "Transformer",
            "transformer",
            TRANSFORMERS[TUNED],
            over=attention,
            also_over=[LEAD],
            paper=(29.8, 17.3, 27.5),
        ),
    ]
    publish(study, rows)


if __name__ == "__main__":
    run_command(main)
