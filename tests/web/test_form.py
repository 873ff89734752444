"""The server's page in a real browser, on a phone's screen."""

import pytest
from browser import complaints, is_in_view, one, phone, tap, texts, until
from explained import HOSTILE, REPORT, STORY
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select
from stories import FERRY, LIBRARY, TOWER

from gistill import summarize

DROP = """const dataTransfer = new DataTransfer();
for (const [name, type, text, times] of arguments[0])
  dataTransfer.items.add(new File([text.repeat(times)], name, { type }));
const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
document.querySelector("textarea").dispatchEvent(drop);"""
SET = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', { bubbles: true }));"


@pytest.fixture
def browser(browser, server):
    with phone(browser):
        browser.get(f"{server.url}/health")  # The page keeps its work as it is left, so that is forgotten from here.
        browser.execute_script("sessionStorage.clear()")
        browser.get_log("browser")
        browser.get(server.url)
        yield browser
    assert [line for line in complaints(browser) if "status of 422" not in line] == []


def settle(browser):
    until(browser, lambda: one(browser, "#result").get_attribute("aria-busy") != "true")


def drop(browser, files, kind="", times=1):
    browser.execute_script(DROP, [[name, kind, text, times] for name, text in files.items()])
    settle(browser)


def paste(browser, text):
    browser.execute_script(SET, one(browser, "#text"), text)


def choose(browser, selector, value):
    Select(one(browser, selector)).select_by_value(value)
    settle(browser)


def ask(browser):
    one(browser, "[name=go]").send_keys(Keys.ENTER)
    settle(browser)
    return lines(browser)


def lines(browser):
    return "\n".join(texts(browser, ".summary .line"))


def set_length(browser, amount, unit):
    choose(browser, "#unit", unit)
    browser.execute_script(SET, one(browser, "[name=amount]"), amount)


def test_the_summary_comes_first_and_the_researchers_parts_are_folded(browser):
    paste(browser, f"{HOSTILE} {FERRY}")
    set_length(browser, 30, "max_words")

    assert ask(browser) == summarize(f"{HOSTILE} {FERRY}", max_words=30).text
    assert is_in_view(browser, one(browser, ".summary .line"))
    assert texts(browser, ".source .text") == [f"{HOSTILE} {FERRY}"]
    visible = one(browser, "body").text.lower()
    assert not any(word in visible for word in ("plain", "beam", "extractive", "score", "unsaid"))

    one(browser, ".advanced summary").send_keys(Keys.ENTER)
    one(browser, "[name=plain]").send_keys(Keys.SPACE)
    settle(browser)
    assert not one(browser, "canvas").is_displayed()
    one(browser, ".attention summary").send_keys(Keys.ENTER)
    assert one(browser, "canvas").is_displayed()


def test_sections_keywords_a_ratio_and_a_focus_are_those_of_the_library(browser, tmp_path):
    (path := tmp_path / "report.md").write_text(REPORT.replace("<ferry>", "ferry"))
    one(browser, "[name=file]").send_keys(str(path))
    set_length(browser, 30, "ratio")
    for name in ("by_section", "with_keywords"):
        one(browser, f"[name={name}]").send_keys(Keys.SPACE)
    expected = summarize(path, ratio=0.3, by_section=True, keywords=8)

    assert ask(browser) == expected.text
    assert texts(browser, ".section") == ["The tower", "The ferry & the fog"]
    assert texts(browser, ".keyword") == expected.keywords != []

    set_length(browser, 1, "sentences")
    one(browser, "#focus").send_keys("the inquiry")
    assert ask(browser) == summarize(path, sentences=1, focus="the inquiry", by_section=True).text


def test_the_row_that_is_shown_is_summarized_however_soon_it_is_asked_for(browser, tmp_path):
    (path := tmp_path / "t.csv").write_text(f'id,text\n1,"{TOWER}"\n2,"{FERRY}"\n3,\n')
    one(browser, "[name=file]").send_keys(str(path))
    assert until(browser, lambda: texts(browser, ".source .text")) == [TOWER]

    browser.execute_script(SET + "document.querySelector('form').requestSubmit()", one(browser, ".row"), 2)
    settle(browser)
    assert texts(browser, ".source .text") == [FERRY]
    assert texts(browser, ".of") == ["of t.csv, row 2"]

    for row, cause in {3: "No text found.", 4: "The row must be a whole number from 1 to 3."}.items():
        browser.execute_script(SET, one(browser, ".row"), row)
        settle(browser)
        assert one(browser, ".file .problem").text.startswith(cause)


def test_a_table_shows_its_column_and_lets_one_choose(browser):
    drop(browser, {"t.csv": f'ref,before,after\n1,"{TOWER}","{FERRY}"\n2,"{FERRY}","{TOWER}"\n'})
    assert (one(browser, ".file .problem").text, lines(browser)) == ("Choose the column that holds the text.", "")
    one(browser, ".column").send_keys("after")
    assert until(browser, lambda: texts(browser, ".source .text") == [FERRY])

    tap(browser, one(browser, ".remove"))
    until(browser, lambda: not texts(browser, ".file"))
    drop(browser, {"u.csv": f'id,source,notes\n1,Harbour Post,"{TOWER}"\n'})
    shown = Select(one(browser, ".column")).first_selected_option.text
    assert texts(browser, ".source .text") == [{"source": "Harbour Post", "notes": TOWER}[shown]]


