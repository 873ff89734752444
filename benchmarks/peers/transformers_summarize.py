"""Articles to summaries with transformers' `generate`, in float32, with the model's own generation settings.

Articles of like length share a batch. Tokenizing and detokenizing are timed.
"""

from pathlib import Path
from typing import Any

from protocol import Report, new_parser, one_line, parse, positive, write_summaries


def summarize(model: Any, tokenizer: Any, articles: list[str], batch: int, **overrides: int) -> list[str]:
    prefix = getattr(model.config, "prefix", None) or ""
    prompts = [prefix + one_line(article) for article in articles]
    sources = tokenizer(prompts, truncation=True, max_length=model.config.max_position_embeddings).input_ids
    order = sorted(range(len(sources)), key=lambda row: -len(sources[row]))
    summaries: dict[int, str] = {}
    for start in range(0, len(order), batch):
        rows = order[start : start + batch]
        inputs = tokenizer.pad({"input_ids": [sources[row] for row in rows]}, return_tensors="pt")
        texts = tokenizer.batch_decode(model.generate(**inputs, **overrides), skip_special_tokens=True)
        summaries.update(zip(rows, texts, strict=True))
    return [summaries[row] for row in range(len(sources))]


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--model", required=True, help="a BART model's hub name")
    parser.add_argument("--out", type=Path, required=True, help="where to write the summaries")
    # A batch shares each reading of the weights, but decodes every article until its last one ends.
    parser.add_argument("--batch", type=positive, default=4, help="articles in a batch")
    arguments, pairs = parse(parser)
    articles = [pair["document"] for pair in pairs]

    report = Report("transformers")
    with report.loading():
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        torch.set_num_threads(arguments.threads)
        tokenizer = AutoTokenizer.from_pretrained(arguments.model)
        model = AutoModelForSeq2SeqLM.from_pretrained(arguments.model, dtype=torch.float32, attn_implementation="sdpa")
    with torch.inference_mode():
        # The weights are mapped from their file, and a few steps bring them all into memory.
        summarize(model, tokenizer, articles[:1], 1, min_length=0, max_length=4)
        with report.working():
            summaries = summarize(model, tokenizer, articles, arguments.batch)
    write_summaries(arguments.out, summaries)
    report.print(len(summaries), batch=arguments.batch, torch=torch.__version__)


if __name__ == "__main__":
    main()
