import pytest

from gistill.errors import GistillError
from gistill.retrying import together_or_singly


def inverses(numbers):
    return [1 / number for number in numbers]


def test_only_the_item_that_fails_is_lost():
    results = together_or_singly(inverses, [2, 0, 4], (ArithmeticError,), lambda item, error: (item, type(error)))
    assert results == [0.5, (0, ZeroDivisionError), 0.25]


def test_an_error_that_is_not_named_is_raised():
    with pytest.raises(TypeError):
        together_or_singly(inverses, [2, "two"], (ArithmeticError,), lambda item, error: None)


def test_a_fault_of_no_item_is_raised_at_once():
    batches = []

    def refuse(batch):
        batches.append(batch)
        raise GistillError("the model is damaged.")

    with pytest.raises(GistillError):
        together_or_singly(refuse, [1, 2], (Exception,), lambda item, error: None)
    assert batches == [[1, 2]]
