"""The decision in which a meeting ends: the last statement that commits the speakers, and that they accept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from gistill.summarizing.limits import count_words
from gistill.summarizing.seats.seating import Seat, Seating
from gistill.summarizing.seats.wording import Statement, content, is_chinese, plain
from gistill.summarizing.sentence import Sentence
from gistill.summarizing.source import Source
from gistill.text.patterns import Lazy

_VERDICT = Lazy(
    r"\b(?:decided|(?:decision|verdict|consensus|conclusion)(?: is| was|:| then| made| stands)|(?:final|a) decision,"
    r"|agreed|settled|settles|resolved|approved?|is adopted|unanimous(?:ly)?|(?:motion|proposal|vote"
    r"|it) (?:is )?(?:carrie[sd]|passe[sd]|fail(?:s|ed))|carried(?! out| on)|sign(?:ed|ing)? off on|(?:we|we all"
    r"|let's) (?:agree|settle)|green ?light|(?:we|we'll|we're|we will|we are|let's) (?:go(?:ing)? (?:with|for"
    r"|ahead with)|stick(?:ing)? with)|final (?:call|word|answer)|(?:that|it|this)(?:'s| is) (?:final|the plan|a deal"
    r"|what we'll do)|my call|so be it|lock (?:it|that) in)\b|^(?:\S+ ){0,3}(?!that|what|yeah|yes|think|where|but|and"
    r"|how)\w{3,} (?:it is|wins)(?:,? then)? ?[.!]|(?<![个的所就么])决定(?![了性的于])|决议|(?<![决一肯确])定了|定下"
    r"|敲定|拍板|就这么[办定做]|就这样[办定]|就按|[按照].{0,6}(?:说的|方案|意见|建议|思路|提的)[来办做执]|就定"
    r"|结论[是：]|批准|采纳|一致(?:同意|通过)|(?:表决|投票|全票|原则)通过|通过[了。，！]"
)
_COMMITMENT = Lazy(
    r"\b(?:we(?:'ll| will| shall| won't|(?:'re| are) (?:not )?(?:\w+ing|gonna))|let's|let us|from now on|effective)\b"
    r"|^(?:(?:so|then|ok|okay|right|fine|good)\W+)+we\b|那就|(?:我们|咱们)就|即日起|从.{1,8}(?:起|开始)"
)
_PROPOSAL = Lazy(
    r"\b(?:propos\w+|suggest\w*|recommend\w*|i move|(?:how|what) about|what if|why (?:don't|not)|i'd|i say|my \w+ (?:is"
    r"|would)|we (?:should|could|can|ought|need to)|(?:shall|should|could|can) we|let's)\b|建议|提议|不如|要不|应该"
    r"|能不能|主张|我们可以|怎么样"
)
_CONCLUDING = Lazy(
    r"(?:so|then|ok|okay|all right|alright|right|fine|good|very well|in that case|enough|to sum up|here's)\b"
    r"|好[，,。的吧]|行[，,。]|那[就么我咱，]|既然|综合|综上|这样"
)
_ASSENT = Lazy(
    r"\W*(?:yes|yeah|yep|ok|okay|agreed|i agree|fine|good|great|sure|all right|alright|sounds|(?:that )?works|seconded"
    r"|done|deal|perfect|understood|got it|will do|no objection|makes sense|fair enough|me too|same here|aye)\b|好|行"
    r"|可以|同意|没问题|赞成|没意见|明白|收到|我同意|我也"
)
# What is accepted is only pointed at.
_POINTER = Lazy(
    r"\b(?:(?:do|try|with|for|approve|adopt|accept) (?:that|it|this)\b(?! \w+ of)|(?:motion|proposal) (?:is|carrie"
    r"|passe|fail)|(?:your|his|her|that|\w+'s) (?:plan|proposal|idea|suggestion|option|way|approach)|(?:as"
    r"|what) \w+ (?:suggest|propos|sa[iy]))|就这么|就这样[定办]|[按照].{0,6}(?:说的|方案|意见|建议|思路|提的|办法)"
    r"|(?:这个|该|的)(?:方案|建议|提议|议案)"
)
_HOUSEKEEPING = Lazy(
    r"\b(?:thanks?|bye|adjourn\w*|wrap\w* (?:\w+ )?up|see you|(?:next|the) meeting|meet again|the minutes|(?:the"
    r"|my) notes|anything else|other business|call it a day|(?:stop|end|finish|leave it) (?:t?here|now)|that's (?:all"
    r"|it)|out of time|talk (?:soon|later)|lunch)\b|散会|谢谢|辛苦|到这[里儿]|到此|下次(?:会|再)|纪要|再见"
)
_ERRAND = Lazy(r"\bi(?:'ll| will| can|'m going to)\b|我(?:来|去|会|负责|马上|今天|明天|下午|这就|回去)")
_HEDGE = Lazy(r"\b(?:maybe|perhaps|might|could|if|unless|i guess|not sure|worr\w+)\b|也许|可能|如果|要是|担心")
_GROPING = Lazy(r"\b(?:uh|um|er|you know|i mean|like|kind of|sort of|(\w+) \1)\b|[嗯呃啊]|这个|那个|就是|的话")
_UNDECIDED = Lazy(
    r"(?:n't|\bnot|\bno|\byet to|\bneed(?: to)?(?: make)?(?: an?)?|\bbefore \w+) (?:\w+ )?(?:decid|decision|agree|settl"
    r"|consensus)|[没未][有能]?(?:决定|定|结论)|再(?:决定|定)"
)

_FEWEST_LAST, _MOST_LAST, _LAST_SHARE = 12, 120, 0.25  # of the sentences, that are a meeting's end
_LONG_MEETING = 100  # sentences
_ENOUGH, _MORE_IF_LONG, _MORE_FOR_TWO = 3.0, 1.5, 1.0  # A talk of two is seldom a meeting.
_LONGEST_DECISION = 40  # words
_TURNS_BACK = 10


@dataclass(frozen=True, eq=False)
class _Remark(Statement):
    turn: int
    speaker: str

    @cached_property
    def content(self) -> frozenset[str]:
        """Beyond the words by which it decides or assents."""
        text = self.text
        for cue in (_POINTER, _VERDICT, _ASSENT):
            text = cue.compiled.sub(" ", text)
        return content(text) - {"let"}

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？"))

    @property
    def is_verdict(self) -> bool:
        if self.is_question or _UNDECIDED.search(self.text):
            return False
        accepts = _POINTER.search(self.text) and self.only_assents and _COMMITMENT.search(self.text)
        return bool(accepts or _VERDICT.search(self.text))

    @property
    def proposes(self) -> bool:
        return self.is_verdict or bool(_PROPOSAL.search(self.text) or _COMMITMENT.search(self.text))

    @property
    def only_assents(self) -> bool:
        return len(self.content) < 2 or bool(_POINTER.search(self.text) and len(self.content) < 4)

    @property
    def rambles(self) -> bool:
        """Whoever sums up does it briefly, and without groping for words."""
        longest = _LONGEST_DECISION * (2 if is_chinese(self.text) else 1)
        return count_words(self.text) > longest or len(_GROPING.findall(self.text)) > 1

    @property
    def is_business(self) -> bool:
        return not (self.only_assents or self.rambles or _HOUSEKEEPING.search(self.text) or _ERRAND.search(self.text))


def decision(source: Source) -> Seating:
    remarks = _remarks(source.story)
    if (speakers := len({remark.speaker for remark in remarks})) < 2:
        return Seating()
    last = remarks[-min(max(_FEWEST_LAST, round(_LAST_SHARE * len(remarks))), _MOST_LAST) :]
    turns = {turn: list(own) for turn, own in groupby(remarks[-2 * _MOST_LAST :], attrgetter("turn"))}
    discussed: dict[str, int] = {}  # the first turn with each word
    for remark in remarks[-2 * _MOST_LAST :]:
        for word in remark.content:
            discussed.setdefault(word, remark.turn)
    scores = {
        remark: _score(remark, turns, discussed) + 1.5 * at / len(last) + 0.5 * (remark.speaker == remarks[0].speaker)
        for at, remark in enumerate(last, 1)
        if not remark.rambles and (remark.is_verdict or len(last) - at < _FEWEST_LAST)
    }
    is_long = len(remarks) > _LONG_MEETING
    enough = _ENOUGH + _MORE_IF_LONG * is_long + _MORE_FOR_TWO * (speakers == 2)
    for remark in sorted(scores, key=lambda remark: -scores[remark]):
        if scores[remark] >= enough + is_long * (not remark.is_verdict) and (seats := _seats(remark, turns, is_long)):
            return Seating(seats)
    return Seating()


def _remarks(story: Sequence[Sentence]) -> list[_Remark]:
    spoken = ((place, sentence) for place, sentence in enumerate(story) if sentence.speaker)
    turns = groupby(spoken, lambda pair: pair[1].speaker)
    return [_Remark(place, each.speech, turn, name) for turn, (name, own) in enumerate(turns) for place, each in own]


def _score(remark: _Remark, turns: dict[int, list[_Remark]], discussed: dict[str, int]) -> float:
    text, turn = remark.text, turns[remark.turn]
    if remark.only_assents and not remark.is_verdict:
        return -10.0
    answer = turns.get(remark.turn + 1, [])[:1]
    is_accepted = any(_ASSENT.match(each.text) or _ERRAND.search(each.text) for each in answer)
    is_proposal = is_accepted and _PROPOSAL.search(text)
    commits, concludes = _COMMITMENT.search(text), _CONCLUDING.match(text) or _CONCLUDING.match(turn[0].text)
    signs = [
        (-1.0, not (remark.is_verdict or is_proposal or commits or concludes)),
        (-1.0, _GROPING.search(text)),
        (3.0, remark.is_verdict),
        (1.5, is_proposal or commits),
        (1.0, concludes),
        (1.0, is_accepted),
        (1.0, any(discussed[word] < remark.turn for word in remark.content)),
        (-1.0, _ERRAND.search(text)),
        (-2.0, not is_proposal and _HEDGE.search(text)),
        (-3.0, not is_proposal and remark.is_question),
        (-3.0, _HOUSEKEEPING.search(text) and not remark.is_verdict),
    ]
    return sum(weight for weight, is_present in signs if is_present)


def _seats(best: _Remark, turns: dict[int, list[_Remark]], is_long: bool) -> list[Seat]:
    """None if what was decided is not to be found. A long meeting has many small agreements, so more is asked."""
    least = 3 if is_long else 2  # words of content
    if not best.only_assents:
        least += 2 * (not best.proposes)
        return [Seat("decision", [best.place])] * (len(best.content) >= least)
    # "That settles it. We move in May."
    beside = [
        each.place
        for each in turns[best.turn]
        if each.is_business and not each.is_question and len(each.content) >= least
    ]
    proposal = _proposal(best, turns)
    if proposal and is_long and not (proposal.proposes and len(proposal.content) >= least):
        proposal = None
    if proposal is None or (beside and not _POINTER.search(best.text)):
        return [Seat("decision", beside)] * bool(beside)
    if proposal.is_verdict or (_COMMITMENT.search(proposal.text) and not _PROPOSAL.search(proposal.text)):
        return [Seat("decision", [proposal.place])]
    assent = max((each for each in turns[best.turn] if each.is_verdict), key=lambda each: len(each.text))
    return [Seat("proposal", [proposal.place]), Seat("decision", [assent.place])]


def _proposal(assent: _Remark, turns: dict[int, list[_Remark]]) -> _Remark | None:
    """The nearest statement that proposes, by whoever the assent names and about whatever it does."""
    earlier = [remark for own in turns.values() for remark in own if remark.place < assent.place]
    named = [remark for remark in earlier if _is_named(remark.speaker, assent.text) and remark.is_business]
    near = named or [
        remark for remark in earlier if remark.is_business and 0 < assent.turn - remark.turn <= _TURNS_BACK
    ]

    def fitness(remark: _Remark) -> tuple[bool, bool, bool, int, int]:
        shares = bool(assent.content & remark.content)
        return remark.proposes, shares, remark.proposes or not remark.is_question, remark.turn, len(remark.content)

    return max(near, key=fitness, default=None)


def _is_named(speaker: str, text: str) -> bool:
    name = plain(speaker)
    return any(f"{word}'s" in text or f"{word} s" in text or f"{word} p" in text for word in name.split()) or (
        not name.isascii() and any(called in text for called in (name, f"小{name[0]}", f"老{name[0]}"))
    )
