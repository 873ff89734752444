import gzip
import http.client
import io
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import pytest
from command_line import gistill
from explained import REPORT, STORY, Page
from served import serving
from stories import FERRY, LIBRARY, TOWER

from gistill import GistillError, Summarizer
from gistill.runtime.locating import model_folder
from gistill.settings.options import Keywords
from gistill.web.schema import SummaryRequest, SummaryResponse
from gistill.web.server import load_models

JSON = {"Content-Type": "application/json"}


def refusal(response):
    [cause] = response.json().values()
    return response.status_code, cause


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TOWER, {}),
        (STORY, {"max_words": 8}),
        ([STORY, "🙂 Fares stay the same."], {"extractive": True}),
        (FERRY, {"plain": True, "beam": 2}),
        (LIBRARY, {"max_chars": 19}),
        (LIBRARY, {"headline": True}),
        (TOWER, {"sentences": 2, "focus": "the cost"}),
        (TOWER, {"ratio": 0.5}),
        (TOWER, {"ratio": 1}),
        (REPORT, {"by_section": True, "keywords": 4}),
    ],
    ids=itertools.count(),
)
def test_the_api_answers_as_the_library_does(server, text, options):
    expected, request = Summarizer.load().summarize(text, **options), {"text": text, **options}

    assert server.client.post("/summarize", json=request).json() == expected.to_dict()
    assert Page(server.client.post("/explain", json=request).content).summary == expected.text


def test_a_result_gains_only_what_was_asked_for_and_the_description_knows_it_all(server):
    def fields(**request):
        return set(server.client.post("/summarize", json=request).json())

    usual, whole = fields(text=REPORT), fields(text=[REPORT, STORY], by_section=True, keywords=3)
    assert whole - usual == {"keywords", "sections", "origins"}
    assert whole == set(SummaryResponse.model_fields)


def test_every_option_is_a_field():
    assert set(Keywords.__annotations__) <= set(SummaryRequest.model_fields)


def test_a_request_chooses_among_the_models_by_their_last_names(tmp_path):
    for name, bundled in {"latin": "en", "chinese": "zh"}.items():
        (tmp_path / name).symlink_to(model_folder(bundled))
    with serving("--model", tmp_path / "latin", "--model", tmp_path / "chinese") as server:
        page = server.client.post("/explain", json={"text": LIBRARY, "model": "chinese", "plain": True}).content
        unknown = server.client.post("/summarize", json={"text": STORY, "model": str(tmp_path / "latin")})
        assert server.client.get("/health").json()["models"] == ["latin", "chinese"]

    assert Page(page).summary == Summarizer.load(tmp_path / "chinese").summarize(LIBRARY, plain=True).text
    assert str(tmp_path).encode() not in page
    assert refusal(unknown)[1].endswith("Choose from: latin, chinese.")


