"""The card that describes a model folder."""

from typing import Any

from gistill.settings import Settings
from gistill.text.vocabulary import Vocabulary

_SEEN_BY_FLAN = (
    "- FLAN-T5 has itself learned from several public training sets, among them CNN/DailyMail's, XSum's, Gigaword's "
    "and SAMSum's (Chung et al., 2022). Scores on such data flatter it."
)
_SEEN_BY_A_BASE = "- The base may have learned from public training sets, such as CNN/DailyMail's. See its own card."


def _code(text: str) -> str:
    """A user's file name stays text in Markdown."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def model_card(settings: Settings, vocabulary: Vocabulary, record: dict[str, Any], parameters: int) -> str:
    model = settings.model
    base, gist = settings.base, f"gist `{model.gist}`, {'with' if model.copying else 'without'} copying."
    parts = f"- {parameters:,} parameters: encoder `{model.encoder}`, decoder `{model.decoder}`, {gist}"
    if base.name:
        parts = (
            f"- It is built on {_code(base.name)} at revision {_code(base.revision or 'main')}, which is not in this "
            "folder and has its own terms.\n"
            f"- {parameters:,} trained parameters: changes of rank {base.rank} to the base's layers, {gist}"
        )
    lines = [
        "---\nlibrary_name: gistill\npipeline_tag: summarization\n---\n",
        f"# A Gistill summarizer for {vocabulary.script} script\n",
        f"```sh\ngistill summarize article.txt {record.get('flag', '--model THIS_FOLDER')}\n```\n",
        parts,
        f"- It knows {len(vocabulary):,} tokens and has a window of {model.source_tokens:,}.",
        "- `config.json` holds every setting.",
    ]
    if "data" in record:
        lines += [
            "\n## Training\n",
            f"- Data: {_code(record['data'])}, {record['pairs']:,} pairs.",
            f"- These weights are from step {record['step']:,}, after {record['minutes']:.0f} minutes "
            f"on {record['hardware']}, with seed {record['seed']}.",
        ]
    if record.get("init"):
        lines.append(f"- Fine-tuned from {_code(record['init'])}, whose own card names its data.")
    if base.name:
        lines.append(_SEEN_BY_FLAN if "flan" in base.name.lower() else _SEEN_BY_A_BASE)
    if settings.training.vectors:
        lines.append(f"- The embeddings started from {_code(settings.training.vectors)}.")
    if "terms" in record:
        lines += ["\n## Data and terms\n", *(f"- {line}" for line in record["terms"])]
    if "scores" in record:
        lines += [
            "\n## Validation\n",
            f"F1 on {record['validation_pairs']:,} pairs that also chose these weights and settings.\n",
            "| System | ROUGE-1 | ROUGE-2 | ROUGE-Lsum |\n|---|---|---|---|",
            *(f"| {name} | {' | '.join(f'{x:.1f}' for x in row)} |" for name, row in record["scores"].items()),
        ]
    lines.append(
        "\n## Limits\n\nIt writes like the summaries it learned from, and can misstate a text. Check what matters.\n"
    )
    return "\n".join(lines)
