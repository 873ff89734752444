"""Posts run the items of a list together, with a bare number or a star before each."""

import re
from collections.abc import Mapping

_WORD = "[一-鿿“]"
# In 1月…；2月…；3月…, the numbers are part of what is said.
_BARE = re.compile(rf"(?:^|[；;。：\n])1({_WORD}).{{0,80}}[；;。\n]2({_WORD}).{{0,80}}[；;。\n]3(?!\1|\2){_WORD}", re.S)
_RUN_IN = re.compile(
    r"(?<![\d、])2、\D.{0,80}(?<![\d、])3、\D|(?<![、第])二、[^三第].{0,80}(?<![、第])三、[^四]|①.{0,80}②", re.S
)
_STARRED = re.compile(rf"(?:\*{_WORD}[^*]{{0,40}}){{3}}")
_MENDS = {
    _BARE: (re.compile(rf"(?:^|(?<=[；;：]))(\d\d?)(?![年月日号万亿])(?={_WORD})"), r"\1、"),
    _RUN_IN: (re.compile(r"(?<=[一-鿿”）])(?<![第十、])(?=(?:\d\d?|[二三四五六七八九十])、\D|[②-⑳])"), "；"),
    _STARRED: (re.compile(rf"(?<=[^：])\*(?={_WORD})"), "；1、"),
}


def with_items_apart(texts: Mapping[int, str]) -> Mapping[int, str]:
    """Of sentences under their numbers."""
    whole = "\n".join(texts.values())
    for is_list, (place, mark) in _MENDS.items():
        if is_list.search(whole):
            return {number: place.sub(mark, text) for number, text in texts.items()}
    return texts
