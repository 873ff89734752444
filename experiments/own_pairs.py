"""What a user gets from a few minutes on their own pairs, with default settings: from scratch and with --init.

    python experiments/own_pairs.py data/dialogsum --out runs/dialogsum

Repeat the command to go on after a stop. The budget is wall-clock time, so leave the machine alone meanwhile.
"""

from pathlib import Path
from statistics import median

from study import Row, Run, Study, new_parser, run_command
from table import LEAD, publish

from gistill.summarizing.limits import count_words
from gistill.training.data import sample


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=15, help="of each run (default: %(default)s)")
    parser.add_argument("--init", default="en", help="the model to start from (default: %(default)s)")
    parser.add_argument("--peer", default="google-t5/t5-small", help="a hub model, untuned (default: %(default)s)")
    arguments = parser.parse_args()
    study = Study(arguments)
    budget, init = {"minutes": arguments.minutes}, arguments.init
    # The untuned models are told how long this corpus's summaries are, which is all that a user could do for them.
    validation = sample(study.splits["validation"], 500)
    words = round(median(count_words(pair.summary) for pair in validation))
    untuned = {"max_words": round(1.25 * words)}
    peer = f"{Path(arguments.peer).name}, untuned"
    rows = [
        Row(peer, [arguments.peer], untuned | {"plain": True}, over=LEAD),
        Row(f"{Path(init).name}, untuned", [init], untuned, over=LEAD),
        Row("from scratch", [Run("scratch", budget, last_weights=False)], {}, over=LEAD),
        Row(
            f"--init {Path(init).name}",
            [Run("init", budget | {"init": init}, last_weights=False)],
            {},
            over="from scratch",
        ),
    ]
    publish(study, rows, study.best_lead())


if __name__ == "__main__":
    run_command(main)
