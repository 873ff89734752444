"""OpenNMT-py's own trainer, with copying and coverage, at its size nearest to GIGN's paper size.

The pairs come tokenized by spaces and cut to length. One step warms up, and the next --steps are timed: making the
batch's tensors, forward, backward and Adam. 16 x (steps + 1) pairs are each seen once, in batches of like length.

The models are not the same. Its decoder must be as wide as both directions of its encoder: 512 units to GIGN's 256.
Its coverage enters the loss but not the attention, and it has no gist.
"""

import json
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from typing import Any

from protocol import Report, new_parser, one_line, parse, positive

VOCABULARY = 50_000
MARKERS = ["<unk>", "<blank>", "<s>", "</s>"]
# One attention serves both the context and copying, and one embedding both sides, as in GIGN. Loader processes would
# take cores and memory that the measurement does not see.
OPTIONS = f"""
    --share_vocab --share_embeddings --src_vocab_size {VOCABULARY} --word_vec_size 128
    --encoder_type brnn --decoder_type rnn --rnn_type LSTM --layers 1 --hidden_size 512 --dropout 0
    --copy_attn --reuse_copy_attn --coverage_attn --lambda_coverage 1
    --optim adam --learning_rate 0.001 --max_grad_norm 2
    --batch_type sents --batch_size 16 --num_workers 0 --seed 1
"""


def write_corpus(pairs: list[dict[str, str]], folder: Path) -> list[str]:
    """Write the two sides and a vocabulary padded to its full size, and give the options that name them."""
    counts = Counter(word for pair in pairs for side in ("document", "summary") for word in pair[side].split())
    words = [word for word, _ in counts.most_common() if word not in MARKERS][: VOCABULARY - len(MARKERS)]
    fillers = (f"<unused{number}>" for number in count())
    words += islice(fillers, VOCABULARY - len(MARKERS) - len(words))
    files = {side: [one_line(pair[side]) for pair in pairs] for side in ("document", "summary")} | {"words": words}
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    corpus = {"path_src": str(folder / "document"), "path_tgt": str(folder / "summary"), "weight": 1}
    return ["--data", json.dumps({"pairs": corpus}), "--src_vocab", str(folder / "words")]


def read_options(words: list[str]) -> Namespace:
    from onmt.opts import train_opts
    from onmt.utils.parse import ArgumentParser

    parser = ArgumentParser()
    train_opts(parser)
    options = parser.parse_args(words)
    ArgumentParser.validate_train_opts(options)
    ArgumentParser.update_model_opts(options)
    ArgumentParser.validate_model_opts(options)
    ArgumentParser.validate_prepare_opts(options)
    return options


def build(options: Namespace) -> tuple[Any, Iterator[Any]]:
    """The trainer and its endless batches, from the parts that `onmt_train` uses, less the one that saves."""
    from onmt.inputters import build_vocab
    from onmt.inputters.dynamic_iterator import build_dynamic_dataset_iter
    from onmt.model_builder import build_model
    from onmt.trainer import build_trainer
    from onmt.utils.misc import set_random_seed
    from onmt.utils.optimizers import Optimizer

    cpu = -1
    set_random_seed(options.seed, False)
    vocabularies = build_vocab(options, {"src": [], "tgt": []})
    model = build_model(options, options, vocabularies, None, cpu)
    trainer = build_trainer(options, cpu, model, vocabularies, Optimizer.from_opt(model, options))
    return trainer, iter(build_dynamic_dataset_iter(options, {}, vocabularies, copy=True))


def noting(batches: Iterator[Any], sources: list[int], targets: list[int]) -> Iterator[Any]:
    """The same batches, while their pairs' lengths in words are added to the two lists."""
    for batch, bucket in batches:
        sources += batch["srclen"].tolist()
        targets += (batch["tgtlen"] - 2).tolist()  # less the start and end markers
        yield batch, bucket


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--steps", type=positive, required=True, help="how many steps to time")
    parser.add_argument("--attention", choices=["mlp", "general"], default="mlp", help="additive, as GIGN, or bilinear")
    arguments, pairs = parse(parser)

    report = Report("OpenNMT-py")
    sources: list[int] = []
    targets: list[int] = []
    with tempfile.TemporaryDirectory() as folder:
        # Its default bucket would be filled with 262,144 repeats of the pairs before the first step.
        words = [*OPTIONS.split(), "--global_attention", arguments.attention, "--bucket_size", str(len(pairs))]
        words += [*write_corpus(pairs, Path(folder)), "--save_model", folder]
        with report.loading():
            import torch

            torch.set_flush_denormal(True)  # as Gistill's training does
            torch.set_num_threads(arguments.threads)
            trainer, batches = build(read_options(words))
        trainer.train(batches, train_steps=1)
        with report.working():
            statistics = trainer.train(noting(batches, sources, targets), train_steps=1 + arguments.steps)
    report.print(
        len(sources),
        parameters=sum(weights.numel() for weights in trainer.model.parameters()),
        vocabulary=trainer.model.generator.linear.out_features,
        source_tokens=fmean(sources),
        target_tokens=fmean(targets),
        loss=statistics.xent(),
        attention=arguments.attention,
        torch=torch.__version__,
    )


if __name__ == "__main__":
    main()
