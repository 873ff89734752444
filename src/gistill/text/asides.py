"""What stands beside a document's thread: code, captions, footnotes, contents, bylines and credits."""

from collections.abc import Sequence

from gistill.text.languages import is_wordy
from gistill.text.lines import Line, Numbered, claim, indent_of, paragraph_end
from gistill.text.patterns import Lazy
from gistill.text.wrapping import is_finished

CAPTION = Lazy(
    r"(?:(?:Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Chart|Listing|Algorithm|Tableau|Abbildung|Tabelle) ?"
    r"(?:[A-Z]?\d{1,3}(?:[.-]\d{1,2})?[a-z]?|[IVX]{1,4})(?: ?[:|–—]|\. | - |\.?$| (?=[A-Z][a-z]+ ))"
    r"|[图圖表] ?\d{1,3}(?:[.-]\d{1,2})?[\s：:](?!\s*(?:所示|显示|给出|列出|是|为|中|可)))"
)
_NAMES = r"(?:[A-Z][\w.'’-]{0,20},? ?){2,4}"
_CREDIT = Lazy(
    r"(?:Photo(?:graph)?s?|PHOTO|Image|Picture|Illustration|Credit|Caption|Source)(?: credit| source| caption)?: "
    r"|(?:Photo(?:graph)?|Image|Illustration)s? (?:by|courtesy) [^.]{1,60}\.?$"
    rf"|(?:By|BY|Written by) {_NAMES}(?:(?:and|AND|for|\|) [^.]{{1,50}})?$|\(?(?:Reporting|Editing|Writing) by "
    r"|(?:Published|PUBLISHED|(?:Last )?[Uu]pdated|UPDATED|Posted):? [^.]{0,20}\d[^.]{0,40}$"
    r"|(?:Copyright |© ?)(?:© ?|\(c\) )?\d{4}|Page \d{1,4}(?: of \d{1,4})?$|Advertisement$|ADVERTISEMENT$"
    r"|\[\^[\w-]{1,30}\]: |\[[^\]]{1,40}\]: \S+$|\[?!\[.*\)$|[¹²³⁴⁵⁶⁷⁸⁹†‡]|https?://\S+$|</?[a-z].*>$|<!--"
    r"|[（(【]?(?:责任编辑|責任編輯|责编|编辑|来源|來源|图片来源|摄影|作者|原标题)[：:].{0,50}$|[（(]?(?:资料图|图为).{0,80}$"
    r"|.{0,30}记者 ?\S{2,4} ?[/ ]?摄[）)]?$"
)
ASIDE_OPENINGS = (
    *("Fig", "FIG", "Tab", "TAB", "Chart", "Listing", "Algorithm", "Abbildung", "Photo", "PHOTO", "Image", "Picture"),
    *(
        "Illus",
        "Credit",
        "Caption",
        "Source",
        "By ",
        "BY ",
        "Written",
        "Reporting",
        "Editing",
        "Writing",
        "Publ",
        "PUBL",
    ),
    *("Last up", "Last Up", "Updated", "UPDATED", "Posted", "Copyright", "Page ", "Advert", "ADVERT", "http"),
    *"([!<©¹²³⁴⁵⁶⁷⁸⁹†‡（【图圖表责責编来來摄作原资",
)
_LEADER = Lazy(r"(?:\.{4}|(?:\. ){3}\.?|…{2}|·{4})\s{0,9}(?:\d{1,4}|[ivx]{1,5})$")
_CONTENTS = frozenset(["contents", "table of contents", "目录", "目錄", "目 录", "sommaire", "inhalt"])
_CODE = Lazy(r"^(?:\$ |>>> |(?:def|class|import|from|pip|npm|git|sudo|cd|make) )|[{};]$| = |\w\(.*\)| --?[a-z]")
_LONGEST_CAPTION = 500


def find_code(text: str, lines: Sequence[Line], unusual: Numbered) -> None:
    """Fenced code, a file's front matter, and indented lines that are no prose."""
    fence = None
    for at, line in unusual:
        if line.text.startswith(("```", "~~~")) and line.kind is None:
            if fence is not None and line.text.startswith(lines[fence].text[:3]):
                claim(lines[fence : at + 1], "aside")
                fence = None
            elif fence is None and line.text.count("```") < 2 and not (line.text[0] == "~" and not line.spaced):
                fence = at
        elif line.spaced and line.kind is None and fence is None and text.endswith(("    ", "\t"), 0, line.start):
            end = at + 1
            while end < len(lines) and not lines[end].spaced and indent_of(text, lines[end]) >= 4:
                end += 1
            if all(map(_is_code, lines[at:end])) and _CODE.search(line.text[:200]):
                claim(lines[at:end], "aside")
    if lines and lines[0].text == "---":
        closing = next((at for at, line in enumerate(lines[1:30], 1) if line.text == "---"), 0)
        if closing and ":" in lines[1].text[:20] and not lines[1].spaced:
            claim(lines[: closing + 1], "aside")


def _is_code(line: Line) -> bool:
    return line.text[0] in "#/" or not (is_finished(line.text) or is_wordy(line.text))


def find_asides(lines: Sequence[Line], unusual: Numbered) -> None:
    for at, line in unusual:
        text = line.text
        if len(text) < 25 and text.strip("#=*:： ").lower() in _CONTENTS:
            _contents(lines, at)
        elif line.kind:
            continue
        elif (
            text[-1] in "0123456789ivx"
            and (".." in text or ". ." in text or "…" in text)
            and _LEADER.search(text[-30:])
        ) or (text.isdigit() and len(text) < 5):
            line.open("aside")
        elif (text.startswith(ASIDE_OPENINGS) or "摄" in text[-2:]) and len(text) < _LONGEST_CAPTION:
            if line.wrapped and not is_finished(lines[at - 1].text):
                continue
            if CAPTION.match(text) or (text.startswith("[^") and _CREDIT.match(text)):
                claim(lines[at : _caption_end(lines, at)], "aside")
            elif _CREDIT.match(text) and len(text) < 200 and not _goes_on(lines, at):
                line.open("aside")


def _goes_on(lines: Sequence[Line], at: int) -> bool:
    return at + 1 < len(lines) and lines[at + 1].wrapped and lines[at + 1].text[0].islower()


def _caption_end(lines: Sequence[Line], at: int) -> int:
    """Text pasted from a PDF can run straight on after a caption, so a long one ends at its first full line."""
    window = lines[at : at + 8]
    size = paragraph_end(window, 0)
    if size < 6:
        return at + size
    return at + next((count for count, line in enumerate(window[:5], 1) if is_finished(line.text)), 1)


def _contents(lines: Sequence[Line], heading: int) -> None:
    """The short lines under "Contents", up to the first that one of them announced."""
    seen: set[str] = set()
    end = heading + 1
    while end < min(len(lines), heading + 300) and lines[end].kind != "heading":
        line = lines[end]
        title = "".join(filter(str.isalpha, line.text[:100])).lower()
        if title in seen or title in _CONTENTS or len(line.text) > 120 or is_finished(line.text):
            break
        if not (line.text[-1] in "0123456789)" or line.text.count(" ") < 8):
            break
        seen.add(title or "?" * end)
        end += 1
    if end - heading > 3:
        claim(lines[heading + 1 : end], "aside")
        if lines[heading].kind is None:
            lines[heading].open("heading")
