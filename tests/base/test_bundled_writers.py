"""--abstractive and the English --headline, on the real base."""

import os
import subprocess
import sys

import pytest
from stories import FERRY, TOWER

import gistill
from gistill import GistillError
from gistill.text.tokens import words_of

CHINESE = "东港钢铁上半年营收下滑，已经连续两年亏损。它的竞争对手西岭钢铁则盈利12亿元，同比增长40%。"
FRENCH = "Le conseil a voté mardi la fermeture du pont. Les travaux vont durer deux ans et la ville ne paiera pas tout."


@pytest.mark.parametrize("options", [{}, {"max_words": 25}, {"sentences": 1}])
def test_abstractive_writes_within_the_limit_and_adds_no_name_or_number(options):
    summary = gistill.summarize(TOWER, abstractive=True, **options)
    assert (summary.made, summary.unsupported) == ("written", [])
    assert len(summary.text.split()) <= options.get("max_words", 90)
    assert len(summary.text.splitlines()) <= options.get("sentences", 6)


def test_the_focus_decides_what_is_read_of_several_long_texts():
    texts = [TOWER] * 20 + [FERRY]
    assert "ferry" in gistill.summarize(texts, abstractive=True, focus="the ferry").text.lower()


def test_a_headline_is_one_short_line_of_the_sources_words():
    headline = gistill.summarize(FERRY, headline=True).text
    assert "\n" not in headline and not headline.endswith(".") and len(headline.split()) <= 28
    assert set(words_of(headline)) <= set(words_of(FERRY))


def test_a_headline_that_cannot_fit_is_cut_and_says_so():
    sentence = "The council of the old harbour town has voted to close its only bridge for two whole years."
    assert gistill.summarize(f"{sentence} {sentence}", headline=True, max_words=4).text.endswith("…")


def test_a_headline_keeps_a_fear_a_fear():
    text = "Villagers have voiced fears that the missing boy was taken by a gang. The search goes on. Dogs are helping."
    headline = gistill.summarize(text, headline=True).text
    assert "gang" not in headline or "fears" in headline


@pytest.mark.parametrize(("text", "message"), [(CHINESE, "For Chinese, --headline"), (FRENCH, '"fr".* Leave it out')])
def test_other_languages_are_told_what_there_is_instead(text, message):
    with pytest.raises(GistillError, match=message):
        gistill.summarize(text, abstractive=True)


def command(text, flag, **environment):
    script = "import sys; sys.modules['torch'] = None; from gistill.cli import main; main()"
    arguments = [sys.executable, "-c", script, "summarize", "-", flag]
    environment = os.environ | {"HF_HUB_OFFLINE": "1"} | environment
    return subprocess.run(arguments, input=text, env=environment, capture_output=True, text=True)


def test_once_downloaded_it_needs_neither_the_network_nor_torch():
    expected = gistill.summarize(TOWER, abstractive=True).text
    assert command(TOWER, "--abstractive").stdout.strip() == expected


def test_without_the_network_the_error_says_how_to_fetch_the_base(tmp_path):
    result = command(TOWER, "--headline", HF_HUB_CACHE=str(tmp_path))
    [line] = result.stderr.splitlines()
    assert result.returncode and "hf download google/flan-t5-small --revision 0fc9ddf" in line
    assert command(CHINESE, "--headline", HF_HUB_CACHE=str(tmp_path)).returncode == 0
