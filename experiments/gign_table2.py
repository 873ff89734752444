"""GIGN's Table 2, and then Gistill's additions. These rows branch from one pointer-generator, for equal steps.

A last pair of rows sets that model beside one that has the gist from its first step.

    python experiments/gign_table2.py data/cnndm --out runs/gign

Repeat the command to go on after a stop, or in a second terminal to use another core.
"""

from typing import Any

from study import WITH_ADAM, Row, Run, Study, new_parser, run_command
from table import publish

LEAD_3 = (40.34, 17.70, 36.57)
PGN = (39.60, 17.47, 36.31)
REMAINING_GIST = (41.29, 18.37, 37.91)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--size", choices=["small", "paper"], default="small")
    parser.add_argument("--trunk-steps", type=int, default=5_000, help="of the shared model (default: %(default)s)")
    parser.add_argument("--steps", type=int, default=300, help="of each branch (default: %(default)s)")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--vectors", help="starting embeddings: a GloVe file, or a hub model")
    arguments = parser.parse_args()
    study = Study(arguments)
    as_published = {"model.source_tokens": 400, "search.plain": True, "search.beam": 5}
    as_published |= WITH_ADAM if arguments.size == "small" else {}

    def from_scratch(name: str, settings: dict[str, Any]) -> Run:
        given = {"preset": "pgn", "size": arguments.size, "steps": arguments.trunk_steps}
        return Run(name, given | {"settings": as_published | {"training.vectors": arguments.vectors} | settings})

    trunk = from_scratch("trunk", {})

    # Every branch keeps the summary length that the trunk chose on validation pairs.
    def branches(name: str, settings: dict[str, Any]) -> list[Run]:
        given = {"steps": arguments.steps, "settings": {"loss.coverage_from": 0, "search.calibrate": False} | settings}
        return [Run(f"{name}-{seed}", given | {"seed": seed}, parent=trunk) for seed in range(1, 1 + arguments.seeds)]

    remaining = {"model.gist": "remaining"}
    consistent = remaining | {"loss.consistency": 0.1, "loss.contrast_group": 1}
    rewarded = consistent | {"loss.rl": 0.9, "loss.rl_from": 0.8}
    contrasted = consistent | {"loss.contrast_group": 8}
    salient = branches("salience", contrasted | {"model.salience": True})
    guided = from_scratch("guided", remaining | {"search.calibrate": False})
    unbranched = "PGN + coverage, before branching"
    pgn, whole, unsaid, consistency = "PGN + coverage", "+ global gist", "+ remaining gist", "+ consistency"
    contrast, head = "ours: contrasted consistency", "ours: + salience head"
    rows = [
        Row(pgn, branches("pgn", {}), paper=PGN),
        Row(whole, branches("global", {"model.gist": "global"}), over=pgn, paper=(40.17, 17.86, 36.92)),
        Row(unsaid, branches("remaining", remaining), over=whole, paper=REMAINING_GIST),
        Row(consistency, branches("consistency", consistent), over=unsaid, paper=(41.72, 19.14, 38.78)),
        Row("+ RL", branches("rl", rewarded), over=consistency, paper=(42.04, 19.08, 39.15)),
        Row(contrast, branches("contrast", contrasted), over=unsaid),
        Row(head, salient, over=contrast),
        Row(unbranched, [trunk], paper=PGN),
        Row("remaining gist from the first step", [guided], searches_as=trunk, over=unbranched, paper=REMAINING_GIST),
    ]
    publish(study, rows, published_lead=LEAD_3)


if __name__ == "__main__":
    run_command(main)
