import pytest
from browser import complaints, one, point_at, texts
from explained import HOSTILE, SHORT, STORY, dictated, summarizer
from selenium.webdriver import ActionChains, Keys

from gistill.views.explanation import explanation_page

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

    ActionChains(browser).send_keys(Keys.TAB, Keys.RIGHT).perform()
    assert texts(browser, ".subject") == texts(browser, ".rows .chosen") == ["ferry"]
    ActionChains(browser).send_keys(Keys.END, Keys.LEFT).perform()
    assert texts(browser, ".rows span") == ["It", "takes", "24", "cars", ".", "[end]"]
    assert texts(browser, ".chart .chosen text") == ["cars"]
    ActionChains(browser).send_keys(Keys.TAB).perform()
    assert browser.switch_to.active_element == one(browser, ".source")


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


def test_a_long_source_fits_a_dark_phone_and_is_scrolled_to_the_link(browser, show):
    source = "Gulls sat on the wet pier all day long, waiting. " * 2500 + f"{'=' * 300} end. {STORY}"
    screen = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]}
    )
    try:
        show(dictated(summarizer(), [source], "It takes 24 cars.", slice(-40, None)))
        one(browser, ".word").send_keys(Keys.END, Keys.LEFT)

        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        assert "characters not read" in one(browser, ".source details").text
        pane, link = one(browser, ".source").rect, one(browser, ".source .linked").rect
        assert pane["y"] <= link["y"] < pane["y"] + pane["height"]
        red = one(browser, "body").value_of_css_property("background-color").partition("(")[2].partition(",")[0]
        assert int(red) < 64
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {})


def test_a_page_without_a_replay_links_too_and_its_policy_blocks_loading(browser, show):
    show(dictated(summarizer(), [STORY], "Gulls sat on the pier.", slice(0)))

    one(browser, ".word").send_keys(Keys.HOME)
    assert texts(browser, ".source .linked") == ["Gulls sat on the pier."]
    assert complaints(browser) == []
    assert browser.execute_script("return fetch('data:,x').then(() => 'loaded', () => 'blocked')") == "blocked"
    assert "default-src 'none'" in complaints(browser)[0]
