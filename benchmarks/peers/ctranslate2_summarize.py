"""Articles to summaries with CTranslate2 in int8, with the model's published summarization settings.

As its performance guide advises for volume, each core is a worker of its own, and one call gets all the articles, to
sort by length and cut into batches by tokens. Tokenizing and detokenizing are timed. Neither torch nor transformers
is imported, so neither counts towards its memory.
"""

import json
from pathlib import Path
from typing import Any

from protocol import Report, new_parser, one_line, parse, positive, write_summaries


class Summarizer:
    def __init__(self, folder: Path, workers: int, threads: int) -> None:
        from ctranslate2 import Translator
        from tokenizers import Tokenizer

        self.translator = Translator(
            str(folder), compute_type="int8", inter_threads=workers, intra_threads=threads // workers
        )
        config = json.loads((folder / "hub_config.json").read_bytes())
        stated = config | config["task_specific_params"]["summarization"]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(stated.get("max_position_embeddings") or stated["n_positions"])
        self.prefix = stated["prefix"]
        forced = stated.get("forced_bos_token_id")
        self.start = None if forced is None else [self.tokenizer.id_to_token(forced)]
        self.search = {
            "beam_size": stated["num_beams"],
            "length_penalty": stated["length_penalty"],
            "no_repeat_ngram_size": stated["no_repeat_ngram_size"],
            # The published lengths count the decoder's start token, and the maximum a forced end token.
            "min_decoding_length": stated["min_length"] - 1,
            "max_decoding_length": stated["max_length"] - 1 - ("forced_eos_token_id" in stated),
        }

    def summarize(self, articles: list[str], batch_tokens: int, **overrides: int) -> list[str]:
        encodings = self.tokenizer.encode_batch([self.prefix + one_line(article) for article in articles])
        sources = [encoding.tokens for encoding in encodings]
        # A small input must still make a batch for every worker.
        share = max(sum(map(len, sources)) // self.translator.num_translators, 1)
        results = self.translator.translate_batch(
            sources,
            target_prefix=[self.start] * len(sources) if self.start else None,
            batch_type="tokens",
            max_batch_size=min(batch_tokens, share),
            max_input_length=0,
            **self.search | overrides,
        )
        return [self._spell(result) for result in results]

    def _spell(self, result: Any) -> str:
        # T5 has more outputs than its tokenizer has tokens.
        numbers = map(self.tokenizer.token_to_id, result.hypotheses[0])
        return self.tokenizer.decode([number for number in numbers if number is not None])


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--model", type=Path, required=True, help="a folder that install.sh converted")
    parser.add_argument("--out", type=Path, required=True, help="where to write the summaries")
    parser.add_argument("--batch-tokens", type=positive, default=4096, help="source tokens in a batch")
    parser.add_argument("--workers", type=positive, help="batches at once, which share the threads (default: one each)")
    arguments, pairs = parse(parser)
    articles = [pair["document"] for pair in pairs]
    workers = min(arguments.workers or arguments.threads, arguments.threads, len(articles))

    report = Report("ctranslate2")
    with report.loading():
        summarizer = Summarizer(arguments.model, workers, arguments.threads)
    summarizer.summarize(articles[:workers], 1, min_decoding_length=1, max_decoding_length=4)
    with report.working():
        summaries = summarizer.summarize(articles, arguments.batch_tokens)
    write_summaries(arguments.out, summaries)
    report.print(
        len(summaries),
        compute_type=summarizer.translator.compute_type,
        workers=workers,
        batch_tokens=arguments.batch_tokens,
        **summarizer.search,
    )


if __name__ == "__main__":
    main()
