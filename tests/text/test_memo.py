from concurrent.futures import ThreadPoolExecutor

from gistill.text import memo
from gistill.text.memo import Memo
from gistill.text.tokens import keys_of


def test_only_short_words_are_kept():
    known = Memo(len)
    assert (known["word"], known["x" * 1000]) == (4, 1000)
    assert list(known) == ["word"]


def test_a_full_memo_starts_afresh_while_threads_share_it(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_WORDS", 10)
    known, threads = Memo(int), 4
    with ThreadPoolExecutor(threads) as pool:
        totals = list(pool.map(lambda _: sum(known[str(number)] for number in range(20_000)), range(threads)))
    assert totals == [sum(range(20_000))] * threads
    assert len(known) <= 10 + threads


def test_a_caller_may_change_its_keys():
    keys_of("word").append("more")
    assert keys_of("word") == ["word"]
