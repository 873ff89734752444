"""`gistill read`, and addresses as inputs, against a server of our own on loopback."""

import gzip
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from command_line import gistill
from file_fixtures import STORY, error_of, pdf

from gistill.files import limits
from gistill.files.documents import read_inputs

VOTE, WORK, SHOPS = STORY
PAGE = f"<html><body><nav>Home</nav><article><h1>Bridge</h1><p>{VOTE}</p><p>{WORK}</p></article></body></html>".encode()
HTML, PLAIN = {"Content-Type": "text/html"}, {"Content-Type": "text/plain"}
REPLIES = {
    "/page.pdf": (200, HTML, PAGE),
    "/paper": (200, HTML, pdf([(700, 11, VOTE)])),
    "/notes.md?raw=1": (200, PLAIN, b"It is *new*."),
    "/rows": (200, {"Content-Type": "text/csv"}, b"n,remark\n1," + SHOPS.replace(",", "").encode()),
    "/caf%C3%A9%20menu": (200, {"Content-Type": "text/plain; charset=iso-8859-2"}, "Żółć".encode("iso-8859-2")),
    "/packed": (200, {**PLAIN, "Content-Encoding": "gzip"}, gzip.compress(VOTE.encode())),
    "/moved": (302, {"Location": "packed"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/elsewhere": (302, {"Location": "file:///no/such/file"}, b""),
    "/picture": (200, {"Content-Type": "image/svg+xml"}, b"<svg/>"),
    "/cut": (200, {**PLAIN, "Content-Length": "5000"}, VOTE.encode()),
    "/cut-chunks": (200, {**PLAIN, "Transfer-Encoding": "chunked"}, b"5\r\nWords\r\n"),
    "/large": (200, {**PLAIN, "Content-Length": str(10**10)}, b""),
    "/swelling": (200, {**PLAIN, "Content-Encoding": "gzip"}, gzip.compress(b"a" * 500_000)),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        with suppress(ConnectionError):
            if self.path.startswith("/slow"):
                return self.dawdle()
            status, headers, body = REPLIES.get(
                self.path, (200, PLAIN, b"") if "endless" in self.path else (404, {}, b"")
            )
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)
            while self.path == "/endless":
                self.wfile.write(b"a" * 10_000)

    def dawdle(self):
        """Never silent for as long as the limit, and done in a few seconds."""
        if self.path == "/slow-redirects":
            time.sleep(0.2)
            self.wfile.write(b"HTTP/1.0 302 Found\r\nLocation: /slow-redirects\r\n\r\n")
            return
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"\r\n" if self.path == "/slow-body" else b"X-Slow: "))
        for _ in range(40):
            time.sleep(0.05)
            self.wfile.write(b"a")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/page.pdf", f"Bridge\n\n{VOTE}\n\n{WORK}"),
        ("/paper#page=2", VOTE),
        ("/notes.md?raw=1", "It is new."),
        ("/rows", SHOPS.replace(",", "")),
        ("/café menu", "Żółć"),
        ("/moved", VOTE),
    ],
    ids=lambda value: value[:10],
)
def test_an_address_is_read_by_its_type_and_content(server, path, text):
    (document,) = read_inputs([server.address + path], None)
    assert (document.text, document.error) == (text, None)
    assert document.id.startswith(server.address + path)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "404 Not Found"),
        ("/loop", "redirects more than 10 times"),
        ("/elsewhere", "not http or https"),
        ("/picture", "an SVG picture"),
        ("/cut", "closed before its end"),
        ("/cut-chunks", "cannot be fetched"),
        *((path, "limit of 100,000 bytes") for path in ("/large", "/swelling", "/endless")),
        *((f"/slow-{part}", "limit of 0.5 seconds") for part in ("header", "body", "redirects")),
    ],
)
def test_an_address_that_fails_gives_one_line(server, monkeypatch, path, cause):
    monkeypatch.setattr(limits, "MAX_FETCH_BYTES", 100_000)
    if "slow" in path:
        monkeypatch.setattr(limits, "MAX_FETCH_SECONDS", 0.5)
    (document,) = read_inputs([server.address + path], None)
    assert document.error.startswith(f"{server.address}{path}: ")
    assert cause in document.error
    assert "\n" not in document.error


def test_a_server_without_tls_fails_in_one_line(server):
    (document,) = read_inputs([server.address.replace("http", "https")], None)
    assert "cannot be fetched" in document.error


def test_only_commands_fetch(server, write):
    address = f"{server.address}/page.pdf"
    assert "only the gistill command" in error_of(address)
    assert server.asked == []
    assert gistill("read", address).out == f"Bridge\n\n{VOTE}\n\n{WORK}"
    assert VOTE in gistill("summarize", address).out
    assert gistill("explain", address, "--output", "why.html").code == 0
    assert server.asked == ["/page.pdf"] * 3


def test_read_prints_exactly_what_spans_point_into(write):
    write("a.txt", f" {VOTE}\r\n\x1b[1m")
    assert gistill("read", "a.txt").out == f" {VOTE}\r\n\x1b[1m"
    write("a.md", f"# *Bridge*\n\n- {VOTE}\n- {WORK}\n\n{SHOPS}")
    text = gistill("read", "a.md").out
    result = json.loads(gistill("summarize", "a.md", "--max-words", "25", "--format", "jsonl").out)
    assert [text[span["source_start"] : span["source_end"]] for span in result["spans"]] == [
        result["summary"][span["start"] : span["end"]] for span in result["spans"]
    ]
    assert result["spans"]


def test_read_labels_several_documents_and_goes_on_past_a_bad_one(write):
    write("a.csv", f"id;remark\n7;{VOTE}\n")
    write("a.md", "# Title")
    done = gistill("read", "a.csv", "missing.txt", "a.md")
    assert (done.code, done.out) == (1, f"==> 7 <==\n{VOTE}\n\n==> a.md <==\nTitle\n\n")
    assert 'reading the column "remark"' in done.err[0]
    assert "error: missing.txt" in done.err[1]
    assert 'reading the column "remark"' in gistill("summarize", "a.csv").err[0]
    assert list(
        map(json.loads, gistill("read", "a.csv", "a.md", "--column", "id", "--format", "jsonl").out.splitlines())
    ) == [
        {"id": "7", "text": "7", "blocks": []},
        {"id": "a.md", "text": "Title", "blocks": [{"kind": "heading", "start": 0, "end": 5, "level": 1}]},
    ]