def test_several_files_are_listed_for_one_summary_or_one_each(browser):
    files = {"tower.txt": TOWER, "<b>ferry.txt": FERRY}
    set_length(browser, 90, "max_words")
    drop(browser, files)

    assert texts(browser, ".file .name") == list(files)
    assert lines(browser) == summarize(list(files.values()), max_words=90).text
    origins = texts(browser, ".origin")
    assert set(origins) == set(files)
    assert all(line in files[name] for line, name in zip(lines(browser).splitlines(), origins, strict=True))

    one(browser, "[value=each]").send_keys(Keys.SPACE)
    settle(browser)
    assert texts(browser, ".of") == [f"of {name}" for name in files]
    assert lines(browser) == "\n".join(summarize(text, max_words=90).text for text in files.values())


def test_nothing_typed_is_lost_to_an_error_a_file_or_a_reload(browser):
    paste(browser, TOWER)
    set_length(browser, 40, "max_words")
    first = ask(browser)

    drop(browser, {"broken.pdf": "%PDF-1.4 broken"})
    assert one(browser, ".file .problem").text
    assert lines(browser) == first
    drop(browser, {"新闻.md": f"**{LIBRARY}**"})
    assert texts(browser, ".source .text") == [LIBRARY]
    second = lines(browser)

    browser.refresh()
    assert [one(browser, name).get_property("value") for name in ("#text", "[name=amount]")] == [TOWER, "40"]
    assert (lines(browser), texts(browser, ".earlier .text")) == (second, [first])
    one(browser, "[name=with_text]").send_keys(Keys.SPACE)
    settle(browser)
    assert texts(browser, ".source h3") == ["Pasted text", "新闻.md"]


def test_a_tapped_line_brings_its_source_into_view_with_a_way_back(browser):
    paste(browser, TOWER)
    ask(browser)
    line = browser.find_elements("css selector", ".summary .line")[-1]

    tap(browser, line)
    until(browser, lambda: texts(browser, ".source .linked") == [line.text])
    assert is_in_view(browser, one(browser, ".source .linked"))
    tap(browser, one(browser, ".back"))
    until(browser, lambda: is_in_view(browser, line) and not one(browser, ".readout").is_displayed())


def test_a_long_summary_is_all_visible_and_can_be_copied_and_downloaded(browser, tmp_path):
    paste(browser, f"{TOWER}\n{FERRY}")
    set_length(browser, 250, "max_words")
    summary = ask(browser)

    box = one(browser, ".summary")
    assert box.get_property("scrollHeight") == box.get_property("clientHeight") > 700
    one(browser, ".copy").send_keys(Keys.ENTER)
    one(browser, "#text").send_keys(Keys.CONTROL, "a", "v")
    assert one(browser, "#text").get_property("value") == summary
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    one(browser, ".download").send_keys(Keys.ENTER)
    until(browser, lambda: (tmp_path / "summary.txt").exists() and (tmp_path / "summary.txt").stat().st_size)
    assert (tmp_path / "summary.txt").read_text(encoding="utf-8") == f"{summary}\n"


@pytest.mark.parametrize(
    ("name", "kind", "times", "cause"),
    [
        ("photo.png", "image/png", 1, "This is a picture"),
        ("logo.svg", "image/svg+xml", 1, "This is a picture"),
        ("big.txt", "", 3_000_001, "This file is over this server's limit of 3 MB."),
        ("empty.txt", "", 0, "No text found."),
    ],
)
def test_a_file_that_cannot_be_used_says_why_beside_its_name(browser, name, kind, times, cause):
    drop(browser, {name: "a"}, kind, times)

    assert one(browser, ".file .problem").text.startswith(cause)
    assert lines(browser) == ""


def test_a_mistake_is_told_beside_its_field_in_the_readers_words(browser):
    def told(place):
        assert ask(browser) == ""
        assert is_in_view(browser, one(browser, f"#{place}-problem"))
        [message] = filter(None, texts(browser, ".problem"))
        return message

    assert told("text") == "Paste a text or choose a file first."
    for address in (" https://news.example/story?id=3\n", "www.news.example", "news.example/story", "example.com"):
        paste(browser, address)
        assert "paste its text here" in told("text")
    paste(browser, STORY)
    for amount in (99999999999, 0, 2.5, ""):
        set_length(browser, amount, "max_words")
        assert told("length") == "The length must be a whole number from 1 to 2,000,000."
    set_length(browser, 2, "sentences")
    choose(browser, "#way", "headline")
    assert told("way") == "Give only one of “Headline” and a length in sentences."
    choose(browser, "#way", "")
    browser.execute_script(SET, one(browser, "#focus"), "ratio")
    assert told("focus") == 'The text has nothing on "ratio". Try other words, or leave out “Focus”.'
