"""The stage that checks: where a written line departs from its source, and what it should give way to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from gistill.runtime.protocols import Draft
from gistill.summarizing.check.faults import Fault, Rules
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source

if TYPE_CHECKING:
    from gistill.summarizing.check.evidence import Evidence

__all__ = ["Checked", "Checker", "Fault", "Verdict", "check"]


@dataclass(frozen=True)
class Checker:
    source: Source
    is_common: Callable[[str], bool]  # tells a word that has a capital only because it starts a sentence
    script: str = "Latin"

    @cached_property
    def rules(self) -> Rules:
        """They are imported here, so that a summary of chosen sentences does not wait for them."""
        if self.script == "Chinese":
            from gistill.summarizing.check.chinese import ChineseRules

            return ChineseRules(self.source)
        from gistill.summarizing.check.english import EnglishRules

        return EnglishRules(self._evidence)

    @cached_property
    def _evidence(self) -> "Evidence":
        from gistill.summarizing.check.evidence import Evidence

        return Evidence(self.source, self.is_common)

    @property
    def speaker_words(self) -> frozenset[str]:
        """Those of the speakers' labels and names."""
        return self._evidence.label_words

    def vouched(self, lines: Iterable[str]) -> dict[str, Sentence]:
        """Of lines about an English dialogue, the variants that its turns bear out, each with its first turn."""
        from gistill.summarizing.check.variants import variants_of
        from gistill.summarizing.check.vouching import Vouching

        vouching = Vouching(evidence := self._evidence)
        variants = dict.fromkeys(variant for line in lines for variant in variants_of(line, evidence.called))
        found = dict(start for variant in variants for start in vouching.vouched(variant))
        return {text: sentence for text, sentence in found.items() if not next(self.faults(text), None)}

    def faults(self, line: str, before: str | None = None) -> Iterator[Fault]:
        yield from self.rules.lacking(line)
        yield from self.rules.misstated(line, before)

    def verdicts(self, text: str) -> list["Verdict"]:
        lines = text.split("\n")
        return [Verdict(line, before, self) for line, before in zip(lines, [None, *lines], strict=False)]

    def unsupported(self, text: str) -> list[str]:
        """The names and numbers of a text that the source lacks."""
        return list(dict.fromkeys(fault.words for line in text.split("\n") for fault in self.rules.lacking(line)))


@dataclass(frozen=True)
class Verdict:
    """On one written line. It is worked out when it is asked for, since most drafts lose before that."""

    text: str
    before: str | None  # the line that it follows
    checker: Checker

    @cached_property
    def fault(self) -> Fault | None:
        """The first that is found."""
        return next(self.checker.faults(self.text, self.before), None)

    @property
    def is_faithful(self) -> bool:
        return self.fault is None

    @cached_property
    def original(self) -> Sentence | None:
        """The sentence that says otherwise, or else the one that the line has most of."""
        return (self.fault and self.fault.sentence) or self.checker.rules.closest(self.text)


@dataclass(frozen=True)
class Checked:
    draft: Draft
    lines: list[Verdict]


def check(drafts: Sequence[Draft], checker: Checker) -> list[Checked]:
    return [Checked(draft, checker.verdicts(draft.text)) for draft in drafts]
