"""A paper's aim, method and finding, each from the sections that tell it."""

from gistill.summarizing.divisions import divisions_of
from gistill.summarizing.seats.seating import Bar, Claim, Seat, Seating
from gistill.summarizing.seats.wording import plain
from gistill.summarizing.source import Source
from gistill.text.patterns import Lazy

_PARTS = Lazy(
    r"(?P<abstract>^abstract|^summary$|摘\s*要)|(?P<aim>^introduction|^background|^motivation|^objective|^aims?\b"
    r"|引\s*言|前\s*言|绪\s*论|背景)|(?P<finding>result|finding|conclu|discussion|evaluation|结\s*果|结\s*论|讨\s*论"
    r"|结\s*语)|(?P<method>method|approach|design|materials|procedure|model|experiment|setup|方\s*法|设计|模型|实验"
    r"|试验)"
)
_WE = r"\b(?:we|i|(?:this|the present|our) (?:paper|study|work|article|trial|report))\b(?: \w+){0,2}? "
_OURS = Lazy(r"\b(?:we|our|results|experiments)\b|本文|我们")
_THEIRS = Lazy(r"(?:\S+ ){1,4}\(\d{4}")  # as in "Hale et al. (2019) found"
_CUES: dict[Claim, Lazy] = {
    "aim": Lazy(
        rf"{_WE}(?:propos|present|introduc|describ|investigat|examin|stud[yi]|ask"
        r"|aim|address|explor|develop|test|assess"
        r"|set out|sought|seek|evaluat|report|consider|want)|\b(?:aim|goal|purpose"
        r"|objective|question)s? (?:of|is|was|here)\b"
        r"|\bin this (?:paper|study|work|article)|本文|本研究|旨在|目的|为了?(?:探|研究|解决|评)"
    ),
    "finding": Lazy(
        rf"{_WE}(?:f[iou]+nd|show|observ|conclud|demonstrat|achiev|obtain)"
        r"|\b(?:results?|experiments?|findings|data) (?:\w+ )?"
        r"(?:show|suggest|indicat|demonstrat|confirm|reveal)|\b(?:outperform"
        r"|improve[sd]|reduce[sd]|increased|achieve[sd]"
        r"|significantly|associated with|fell|rose)|\b(?:than|twice|times as|(?:high|low"
        r"|few|fast|bett|great)er|compared)\b|\d ?(?:%"
        r"|per ?cent)|表明|显示|发现|[优高低]于|显著|提高了|降低了|减少了"
    ),
    "method": Lazy(
        rf"{_WE}(?:\w+ed|use|train|appl|combin|comput|buil[dt]|ran|fit|took|gave|model|measur|compar)"
        r"|\bour (?:method|approach|model|system|algorithm)|\b(?:were"
        r"|was) (?:\w+ly )?(?:assign|recruit|measur|collect|randomi"
        r"|enrol|sampl|train|survey|analy)|\b(?:using|based on)\b|采用|使用|利用|基于|选取|随机|通过"
    ),
}


def paper(source: Source) -> Seating:
    divisions = divisions_of(source)
    found = [_PARTS.search(plain(division.title)) if len(division.title) < 50 else None for division in divisions]
    parts = [part.lastgroup if part else None for part in found]
    has_references = any(sentence.block.kind == "reference" for sentence in source.sentences)
    if "finding" not in parts or ("aim" in parts) + ("abstract" in parts) + ("method" in parts) + has_references < 2:
        return Seating()

    places = {sentence.number: place for place, sentence in enumerate(source.story)}
    under: dict[str, list[int]] = {name: [] for name in ("abstract", *_CUES)}
    is_opening = True  # An abstract often has no heading, and a method the heading of its subject.
    for part, division in zip(parts, divisions, strict=True):
        is_opening &= part in (None, "abstract")
        name = part or ("abstract" if is_opening else "method" if "method" not in parts else "")
        under.get(name, []).extend(places[sentence.number] for sentence in division.body)
    kept = {places[sentence.number] for division in divisions for sentence in division.body}
    barred: dict[int, Bar] = {
        at: "back matter" for at, each in enumerate(source.story) if each.is_prose and at not in kept
    }

    def cued(claim: Claim, among: list[int]) -> list[int]:
        texts = ((at, plain(source.story[at].text)) for at in among)
        return [at for at, text in texts if _CUES[claim].search(text) and not _THEIRS.match(text)]

    opening = under["abstract"] + under["aim"]
    aims = cued("aim", opening + under["finding"]) or under["abstract"][:2] or under["aim"]
    findings = cued("finding", under["abstract"] + under["finding"]) or under["finding"]
    findings += [at for at in cued("finding", under["aim"]) if _OURS.search(plain(source.story[at].text))]
    methods = cued("method", opening + under["method"] + under["finding"]) or under["method"]
    groups: dict[Claim, list[int]] = {"aim": aims, "finding": findings, "method": methods}
    return Seating([Seat(claim, group, is_owed=False) for claim, group in groups.items()], barred)
