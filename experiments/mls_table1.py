"""MLS's Table 1, greedy and with a beam of 10; then MLS with copying, with GIGN's decoder, and on cleaned pairs.

    python experiments/mls_table1.py data/lcsts --more data/zh-* --out runs/mls

Repeat the command to go on after a stop, or in a second terminal to use another core.
"""

from pathlib import Path
from typing import Any

from study import Row, Run, Study, new_parser, run_command
from table import LEAD, publish

import gistill
from gistill.files import Pairs, open_corpus

# ROUGE-1, -2 and -L. Two of the paper's are printed as 1.98 and 0.94, which we read as 0.198 and 0.194.
WITH_BEAM = {
    "seq2seq": (22.5, 9.3, 19.8),
    "seq2seq-attention": (30.2, 18.6, 28.1),
    "transformer": (29.8, 17.3, 27.5),
    "mls": (31.4, 19.7, 29.0),
}
GREEDY = {"seq2seq-attention": (29.8, 18.2, 27.6), "mls": (31.2, 19.4, 28.8)}
BUILDS_ON = {"seq2seq-attention": "seq2seq", "transformer": "seq2seq-attention", "mls": "seq2seq-attention"}
# A row sees no pair twice, so the Transformer is better off without dropout.
TUNED = {"transformer": {"model.dropout": 0, "model.word_dropout": 0}}


def cleaned(study: Study) -> dict[str, Pairs]:
    """Each corpus is cleaned on its own, as their pairs differ in kind. Validation stays that of the other rows."""
    parts = []
    for number, (corpus, pairs) in enumerate(study.training.items()):
        folder = study.out / "cleaned" / f"{number}-{corpus.name}"
        if not folder.exists():
            folder.parent.mkdir(exist_ok=True)
            gistill.clean({"train": pairs}, folder, filter="both", device=study.device)
        parts.append(open_corpus(folder)["train"])
    return study.with_training(parts)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--more", type=Path, nargs="*", default=[], help="corpora whose training splits are added")
    parser.add_argument("--size", choices=["small", "paper"], default="small")
    parser.add_argument("--steps", type=int, default=3_000, help="of each row (default: %(default)s)")
    parser.add_argument("--vectors", help="starting embeddings: a word2vec text file, or a hub model")
    parser.add_argument("--only", choices=WITH_BEAM, help="that preset's rows alone, beside the lead")
    arguments = parser.parse_args()
    study = Study(arguments, arguments.more, "characters")
    shared = {
        "model.vocabulary": 4_000,
        "model.source_tokens": 160,
        "model.target_tokens": 40,
        "training.vectors": arguments.vectors,
        "search.block_ngram": 0,
        "search.calibrate": False,
        "search.plain": True,
        **({"training.batch_size": 32} if arguments.size == "small" else {}),
    }
    no_copying = {"model.copying": False, "model.trail": False, "model.salience": False}
    copying = {"model.copying": True, "model.trail": arguments.size == "small"}
    guided = {"model.decoder": "gign", "model.coverage": True, "model.gist": "remaining"}

    def run(name: str, preset: str, settings: dict[str, Any], seed: int = 1, **rest: Any) -> list[Run]:
        given = {"preset": preset, "size": arguments.size, "steps": arguments.steps, "seed": seed}
        return [Run(name, given | {"settings": shared | no_copying | settings}, **rest)]

    greedy, beam = ({"plain": True, "beam": width} for width in (1, 10))
    rows = []
    for preset, published in WITH_BEAM.items():
        runs = run(preset, preset, TUNED.get(preset, {}))
        rows.append(Row(preset, runs, beam, over=LEAD if arguments.only else BUILDS_ON.get(preset), paper=published))
        rows.append(Row(f"{preset}, greedy", runs, greedy, over=preset, paper=GREEDY.get(preset)))
    if arguments.only:
        return publish(study, [row for row in rows if row.runs[0].name == arguments.only])
    rows += [
        Row("mls, another seed", run("mls-again", "mls", {}, seed=2), beam, over="mls"),
        Row("mls, cleaned pairs", run("mls-cleaned", "mls", {}, data=lambda: cleaned(study)), beam, over="mls"),
        Row("mls + copying", run("mls-copying", "mls", copying), beam, over="mls"),
        Row("mls + GIGN's decoder", run("mls-gign", "mls", copying | guided), beam, over="mls + copying"),
    ]
    publish(study, rows)


if __name__ == "__main__":
    run_command(main)
