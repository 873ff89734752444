"""The document scorer: words tell their sentences what they are, and sentences tell their words where they stand."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from gistill.models.document_inputs import ASKED_CUES, PAIR_CUES, SENTENCE_CUES, WORD_CUES

_EMBEDDED_WORDS, _EMBEDDING = 8_000, 12
_WORD, _PAIR, _SENTENCE, _MESSAGE = 48, 16, 64, 12
_NEIGHBOURHOOD = 9  # sentences


class Opinion(NamedTuple):
    """Logits."""

    words: Tensor  # [words, 2] that a summary uses the word; that after each use it does so again
    bigrams: Tensor  # [pairs] that it uses the bigram
    sentences: Tensor  # [sentences] that the best choice has it; only to train the messages between them


class _SumInto(torch.autograd.Function):
    """`index_add`, which the exporter can only write with an index as large as the values."""

    @staticmethod
    def forward(ctx: Any, totals: Tensor, places: Tensor, values: Tensor) -> Tensor:
        ctx.save_for_backward(places)
        return totals.index_add(0, places[:, 0], values)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[None, None, Tensor]:
        return None, None, gradient.index_select(0, ctx.saved_tensors[0][:, 0])

    @staticmethod
    def symbolic(graph: Any, totals: Any, places: Any, values: Any) -> Any:
        return graph.op("ScatterND", totals, places, values, reduction_s="add").setType(totals.type())


def _gathered(values: Tensor, senders: Tensor, receivers: Tensor, like: Tensor) -> Tensor:
    """For each row of `like`, the mean of the values that its tokens bring. Each token has a sender and a receiver."""
    counted = torch.cat([values, torch.ones_like(values[:, :1])], dim=1)
    totals = counted.new_zeros(like.shape[0], counted.shape[1])
    totals = _SumInto.apply(totals, receivers[:, None], counted.index_select(0, senders))
    return totals[:, :-1] / totals[:, -1:]


def _with_neighbours(states: Tensor) -> Tensor:
    """Each sentence's state beside those of the one before, the one after, and its neighbourhood."""
    edge = torch.zeros_like(states[:1])
    around = F.avg_pool1d(states.T[None], _NEIGHBOURHOOD, 1, _NEIGHBOURHOOD // 2)[0].T
    return torch.cat([states, torch.cat([edge, states[:-1]]), torch.cat([states[1:], edge]), around], dim=1)


class DocumentNetwork(nn.Module):
    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.embedding = nn.Embedding(_EMBEDDED_WORDS, _EMBEDDING)
        nn.init.normal_(self.embedding.weight, std=0.05)
        self.word = nn.Linear(WORD_CUES + 1 + _EMBEDDING, _WORD)
        self.asked = nn.Linear(ASKED_CUES, _WORD)
        self.whole = nn.Linear(_WORD + ASKED_CUES + _EMBEDDING, _WORD)

        self.to_sentences = nn.Linear(_WORD, 2 * _MESSAGE)
        self.sentence = nn.Linear(SENTENCE_CUES + 2 * _MESSAGE + _EMBEDDING, _SENTENCE)
        self.whole_to_sentences = nn.Linear(_WORD, _SENTENCE)
        self.shared = nn.Linear(_SENTENCE, 2 * _MESSAGE)
        self.in_context = nn.Linear(_SENTENCE + 10 * _MESSAGE, _SENTENCE)

        self.to_words, self.to_pairs = nn.Linear(_SENTENCE, _MESSAGE), nn.Linear(_SENTENCE, _MESSAGE // 2)
        self.informed_word = nn.Linear(_WORD + 2 * _MESSAGE, _WORD)
        self.whole_to_words = nn.Linear(_WORD, _WORD)
        self.word_output = nn.Linear(_WORD, 2)
        self.as_first, self.as_second = nn.Linear(_WORD, _PAIR), nn.Linear(_WORD, _PAIR)
        self.pair = nn.Linear(PAIR_CUES + _MESSAGE // 2, _PAIR)
        self.pair_output = nn.Linear(_PAIR, 1)
        self.sentence_output = nn.Linear(_SENTENCE, 1)

    def _embed(self, ranks: Tensor) -> Tensor:
        return self.embedding(ranks * (ranks < _EMBEDDED_WORDS))

    def forward(self, given: dict[str, Tensor]) -> Opinion:
        """`given` has the fields of `DocumentInputs`."""
        tokens, pairs, owners, ranks = given["tokens"], given["pairs"], given["owners"], given["ranks"]
        word_cues, pair_cues, sentence_cues = given["word_cues"], given["pair_cues"], given["sentence_cues"]
        uses = (3 * word_cues[:, :1]).exp()

        embedded = self._embed(ranks)
        commonness = ((ranks > 0) * (1.1 - (ranks + 1.0).log() / 10))[:, None]
        words = self.word(torch.cat([word_cues, commonness, self.dropout(embedded)], dim=1))
        words = (words + self.asked(given["asked"][None])).relu()
        focus = self._embed(given["focus"]).mean(0, keepdim=True)
        whole = self.whole(torch.cat([uses.T @ words / uses.sum(), given["asked"][None], focus], dim=1)).relu()

        heard = _gathered(self.to_sentences(words), tokens, owners, sentence_cues)
        sentences = self.sentence(torch.cat([sentence_cues, heard, embedded.index_select(0, given["openers"])], dim=1))
        sentences = (sentences + self.whole_to_sentences(whole)).relu()
        shared = self.shared(sentences)
        context = [sentences, _with_neighbours(shared), shared.index_select(0, given["headings"])]
        sentences = sentences + self.in_context(torch.cat(context, dim=1)).relu()

        heard = _gathered(self.to_words(sentences).relu(), owners, tokens, word_cues)
        words = self.informed_word(torch.cat([words, heard, (heard * uses).log1p()], dim=1))
        words = (words + self.whole_to_words(whole)).relu()
        word_logits = self.word_output(words) - 2

        first, second = given["pair_words"]
        bigrams = self.pair(
            torch.cat([pair_cues, _gathered(self.to_pairs(sentences), owners, pairs, pair_cues)], dim=1)
        )
        bigrams = bigrams + self.as_first(words).index_select(0, first) + self.as_second(words).index_select(0, second)
        pair_logits = self.pair_output(bigrams.relu()) - 4 - 30 * (1 - pair_cues[:, -1:])

        return Opinion(word_logits, pair_logits[:, 0], self.sentence_output(sentences)[:, 0] - 3)
