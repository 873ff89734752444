import threading
from contextlib import closing

import pytest

from gistill.bulk.dealing import AHEAD, Dealer


def test_results_keep_their_order_and_only_so_many_items_are_held():
    """The first item is answered after the five behind it."""
    taken, overtaken = [], threading.Event()

    def ask(worker, number):
        if number == 0:
            assert overtaken.wait(60)
        if number == 5:
            overtaken.set()
        return worker, number * number

    with closing(Dealer(["a", "b"])) as dealer:
        answers = []
        for number, answer in dealer.deal(ask, (taken.append(number) or number for number in range(40))):
            assert len(taken) <= number + 2 * AHEAD
            answers.append(answer)
    assert [square for _, square in answers] == [number * number for number in range(40)]
    assert answers[0][0] not in {worker for worker, _ in answers[1:6]}


def test_a_failure_comes_after_the_results_before_it():
    seen = []
    with closing(Dealer(["a", "b"])) as dealer, pytest.raises(ZeroDivisionError):
        seen.extend(result for _, result in dealer.deal(lambda _, number: 6 // number, [3, 2, 1, 0, 6]))
    assert seen == [2, 3, 6]
