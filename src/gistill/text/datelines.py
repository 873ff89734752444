"""The place, date, agency and reporter that stand before a news story's first words."""

from gistill.text.patterns import Lazy

_AGENCY = (
    r"(?:CNN\w*(?:\.com)?|Reuters|AP|AFP|UPI|Xinhua|Bloomberg|dpa|EFE|ANSA|PTI|IANS|ANI|AAP|CBS|NPR|Kyodo|Yonhap|TASS"
    r"|BUSINESS WIRE|GLOBE NEWSWIRE|cnn|reuters|ap|afp)"
)
_PLACE = r"(?:(?:(?:[A-Z][\w'/-]{0,20}|[A-Z][\w.]{0,4}\.),? ){1,6}(?:\d{1,2},? (?:\d{4} )?)?|(?:[a-z]+ (?:, )?){1,3})?"
_DASH = r"(?:--?|[–—]+)"
_WESTERN = Lazy(
    rf"(?:(?P<place>{_PLACE})(?:\( ?|-lrb- )(?:{_AGENCY}(?: ?\)| -rrb-) ?(?P<dash>{_DASH} ?)?"
    rf"|[A-Z][\w .&]{{1,30}}\) ?{_DASH} )"
    rf"|[A-Z][A-Z.' ]{{3,25}}(?:, [A-Z][\w. ]{{1,20}}){{0,2}} ?(?:--|[–—]) ?(?=[\"“]?[A-Z]))"
)
_CREDIT = r"[（(【\[][^（()）【】]{0,16}(?:记者|記者|通讯员|通訊員|编辑|編輯)[^（()）【】]{0,30}[）)】\]]"
_CHINESE = Lazy(
    r"(?!据|據)(?:(?:【?(?:\w{1,8}[网網社报報]|本台)\w{0,10}?(?:\d{1,2}月\d{1,2}日)?(?:[电電讯訊]|消息(?![，,]))】?"
    rf"(?:[\s：:]+|(?<=[报報][讯訊])[，,]|(?<=日[电電讯訊])[，,]|(?=[（(【])|(?<=日[电電讯訊])|(?<=[报報][讯訊])|(?<=】))|{_CREDIT}[：:]?)\s*){{1,3}}"
    r"(?:[（(][^\W\d]{2,4}(?: [^\W\d]{2,4}){0,3}[）)]\s*)?：?"
)
_CLOSING_CREDIT = Lazy(rf"(?<=[。！？”])(?:\s*(?:{_CREDIT}|[（(]完[）)])){{1,3}}$")
_WESTERN_SIGNS = ("CNN", "cnn", "euters", "AP)", "AFP)", ") -", ")-", "–", "—")
_CHINESE_SIGNS = ("电", "電", "讯", "訊", "消息", "者", "员", "員", "辑", "輯")


def credit_length(closing: str) -> int:
    """How many characters of a paragraph's end are a reporter's credit."""
    found = None if closing.isascii() else _CLOSING_CREDIT.search(closing)
    return len(found[0]) if found else 0


def dateline_length(opening: str) -> int:
    """How many characters of a paragraph's opening are a dateline or a reporter's credit."""
    if not opening.isascii() and any(sign in opening[:40] for sign in _CHINESE_SIGNS):
        found = _CHINESE.match(opening)
        return found.end() if found else 0
    bracketed = ("(" in opening or "-lrb-" in opening) and any(sign in opening for sign in _WESTERN_SIGNS)
    if not (bracketed or (opening[:4].isupper() and any(dash in opening for dash in ("--", "–", "—")))):
        return 0
    if not (found := _WESTERN.match(opening)):
        return 0
    # "The Associated Press (AP) said" is a sentence's own subject, and "Ana Li (Leeds) - absent" its own words.
    place, following = found["place"], opening[found.end() : found.end() + 1]
    if place and place.islower() and not opening.islower():
        return 0
    if place and not found["dash"] and (not following.isupper() or not (place[:3].isupper() or "CNN" in found[0])):
        return 0
    return found.end()
