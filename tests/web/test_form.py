import pytest
from browser import complaints, one, point_at, texts
from explained import HOSTILE, STORY
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

DROP = """const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[1].repeat(arguments[2])], arguments[0]));
const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
document.querySelector("textarea").dispatchEvent(drop);"""


@pytest.fixture
def browser(browser, server):
    browser.get(server.url)
    return browser


def shown(browser, selector):
    return WebDriverWait(browser, 120, 0.1).until(lambda _: "".join(texts(browser, selector)))


def test_a_pasted_text_gets_the_explanation_within_its_length(browser):
    browser.execute_script("arguments[0].value = arguments[1]", one(browser, "textarea"), f"{HOSTILE} {STORY}")
    one(browser, "[name=limit]").send_keys("4", Keys.ENTER)

    assert 0 < len(shown(browser, ".summary").split()) <= 4
    assert texts(browser, ".source .text") == [f"{HOSTILE} {STORY}"]
    point_at(browser, one(browser, ".word"))
    assert "Copy gate" in one(browser, ".readout").text
    assert one(browser, "canvas").is_displayed()
    assert one(browser, "a[download]").get_attribute("href").startswith("blob:")
    assert complaints(browser) == []


def test_a_dropped_file_is_read_and_summarized_by_the_chosen_model(browser):
    Select(one(browser, "[name=model]")).select_by_value("chinese")
    browser.execute_script(DROP, "新闻.md", "**渡轮**五月开通。票价保持不变。", 1)

    assert shown(browser, ".source .text") == "渡轮五月开通。票价保持不变。"
    assert len(texts(browser, "canvas")) == 3
    assert complaints(browser) == []


def test_a_chosen_table_asks_for_its_row(browser, tmp_path):
    (path := tmp_path / "t.csv").write_text(f"id,text\n1,The first row.\n2,{STORY}\n")
    one(browser, "[name=file]").send_keys(str(path))

    assert "holds several texts" in shown(browser, "[role=alert]")
    one(browser, "[name=row]").send_keys("2", Keys.ENTER)
    assert shown(browser, ".source .text") == STORY
    assert texts(browser, "[role=alert]") == [""]


def test_a_file_over_the_limit_is_not_sent(browser):
    browser.execute_script(DROP, "big.txt", "a", 3_000_001)

    assert "3,000,000 bytes" in shown(browser, "[role=alert]")
    assert complaints(browser) == []  # a 413 would be logged
