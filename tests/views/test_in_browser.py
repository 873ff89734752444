import random
from dataclasses import replace

import pytest
from browser import complaints, is_in_view, one, phone, point_at, tap, texts, until
from explained import HOSTILE, SHORT, STORY, chosen, dictated, summarizer
from selenium.webdriver import ActionChains, Keys
from stories import FERRY, TOWER

from gistill.views.explanation import explanation_page
from gistill.views.verdicts import score_of, wording

ALPHAS = """const canvas = arguments[0];
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return [...data].filter((_, at) => at % 4 === 3)"""


@pytest.fixture
def show(browser, tmp_path):
    def open_page(traced):
        (path := tmp_path / "page.html").write_bytes(explanation_page(traced))
        browser.get(path.as_uri())
        return traced

    yield open_page
    assert complaints(browser) == []


def word(browser, text):
    return browser.find_elements("css selector", ".word")[texts(browser, ".word").index(text)]


def test_pointing_links_summary_and_source_both_ways(browser, show):
    traced = show(dictated(summarizer(), [HOSTILE], "Soon the ferry left Zürich\n{{ 7*7 }} came first"))

    point_at(browser, word(browser, "ferry"))
    assert "".join(texts(browser, ".source .linked")) == "the ferry left Zürich"
    step = traced.passes[0].steps[2]
    assert f"Copy gate {1 - step.generating:.0%} copy" in texts(browser, ".readout span")
    assert texts(browser, ".source .attended") and texts(browser, ".legend .heat")

    point_at(browser, word(browser, "Soon"))
    assert texts(browser, ".readout span")[0] == "Soon generated"
    assert texts(browser, ".linked") == []

    point_at(browser, one(browser, '.source [data-link~="1"]'))
    assert "".join(texts(browser, ".summary .linked")) == "{{ 7*7 }} came first"
    assert texts(browser, ".source .text") == [HOSTILE]
    assert browser.title == "Why this summary"


def test_the_keyboard_walks_the_summary_and_the_map_follows(browser, show):
    show(dictated(summarizer(changes={"model.source_tokens": 9}), [STORY], SHORT))

    ActionChains(browser).send_keys(Keys.TAB * 3, Keys.RIGHT).perform()
    assert texts(browser, ".subject") == texts(browser, ".rows .chosen") == ["ferry"]
    ActionChains(browser).send_keys(Keys.END, Keys.LEFT).perform()
    assert texts(browser, ".rows span") == ["It", "takes", "24", "cars", ".", "[end]"]
    assert texts(browser, ".chart .chosen text") == ["cars"]
    ActionChains(browser).send_keys(Keys.TAB).perform()
    assert browser.switch_to.active_element == one(browser, ".why summary")