def test_32_clients_each_get_their_own_summary_and_share_batches(server):
    together = threading.Barrier(32)

    def client(number):
        for turn in range(4):
            mark = f"k{number}x{turn}"
            text = " " if (number + turn) % 8 == 0 else f"A{mark} b{mark}. C{mark} d{mark}."
            together.wait(120)
            yield (
                mark,
                text,
                server.client.post("/summarize", json={"text": text, "extractive": True, "beam": 1 + number % 2}),
            )

    before = server.client.get("/health").json()
    with ThreadPoolExecutor(32) as pool:
        answers = [answer for answers in pool.map(lambda number: list(client(number)), range(32)) for answer in answers]
    after = server.client.get("/health").json()

    for mark, text, response in answers:
        if mark in text:
            assert set(re.findall(r"k\d+x\d", response.json()["summary"])) == {mark}
        else:
            assert response.status_code == 422
    assert len(answers) == after["requests"] - before["requests"] == 128
    assert after["batches"] - before["batches"] < 128
    assert (after["status"], after["models"], after["waiting"]) == ("ok", ["bundled"], 0)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be an object"),
        ({}, '"text": Field required'),
        ({"text": 3}, '"text"'),
        ({"text": " \n"}, "empty"),
        ({"text": []}, "empty"),
        pytest.param({"text": "a" * 2_000_001}, "2,000,000 characters", id="too long"),
        ({"text": STORY, "max_words": 0}, '"max_words"'),
        ({"text": STORY, "max_words": 5, "max_chars": 5}, 'only one of "max_words" and "max_chars"'),
        ({"text": STORY, "path": "a.txt"}, '"path"'),
        ({"text": STORY, "\ud800": 1}, ""),
        ({"text": STORY, "model": "en"}, "Choose from: bundled."),
        ({"text": STORY, "sentences": 99999999999}, '"sentences"'),
        ({"text": STORY, "ratio": 20}, '"ratio" must be above 0 and at most 1'),
        ({"text": STORY, "focus": "quantum cryptography"}, 'nothing on "quantum cryptography"'),
        ({"text": STORY, "focus": " "}, '"focus" has no words'),
        ({"text": STORY, "focus": "a\ud800"}, '"focus": holds half'),
        ({"text": STORY, "headline": True, "abstractive": True}, 'only one of "headline" and "abstractive"'),
        ({"text": STORY, "blocks": [{"kind": "poem", "start": 0, "end": 3}]}, '"kind"'),
        ({"text": STORY, "blocks": [{"kind": "item", "start": -1, "end": 3}]}, '"start"'),
        ({"text": STORY, "blocks": [{"kind": "item", "start": 0, "end": 999}]}, "inside their text"),
        ({"text": [{"text": STORY, "blocks": [{"kind": "item", "start": 0, "end": 3}] * 2}]}, "in order, apart"),
        ({"text": [STORY], "blocks": [{"kind": "item", "start": 0, "end": 1}]}, "go with one text"),
        ({"text": [STORY, None]}, '"text": Input should be a valid string'),
    ],
)
def test_bad_input_is_refused_with_its_cause(server, body, cause):
    content = body if isinstance(body, str) else json.dumps(body)
    status, error = refusal(server.client.post("/summarize", content=content, headers=JSON))

    assert status == 422
    assert cause in error


@pytest.mark.parametrize("route", ["/summarize", "/explain"])
def test_half_an_emoji_does_not_break_the_server(server, route):
    response = server.client.post(route, content=json.dumps({"text": "The ferry \ud83d left."}), headers=JSON)

    assert refusal(response) == (422, '"text": holds half of a UTF-16 pair. Cut texts between characters.')


def test_a_request_cannot_name_a_path(server, tmp_path):
    (path := tmp_path / "private.txt").write_text(STORY)

    assert "a path is not read" in refusal(server.client.post("/read", params={"name": str(path)}))[1]
    assert "ferry" not in server.client.post("/summarize", json={"text": str(path)}).text


def test_an_address_is_never_fetched(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/story"
        server.client.post("/summarize", json={"text": address})
        assert server.client.post("/read", params={"name": address}).status_code == 422
        assert server.client.post("/read", content=address).json() == {"text": address}
        with pytest.raises(BlockingIOError):
            listener.accept()


def word_file():
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(STORY)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("query", "content"),
    [
        ({}, STORY.encode("utf-16")),
        ({"name": "notes v1.2.MD.gz"}, gzip.compress(f"**{STORY}**".encode())),
        ({"name": "报告.docx"}, word_file()),
        ({"name": "t.csv", "row": 2, "column": "b"}, f"text,b\nx,y\nz,{STORY}\n".encode()),
    ],
    ids=["utf-16", "markdown", "word", "table"],
)
def test_uploads_go_through_the_file_readers(server, query, content):
    assert server.client.post("/read", params=query, content=content).json()["text"] == STORY


