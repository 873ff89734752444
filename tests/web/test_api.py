import gzip
import http.client
import io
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
from explained import STORY, Page

from gistill import GistillError, Summarizer
from gistill.web.server import load_models

JSON = {"Content-Type": "application/json"}


def refusal(response):
    [cause] = response.json().values()
    return response.status_code, cause


@pytest.mark.parametrize(
    ("model", "text", "options"),
    [
        ("latin", STORY, {"max_words": 8}),
        ("latin", [STORY, "🙂 Fares stay the same."], {"extractive": True}),
        ("chinese", "渡轮五月开通。票价保持不变。渔民要求另建码头。", {"max_chars": 9, "beam": 2}),
    ],
)
def test_the_api_answers_as_the_library_does(server, model, text, options):
    expected = Summarizer.load(server.models / model).summarize(text, **options)
    request = {"text": text, "model": model, **options}

    assert server.client.post("/summarize", json=request).json() == expected.to_dict()
    page = server.client.post("/explain", json=request).content
    assert Page(page).text("summary text") == expected.text
    assert str(server.models).encode() not in page


def test_32_clients_each_get_their_own_summary_and_share_batches(server):
    together = threading.Barrier(32)

    def client(number):
        for turn in range(4):
            mark = f"k{number}x{turn}"
            text = (
                "Это русский текст. Он длинный." if (number + turn) % 8 == 0 else f"A{mark} b{mark}. C{mark} d{mark}."
            )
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
    assert (after["status"], after["models"], after["waiting"]) == ("ok", ["latin", "chinese"], 0)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be an object"),
        ({}, '"text": Field required'),
        ({"text": 3}, '"text"'),
        ({"text": " \n"}, "empty"),
        ({"text": []}, "empty"),
        ({"text": "Это русский текст. Он длинный."}, "Cyrillic"),
        pytest.param({"text": "a" * 2_000_001}, "2,000,000 characters", id="too long"),
        ({"text": STORY, "max_words": 0}, '"max_words"'),
        ({"text": STORY, "max_words": 5, "max_chars": 5}, 'only one of "max_words" and "max_chars"'),
        ({"text": STORY, "path": "a.txt"}, '"path"'),
        ({"text": STORY, "\ud800": 1}, ""),
        ({"text": STORY, "model": "en"}, "Choose from: latin, chinese."),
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

    assert (
        server.client.post("/summarize", json={"text": STORY, "model": str(server.models / "latin")}).status_code == 422
    )
    assert "a path is not read" in refusal(server.client.post("/read", params={"name": str(path)}))[1]
    assert "ferry" not in server.client.post("/summarize", json={"text": str(path)}).text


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
    assert server.client.post("/read", params=query, content=content).json() == {"text": STORY}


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
    (tmp_path / "article.txt").write_text(STORY)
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


def test_two_folders_cannot_share_a_name(server, tmp_path):
    (tmp_path / "latin").symlink_to(server.models / "chinese")

    with pytest.raises(GistillError, match='two models would be called "latin"'):
        load_models([str(server.models / "latin"), str(tmp_path / "latin")], "cpu")
