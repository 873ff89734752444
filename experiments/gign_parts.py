"""GIGN's parts, added one by one as in its Table 2. Every row trains from its first step, with several seeds.

python experiments/gign_parts.py data/dialogsum --out runs/gign-parts
"""

from typing import Any

from study import WITH_ADAM, Row, Run, Study, new_parser, run_command
from table import LEAD, publish

SHARED = WITH_ADAM | {
    "model.source_tokens": 400,
    "training.batch_size": 64,
    "training.validation_pairs": 16,  # the last weights are scored, so validation only shows progress
    "search.beam": 5,
    "search.calibrate": False,
    "search.plain": True,
}
REMAINING = {"model.gist": "remaining"}
CONSISTENT = REMAINING | {"loss.consistency": 0.1, "loss.contrast_group": 1}
CONTRASTED = CONSISTENT | {"loss.contrast_group": 8}
REWARDED = CONSISTENT | {"loss.rl": 0.9, "loss.rl_from": 0.9}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--steps", type=int, default=1_000, help="of each run (default: %(default)s)")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--vectors", help="starting embeddings: a GloVe file, or a hub model")
    arguments = parser.parse_args()
    study = Study(arguments)

    def runs(name: str, settings: dict[str, Any]) -> list[Run]:
        settings = SHARED | {"training.vectors": arguments.vectors} | settings
        given = {"preset": "pgn", "steps": arguments.steps, "settings": settings}
        return [Run(f"{name}-{seed}", given | {"seed": seed}) for seed in range(1, 1 + arguments.seeds)]

    pgn, whole, unsaid, consistency = "PGN + coverage", "+ global gist", "+ remaining gist", "+ consistency"
    rows = [
        Row(pgn, runs("pgn", {}), over=LEAD, paper=(39.60, 17.47, 36.31)),
        Row(whole, runs("global", {"model.gist": "global"}), over=pgn, paper=(40.17, 17.86, 36.92)),
        Row(unsaid, runs("remaining", REMAINING), over=whole, also_over=[pgn], paper=(41.29, 18.37, 37.91)),
        Row(consistency, runs("consistency", CONSISTENT), over=unsaid, paper=(41.72, 19.14, 38.78)),
        Row("+ RL", runs("rl", REWARDED), over=consistency, also_over=[pgn], paper=(42.04, 19.08, 39.15)),
        Row("ours: contrasted consistency", runs("contrast", CONTRASTED), over=unsaid),
    ]
    publish(study, rows, study.best_lead())


if __name__ == "__main__":
    run_command(main)
