"""What a headline loses, in expected ROUGE, for being hard to read alone or for not being the news."""

import math
from collections.abc import Iterable, Sequence

from gistill.runtime.wholeness import Wholeness, wholeness_judge
from gistill.summarizing.headlines import wording
from gistill.summarizing.headlines.clauses import run_of
from gistill.summarizing.headlines.compose import SHORTEST, Headline
from gistill.summarizing.headlines.pronouns import points_outside

_IF_BROKEN = 0.55  # more than a headline is ever ahead of the next
_USUAL_ODDS = -2.7  # the log odds of being broken, without any sign
_SHORT, _LONG, _EACH_BEYOND = 11, 28, 0.004  # characters, and what each further one costs
_LONGEST_SIGNATURE = 12


def doubts(headlines: Sequence[Headline]) -> list[float]:
    runs = {(each.sentence, each.first, each.last): each for each in headlines}
    judged = wholeness_judge()([run_of(each.clauses) for each in runs.values()])
    of_run = {
        run: (chances, _odds_by_ending(each, chances))
        for (run, each), chances in zip(runs.items(), judged, strict=True)
    }
    found = []
    for headline in headlines:
        chances, by_ending = of_run[headline.sentence, headline.first, headline.last]
        odds = _USUAL_ODDS + _odds_by_opening(headline, chances) + _odds_by_wording(headline) + by_ending
        found.append(_IF_BROKEN / (1 + math.exp(-odds)) + _cost_as_news(headline))
    return found


def _shown(signs: Iterable[tuple[float, object]]) -> float:
    return sum(weight for weight, is_shown in signs if is_shown)


def _log_odds(chance: float) -> float:
    return math.log(max(chance, 1e-3) / max(1 - chance, 1e-3))


def _follows_a_subject(headline: Headline) -> bool:
    earlier = headline.sentence.clauses[: headline.first]
    return any(clause.role in ("statement", "predicate", "topic") for clause in earlier)


def _odds_by_opening(headline: Headline, chances: Wholeness) -> float:
    """A speaker is a subject, and the judge does not read them."""
    if headline.has_speaker:
        return 0.0
    opening, text = headline.clauses[0], headline.text.plain
    signs = [
        (3.1, opening.is_quoted),
        (2.2, wording.OWNERLESS.match(text)),
        (0.9, not opening.shape.is_named and _follows_a_subject(headline)),
        (0.8, not opening.shape.is_named and headline.sentence.number),
        (0.5, opening.shape.words[0][1] == "v"),
        (1.5, "更是" in opening.text.plain and _follows_a_subject(headline)),
        (0.5, wording.FIRST_PERSON.search(text)),
        (0.6, "：" in text),
    ]
    return _shown(signs) - 0.1 * _log_odds(chances.opens_text) - 0.4 * _log_odds(chances.opens_sentence)


def _odds_by_ending(headline: Headline, chances: Wholeness) -> float:
    sentence, (*earlier, last) = headline.sentence, headline.clauses
    signs: list[tuple[float, object]] = [
        (1.0, not any(clause.shape.has_predicate for clause in headline.clauses)),
        (1.0, last.precedes_item or (headline.first and sentence.clauses[headline.first - 1].precedes_item)),
        (-0.7, sentence.is_question),
    ]
    if not headline.rest:
        return _shown(signs) + _shown(
            [
                (2.5, last.end.startswith("..")),  # The text was cut off.
                (2.5, wording.ANNOUNCES.search(last.whole.plain)),
                (2.5, last.role in ("speech", "evidence") and not earlier),  # It only names a quotation's source.
                (0.8, not last.end),
                (2.5, not last.end and sentence.number and len(sentence.plain) < _LONGEST_SIGNATURE),
            ]
        )
    signs += [
        (0.5, not last.shape.is_marked),
        (0.4, last.shape.words[-1][1][0] == "n"),
        (0.8, earlier and last.role == "predicate"),
        (0.5, earlier and last.shape.words[0][1] in ("p", "c", "m", "t")),
    ]
    return _shown(signs) - 0.7 - 0.4 * _log_odds(chances.ends_sentence)


def _odds_by_wording(headline: Headline) -> float:
    text = headline.text.plain
    signs = [
        (2.3, points_outside(text, headline.has_speaker)),
        (3.0, wording.REMARK.match(headline.clauses[0].text.plain)),
        (2.3, text.count("“") != text.count("”")),
        (1.3, len(text) < _SHORT),
        (3.0, len(text) < SHORTEST),
        (0.9, "；" in text or "——" in text),
    ]
    return _shown(signs)


def _cost_as_news(headline: Headline) -> float:
    sentence, text = headline.sentence, headline.text.plain
    following = "".join(clause.whole.plain for clause in headline.rest[:1])
    appeals = wording.APPEAL.search(sentence.plain if sentence.number else text)
    signs = [
        (0.05, appeals),
        (0.50, appeals and sentence.number and sentence.clauses[-1].end[:1] in ("！", "!")),  # a closing slogan
        (0.05, headline.omits_denial),
        (0.03, wording.TURN.search(following)),
        (0.10, wording.TURN.search(following) and wording.ONCE.search(text)),
        (0.015, wording.UPSHOT.match(following)),
        (0.02, not (headline.has_speaker or headline.clauses[0].shape.is_named)),
        (0.02, sentence.number),
        (-0.035, wording.DENIAL.search(text)),  # The denial is the news.
    ]
    return _shown(signs) + _EACH_BEYOND * max(len(text) - _LONG, 0)