def test_an_upload_tells_which_column_was_guessed(server):
    read = server.client.post("/read", params={"name": "a.csv"}, content=f'no,remark\n1,"{STORY}"').json()

    assert read["notice"] == 'a.csv: reading the column "remark". Choose another with "column".'
    assert server.client.post("/summarize", json=read).status_code == 200


def test_an_upload_is_summarized_as_on_the_command_line(server, tmp_path):
    caption = "The Orrin Tower in Velmora is 412 metres tall, has 88 floors and opened on Friday, the mayor said."
    (path := tmp_path / "tower.md").write_text(f"# The tower\n\n```\n{caption}\n```\n\n{TOWER}".replace(".\n", ".\n\n"))
    read = server.client.post("/read", params={"name": path.name}, content=path.read_bytes()).json()

    def summary(request):
        return server.client.post("/summarize", json=request).json()["summary"]

    assert summary(read) == summary({"text": [read]}) == gistill("summarize", path).out.strip()
    assert caption in summary({"text": read["text"], "ratio": 1})
    assert caption not in summary(read | {"ratio": 1})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.4 broken", "a.pdf: cannot be read"),
        ("a.txt", b"", "a.txt: no text found"),
        ("t.csv", b"id,text\n1,One.\n2,Two.\n", 't.csv: holds several texts. Choose one with "row"'),
    ],
)
def test_a_bad_upload_is_refused_under_its_own_name(server, name, content, cause):
    status, error = refusal(server.client.post("/read", params={"name": name}, content=content))

    assert status == 422
    assert error.startswith(cause)


@pytest.mark.parametrize("route", ["/summarize", "/read"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_it_ends(server, route, chunked):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.putrequest("POST", route)
    connection.putheader(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", "3000001")))
    connection.endheaders(b"%x\r\n%s\r\n" % (3_000_001, b"a" * 3_000_001) if chunked else None)
    response = connection.getresponse()

    assert response.status == 413
    assert "3,000,000 bytes" in json.load(response)["error"]
    connection.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234", "Origin": "http://localhost:1234"}, 200),
        ({"Host": "[::1]:1234"}, 200),
        ({"Host": "proxy.example", "Origin": "https://proxy.example"}, 200),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_cannot_use_the_server(server, headers, status):
    assert server.client.post("/read", content=STORY, headers=headers).status_code == status


def test_the_api_is_described_without_a_page_from_the_network(server):
    paths = server.client.get("/openapi.json").json()["paths"]

    assert set(paths) == {"/health", "/summarize", "/explain", "/read"}
    answers = paths["/explain"]["post"]["responses"]
    assert [*answers["200"]["content"], *answers["503"]["content"]] == ["text/html", "application/json"]
    assert [server.client.get(route).status_code for route in ("/docs", "/redoc")] == [404, 404]


def test_the_documented_requests_work(server, tmp_path):
    page = (Path(__file__).parents[2] / "docs/serving.md").read_text(encoding="utf-8")
    start, requests = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/article.txt").write_text(STORY)
    command = ["bash", "-eo", "pipefail", "-c", requests.replace("http://127.0.0.1:8000", server.url)]

    printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, text=True)

    assert start == "gistill serve\n"
    assert '"summary"' in printed
    assert Page((tmp_path / "served.html").read_bytes()).text("text") == STORY


def test_a_taken_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = gistill("serve", "--port", port)

    assert (ran.code, ran.err) == (1, [f"error: port {port} on 127.0.0.1 is taken. Choose another with --port."])


@pytest.mark.parametrize("module", ["fastapi", "uvicorn"])
def test_a_missing_extra_is_one_line(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)

    [message] = gistill("serve", "--port", 0).err

    assert "pip install '.[serve]'" in message


def test_two_folders_cannot_share_a_name(tmp_path):
    (tmp_path / "en").symlink_to(model_folder("zh"))

    with pytest.raises(GistillError, match='two models would be called "en"'):
        load_models([str(model_folder("en")), str(tmp_path / "en")], "cpu")
