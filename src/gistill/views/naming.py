"""Short names for files and folders, for pages that are passed on."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

_NUMBERED = re.compile(r"(.*?)( \(\d+\))?", re.DOTALL)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Of a name that is a path, as much of its end as tells it from the others. Other names stay as they are."""
    parts = {name: _parts(name) for name in names}
    uses = Counter(own[-size:] for own in parts.values() for size in range(1, len(own) + 1))

    def short(name: str) -> str:
        own = parts[name]
        telling = (size for size in range(1, len(own)) if uses[own[-size:]] == 1)
        return name if len(own) < 2 else str(PurePath(*own[-next(telling, len(own)) :]))

    return {name: short(name) for name in parts}


def _parts(name: str) -> tuple[str, ...]:
    """A system that is named twice has a number after its path."""
    path = _NUMBERED.fullmatch(name)[1]  # type: ignore[index]
    # Unlike pathlib, os.path takes a name that is too long for a file as one that does not exist.
    is_path = PurePath(path).is_absolute() or os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111
    return PurePath(name).parts if is_path else (name,)