def test_mls_draws_both_attentions_and_their_sum_in_chinese(browser, show):
    source = "渡轮五月开通。票价保持不变。"
    steps = show(dictated(summarizer("mls", script="Chinese"), [source], "渡轮开通")).passes[0].steps
    one(browser, "[name=brief]").send_keys(Keys.SPACE)

    shallow, high = ([w for step in steps for w in getattr(step, name)] for name in ("attention", "high_attention"))
    both = [a + b for a, b in zip(shallow, high, strict=True)]
    for name, weights in {"attention": shallow, "high": high, "sum": both}.items():
        drawn = browser.execute_script(ALPHAS, one(browser, f"[data-map={name}] canvas"))
        assert [(alpha / 255) ** 2 * max(0.1, *weights) for alpha in drawn] == pytest.approx(weights, abs=0.004)
        assert texts(browser, f"[data-map={name}] .columns span:lang(zh)") == list(source)

    canvas = one(browser, "[data-map=high] canvas")
    point_at(browser, canvas, x=5 - canvas.size["width"] // 2)  # the first column of the middle row
    subject, weight, *_ = texts(browser, ".readout span")
    assert (subject, weight) == ("开 copied", f"Weight on “渡” {steps[2].high_attention[0]:.3f}")


def test_any_sentence_tells_how_it_fared(browser, show):
    reasons = show(chosen([TOWER], max_words=45)).reasons
    first = reasons.picks[0]
    loser = next(number for number, rating in enumerate(reasons.ratings) if rating.outcome != "chosen")

    point_at(browser, one(browser, f'.summary [data-sentence="{first.sentence}"]'))
    assert texts(browser, ".source .linked") == [TOWER.splitlines()[first.sentence]]
    assert one(browser, ".subject").text == "Choice 1."
    assert f"Then unsaid {first.unsaid:.0%}" in texts(browser, ".figure")

    tap(browser, one(browser, f'.source [data-sentence="{loser}"]'))
    until(browser, lambda: one(browser, ".subject").text == f"{wording(reasons.ratings[loser].outcome)[0]}.")
    assert f"Score {score_of(reasons.ratings[loser])}" in texts(browser, ".figure")


def test_a_line_that_was_kept_whatever_its_score_says_so(browser, show):
    traced = chosen([TOWER], sentences=1)
    picks = [replace(pick, claim="decision") for pick in traced.reasons.picks]
    show(replace(traced, reasons=replace(traced.reasons, picks=picks)))

    point_at(browser, one(browser, ".line"))
    assert "Whatever its score, it is kept as the decision" in one(browser, ".facts").text


def test_the_keyboard_walks_chosen_lines(browser, show):
    lines = show(chosen([TOWER], max_words=70)).summary.text.splitlines()

    ActionChains(browser).send_keys(Keys.TAB * 3, Keys.DOWN).perform()
    assert texts(browser, ".source .linked") == [lines[1]]
    ActionChains(browser).send_keys(Keys.ESCAPE).perform()
    assert not one(browser, ".readout").is_displayed()


def test_on_a_dark_phone_a_tap_finds_its_line_in_a_long_source_and_leads_back(browser, show):
    draw = random.Random(0)
    chatter = (" ".join(draw.sample(FERRY.lower().replace(".", "").split(), 9)).capitalize() + "." for _ in range(900))
    source = f"{' '.join(chatter)}\n\n{'=' * 300}\n\n{TOWER}"
    with phone(browser, "dark"):
        show(chosen([source], max_words=50))
        line = browser.find_elements("css selector", ".line")[-1]
        assert texts(browser, ".source .text") == [source]
        assert len("".join(texts(browser, ".fold"))) > 0.8 * len(source)

        tap(browser, line)
        until(browser, lambda: texts(browser, ".source .linked") == [line.text])
        assert is_in_view(browser, one(browser, ".source .linked")) and not is_in_view(browser, line)
        tap(browser, one(browser, ".back"))
        until(browser, lambda: is_in_view(browser, line))

        one(browser, ".rivals li").send_keys(Keys.ENTER)  # Its fold opens.
        assert is_in_view(browser, one(browser, ".source .linked"))
        red = one(browser, "body").value_of_css_property("background-color").partition("(")[2].partition(",")[0]
        assert int(red) < 64


def test_on_a_phone_a_written_word_leads_to_its_source_and_the_charts_fit(browser, show):
    with phone(browser):
        show(dictated(summarizer(), [f"{TOWER} {STORY}"], "It takes 24 cars.", slice(-3, None)))
        tap(browser, word(browser, "cars"))
        until(browser, lambda: texts(browser, ".source .linked"))
        assert is_in_view(browser, one(browser, ".source .linked"))


def test_a_page_without_a_replay_links_too_and_its_policy_blocks_loading(browser, show):
    show(replace(dictated(summarizer(), [STORY], "Gulls sat on the pier."), passes=[]))

    point_at(browser, one(browser, ".word"))
    assert texts(browser, ".source .linked") == ["Gulls sat on the pier."]
    assert complaints(browser) == []
    assert browser.execute_script("return fetch('data:,x').then(() => 'loaded', () => 'blocked')") == "blocked"
    assert "default-src 'none'" in complaints(browser)[0]
