"""Keeping one item's failure from the rest of its batch."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from gistill.errors import GistillError

Item = TypeVar("Item")
Result = TypeVar("Result")


def together_or_singly(
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    errors: tuple[type[Exception], ...],
    failed: Callable[[Item, Exception], Result],
) -> list[Result]:
    """After one of `errors`, each item is tried alone, and `failed` gives the result of any that fails again."""
    try:
        return work(items)
    except GistillError:  # No item is at fault, so every one would fail.
        raise
    except errors as error:
        if len(items) > 1:
            return [result for item in items for result in together_or_singly(work, [item], errors, failed)]
        return [failed(items[0], error)]
