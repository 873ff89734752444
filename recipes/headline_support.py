"""Whether a Chinese text supports its headline. A writer that learns from other pairs learns to make things up."""

import regex

from gistill.text.tokens import is_cjk, is_word
from gistill.text.vocabulary import Tokenizer

keys_of = Tokenizer("Chinese", placeholders=False).keys

# What qualifies a statement in a text, and the marks by which a headline keeps that.
_QUALIFIERS = [
    (regex.compile(rf"(?:{in_text})(?=(\p{{Han}}{{2,5}}))"), regex.compile(in_headline))
    for in_text, in_headline in {
        "涉嫌|疑似|疑因|被指控?": "涉|疑|或|被[指控]|[?？]",
        "预计|预测|预期|有望|可能|或将|拟|计划": "[预望或可拟将料欲恐要]|计划|[?？]",
        "(?<![大名老小主上中少干猛])将": "[预望或可拟将料欲恐要起迎]|计划|[?？]|[0-9今明][日天年月晚]",
        "[不未没]|没有|不会|不再|并非|无法": "[不未没无非否难拒禁勿别零停]|[?？]",
    }.items()
]
_DENIED = regex.compile("否认|辟谣|不实|谣言|假消息|不属实|并非事实")
_DENIAL_KEPT = regex.compile("[否谣假不未没无非传?？]|回应|澄清|编造")
_RUMOURED = regex.compile("网传|据传|传闻|传言|有消息称")
_SPEAKER = regex.compile(r"^([^：:]+)[：:]")


def qualifiers_kept(text: str, headline: str) -> list[bool]:
    """For each hedge, negation, rumour or denial that governs words of the headline, whether it is there too."""
    kept = [
        bool(in_headline.search(headline))
        for in_text, in_headline in _QUALIFIERS
        for found in in_text.finditer(text)
        if _is_taken(found[1][:2], text, headline)
    ]
    if _DENIED.search(text) or _RUMOURED.search(text):
        kept.append(bool(_DENIAL_KEPT.search(headline)))
    return kept


def _is_taken(words: str, text: str, headline: str) -> bool:
    """Words that the text also has elsewhere may have been taken from there."""
    return words in headline and text.count(words) == 1


def is_misstated(text: str, headline: str) -> bool:
    """Whether a headline has a figure, a foreign word or a speaker that its text lacks, or drops a qualifier."""
    speaker = _SPEAKER.match(headline)
    facts = [word for word in keys_of(headline) if is_word(word) and not is_cjk(word)]
    facts += filter(is_word, keys_of(speaker[1] if speaker else ""))
    return not (set(keys_of(text)).issuperset(facts) and all(qualifiers_kept(text, headline)))


def overlap(text: str, headline: str) -> float:
    """The mean of the shares of a headline's characters and bigrams that the text has."""
    pairs = [headline[at : at + 2] for at in range(len(headline) - 1)]
    return sum(sum(part in text for part in parts) / max(len(parts), 1) for parts in (headline, pairs)) / 2
