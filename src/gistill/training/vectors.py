"""Pretrained embeddings from a GloVe or word2vec text file, or from a hub model's embedding table."""

import gzip
from pathlib import Path

import numpy as np
import safetensors
import torch
from torch import Tensor

from gistill.errors import GistillError, require
from gistill.models.network import EMBEDDING_SCALE
from gistill.runtime.hub.download import download_files
from gistill.runtime.live import Model
from gistill.text.tokens import normalize
from gistill.text.vocabulary import SPECIALS, Vocabulary

_TABLE_NAMES = ("word_embeddings.weight", "shared.weight", "embed_tokens.weight", "wte.weight")


def _from_text(path: Path, vocabulary: Vocabulary) -> dict[int, Tensor]:
    """Files list common words first, so the first spelling of a word wins."""
    found: dict[int, Tensor] = {}
    size = 0
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            fields = line.rstrip().split(" ")
            is_header = number == 1 and len(fields) == 2 and all(map(str.isdecimal, fields))
            if is_header or not line.strip():
                continue
            size = size or len(fields) - 1
            try:
                if not size or len(fields) <= size:
                    raise ValueError("too few numbers")
                row = vocabulary.index.get(normalize(" ".join(fields[:-size])), 0)
                if row >= len(SPECIALS) and row not in found:
                    found[row] = torch.from_numpy(np.asarray_chkfinite(np.array(fields[-size:], np.float32)))
            except ValueError as error:
                raise GistillError(
                    f"{path}:{number} is not a word and its vector ({error}). Give a GloVe or word2vec text file."
                ) from error
    return found


def _from_hub(name: str, vocabulary: Vocabulary) -> dict[int, Tensor]:
    """A word's vector is the mean of its pieces'."""
    tokenizers = require("tokenizers", "hub", "A hub model's embeddings")
    try:
        folder = Path(name) if Path(name).is_dir() else download_files(name, ["tokenizer.json", "model.safetensors"])
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        with safetensors.safe_open(folder / "model.safetensors", "pt") as weights:
            names = [key for key in list(weights.keys()) if key.endswith(_TABLE_NAMES)]
            table = weights.get_tensor(names[0]).float()
    except Exception as error:  # The libraries share no narrower class.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise GistillError(
            f'"{name}" is neither a file of vectors nor a hub model with an embedding table ({cause}).'
        ) from error
    tokenizer.no_padding()  # some pad every text, and the padding would be most of a word's pieces
    unknown = {tokenizer.token_to_id(marker) for marker in ("[UNK]", "<unk>")}
    found = {}
    for row, word in enumerate(vocabulary.words):
        pieces = [piece for piece in tokenizer.encode(word, add_special_tokens=False).ids if piece not in unknown]
        if pieces and not word.startswith("<"):
            found[row] = table[pieces].mean(0)
    return found


def load_vectors(model: Model, source: str) -> int:
    """Put the vectors into the model's embeddings, and return how many words got one."""
    try:
        found = (
            _from_text(Path(source), model.vocabulary)
            if Path(source).is_file()
            else _from_hub(source, model.vocabulary)
        )
    except (OSError, EOFError) as error:
        raise GistillError(f"cannot read the vectors in {source}: {error}.") from error
    if len(found) < 2:
        raise GistillError(f"{source} has no vectors for this corpus's words. Is it for another language?")
    vectors = torch.stack(list(found.values()))
    vectors = vectors - vectors.mean(0)
    size = min(model.settings.model.embedding, vectors.shape[1])
    if size < vectors.shape[1]:
        # Keep the directions along which this vocabulary's words differ most.
        vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -size:]
    with torch.no_grad():
        model.network.get_parameter("embedding.weight")[list(found), :size] = vectors * (
            EMBEDDING_SCALE / vectors.std().clamp(min=1e-9)
        )
    return len(found)
