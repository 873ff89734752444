"""One page's lines in reading order: columns apart, line numbers gone, and the rows of tables marked."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from gistill.files.readers.pdf.spans import GAP, Face, Span, spelled
from gistill.files.readers.raised import CLOSE, OPEN
from gistill.text.wrapping import is_finished, is_wide

_MOST_GUTTERS = 5
_INSIDE_GUTTER = 4.0  # points before a column, whose lines do not all begin at the same place


@dataclass(slots=True, eq=False)
class Line:
    """Or, until the columns are known, as much of one as no wide gap breaks."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    upright: bool = True
    tabular: bool = False  # its text has a tab between cells
    face: Face = "plain"  # if all of it has that face

    @property
    def is_wordy(self) -> bool:
        return self.text.count(" ") >= 3 or (len(self.text) >= 10 and is_wide(self.text[len(self.text) // 2]))

    def is_beside(self, other: "Line | Span") -> bool:
        """Whether the other goes on from it on the same line, perhaps raised or lowered."""
        size = max(self.size, other.size)
        return abs(other.baseline - self.baseline) < 0.7 * size and other.left > self.right - size


def lines_of(spans: list[Span]) -> list[Line]:
    upright = _without_line_numbers([span for span in spans if span.upright])
    fragments = _fragments(upright)
    for gutter in _gutters(fragments):
        fragments = _by_column(fragments, gutter)
    turned = [Line(spelled(span.text), 0, 0, 0, span.size, upright=False) for span in spans if not span.upright]
    return [line for line in _joined(_rows(fragments)) + turned if line.text.strip()]


def _without_line_numbers(spans: list[Span]) -> list[Span]:
    """They stand in a margin, and count on at the pace of the lines, as the numbers of paragraphs do not."""
    numbers = [span for span in spans if span.text.isdecimal() and len(span.text) < 6]
    wide = [span for span in spans if span.right - span.left > 8 * span.size]
    if len(numbers) < 3 or not wide:
        return spans
    size = median(span.size for span in wide)
    left = sorted(span.left for span in wide)[len(wide) // 10]
    right = sorted(span.right for span in wide)[-1 - len(wide) // 10]
    counting = [
        *_counting([span for span in numbers if span.left < left - 0.3 * span.size], size),
        *_counting([span for span in numbers if span.left > right + 0.5 * span.size], size),
    ]
    if counting:  # the other columns' numbers are in the gutters
        for edge, _ in Counter(round(span.right) for span in numbers if left < span.left < right).most_common(2):
            counting += _counting([span for span in numbers if abs(span.right - edge) < 1.5], size)
    gone = set(map(id, counting))
    return [span for span in spans if id(span) not in gone]


def _counting(numbers: list[Span], size: float) -> list[Span]:
    """All of them or none."""
    steps = [
        (above.baseline - below.baseline) / step
        for above, below in pairwise(sorted(numbers, key=lambda span: -span.baseline))
        if (step := int(below.text) - int(above.text)) in (1, 5, 10)
    ]
    return numbers if len(steps) >= max(2, 0.7 * (len(numbers) - 1)) and median(steps) < 2.9 * size else []


def _fragments(spans: list[Span]) -> list[Line]:
    groups: list[tuple[Line, list[Span]]] = []
    for span in spans:
        if groups and (line := groups[-1][0]).is_beside(span) and span.left - line.right < GAP * line.size * 1.001:
            members = groups[-1][1]
            # The line's own baseline and size are those of its longest stretch, or of what a short one is raised on.
            if (len(span.text) > len(line.text) and span.size > 0.85 * line.size) or (
                span.size > 1.15 * line.size and len(line.text) < 4
            ):
                line.text, line.baseline, line.size = span.text, span.baseline, span.size
            line.right = max(line.right, span.right)
            members.append(span)
        else:
            groups.append((Line(span.text, span.left, span.right, span.baseline, span.size), [span]))
    for line, members in groups:
        line.text, line.face = spelled(_text_of(line, members)), _face_of(members)
    return [line for line, _ in groups]


def _face_of(parts: list[Span] | list[Line]) -> Face:
    faces = {part.face for part in parts if len(part.text) > 3}
    return faces.pop() if len(faces) == 1 else "plain"


def _text_of(line: Line, spans: list[Span]) -> str:
    texts, right = list[str](), spans[0].left
    for span in spans:
        is_raised = span.baseline - line.baseline > 0.15 * line.size and span.size < 0.95 * line.size
        is_spaced = texts and (
            span.left - right > 0.2 * line.size or (span.spaced and span.left - right > 0.1 * line.size)
        )
        texts += [" " * bool(is_spaced), OPEN + span.text + CLOSE if is_raised else span.text]
        right = span.right
    return "".join(texts)


def _gutters(fragments: list[Line]) -> list[float]:
    """Where lines begin beside other lines, from the right."""
    starts = Counter(
        round(below.left)
        for above, below in pairwise(fragments)
        if below.left > above.right and below.is_wordy and abs(above.baseline - below.baseline) < 2 * below.size
    )
    return sorted(
        (left - _INSIDE_GUTTER for left, count in starts.most_common(_MOST_GUTTERS) if count > 1), reverse=True
    )


def _by_column(fragments: list[Line], gutter: float) -> list[Line]:
    """Most programs draw one column after the other, but some draw row by row."""
    ordered: list[Line] = []
    for crosses, group in groupby(fragments, lambda line: line.left < gutter < line.right):
        run = list(group)
        left, right = [line for line in run if line.left < gutter], [line for line in run if line.left >= gutter]
        returns = sum(above.left >= gutter > below.left for above, below in pairwise(run))
        alternates = not crosses and returns and returns * 3 >= min(len(left), len(right))
        ordered += left + right if alternates and _flows(left) and _flows(right) else run
    return ordered


def _flows(lines: list[Line]) -> bool:
    """Whether they are a column of prose, and not one of a table."""
    running_on = sum(
        not is_finished(above.text) and (below.text[:1].islower() or is_wide(below.text[:1]))
        for above, below in pairwise(lines)
    )
    return sum(line.is_wordy for line in lines) * 2 > len(lines) and running_on * 5 >= len(lines)


def _rows(fragments: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for fragment in fragments:
        if rows and rows[-1][-1].is_beside(fragment):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return rows


def _joined(rows: list[list[Line]]) -> list[Line]:
    lines = []
    for at, row in enumerate(rows):
        main = max(row, key=lambda cell: len(cell.text))
        tabular = (
            len(row) > 1
            and any(_is_aligned(row, rows[near]) for near in (at - 1, at + 1) if 0 <= near < len(rows))
            and not _is_justified(row, rows[max(at - 4, 0) : at + 5])
        )
        text = ("\t" if tabular else " ").join(cell.text for cell in row)
        lines.append(
            Line(text, row[0].left, row[-1].right, main.baseline, main.size, tabular=tabular, face=_face_of(row))
        )
    return lines


def _is_justified(row: list[Line], near: list[list[Line]]) -> bool:
    """Whether its gaps are spaces that were stretched, all alike, so that it ends where the lines of prose do."""
    gaps = [second.left - first.right for first, second in pairwise(row)]
    return (
        max(gaps) - min(gaps) < 0.3 * row[0].size
        and sum(cell.text[:1].isalpha() for cell in row) * 2 > len(row)
        and any(len(other) == 1 and other[0].is_wordy and abs(other[0].right - row[-1].right) < 2 for other in near)
    )


def _is_aligned(row: list[Line], other: list[Line]) -> bool:
    """Whether two rows are of one table. A list has gaps too, after its markers."""
    if len(other) < 2 or abs(row[0].baseline - other[0].baseline) > 4 * row[0].size or len(row) * len(other) > 2000:
        return False
    if any(len(cells) == 2 and len(cells[0].text) < 7 and cells[1].is_wordy for cells in (row, other)):
        return False
    shared = sum(
        min(second.left, fourth.left) - max(first.right, third.right) > GAP * first.size
        for first, second in pairwise(row)
        for third, fourth in pairwise(other)
    )
    return shared >= 0.7 * (max(len(row), len(other)) - 1)
