"""One document as the arrays that the document scorer takes. Its graph takes them too, so this needs no torch."""

from typing import NamedTuple

import numpy as np

WORD_CUES, PAIR_CUES, FOCUS_CUES, ASKED_CUES = 16, 10, 9, 8
SENTENCE_CUES = 21 + FOCUS_CUES


class DocumentInputs(NamedTuple):
    """A word is a distinct root, a pair is a distinct bigram, and a token is one use of a word."""

    ranks: np.ndarray  # [words] by frequency in the training documents, from 1; 0 if unknown
    word_cues: np.ndarray  # [words, WORD_CUES]
    pair_words: np.ndarray  # [2, pairs]
    pair_cues: np.ndarray  # [pairs, PAIR_CUES]; the last is 0 for a word with the end of its sentence
    sentence_cues: np.ndarray  # [sentences, SENTENCE_CUES]
    openers: np.ndarray  # [sentences] each one's first word
    headings: np.ndarray  # [sentences] the sentence that is its heading
    tokens: np.ndarray  # [tokens] each one's word
    pairs: np.ndarray  # [tokens] the pair that it starts
    owners: np.ndarray  # [tokens] its sentence
    focus: np.ndarray  # the ranks of the focus's words, after a 0
    asked: np.ndarray  # [ASKED_CUES] the length asked for, and what kind of source this is
