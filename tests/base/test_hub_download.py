"""Downloading from a hub on loopback, which redirects the weights to another host as the real one does."""

import hashlib
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from gistill import GistillError
from gistill.runtime.base import open_base
from gistill.runtime.hub import gistill_folder

COMMIT = "ab" * 20
fetch_base = open_base.__wrapped__


@contextmanager
def serving(answer):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response(status)
            for header in ({"Content-Length": len(body)} | headers).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    files = {"config.json": b'{"model_type": "t5"}', "spiece.model": b"pieces", "model.safetensors": b"weights"}
    hub = SimpleNamespace(files=files, tokens=[], stored=(200, {}, b"weights"), commit=COMMIT)

    def store(request):
        hub.tokens.append(("store", request.headers["Authorization"]))
        return hub.stored

    def front(request):
        hub.tokens.append(("hub", request.headers["Authorization"]))
        content, headers = files.get(request.path.rpartition("/")[2]), {"X-Repo-Commit": hub.commit}
        if content is None:
            return 404, headers, b""
        if content == b"weights":
            return 302, headers | {"Location": other, "X-Linked-Etag": f'"{hashlib.sha256(content).hexdigest()}"'}, b""
        digest = hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()
        return 200, headers | {"ETag": f'W/"{digest}"'} if request.command == "HEAD" else {}, content

    with serving(store) as other, serving(front) as hub.address:
        given = {"HF_ENDPOINT": hub.address, "HF_TOKEN": "secret", "HF_HUB_OFFLINE": "", "no_proxy": "127.0.0.1"}
        for name, value in (given | {"HF_HUB_CACHE": tmp_path, "GISTILL_CACHE": tmp_path / "own"}).items():
            monkeypatch.setenv(name, str(value))
        yield hub


def test_a_base_is_fetched_once_and_only_the_hub_sees_the_token(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    base = fetch_base("ana/t5")
    assert {file.name: file.read_bytes() for file in base.folder.iterdir()} == hub.files
    assert fetch_base("ana/t5") == fetch_base("ana/t5", COMMIT) == base
    assert hub.tokens == [("hub", "Bearer secret")] * 6 + [("store", None)]


def test_the_hubs_library_finds_what_was_fetched(hub, tmp_path):
    library, path = pytest.importorskip("huggingface_hub"), fetch_base("ana/t5").folder / "spiece.model"
    assert library.try_to_load_from_cache("ana/t5", path.name, cache_dir=tmp_path) == str(path)


@pytest.mark.parametrize(
    ("stored", "cause"),
    [
        ((200, {}, b"wEights"), "damaged"),
        ((200, {"Content-Length": 7}, b"wei"), "cut short"),
        ((503, {}, b""), "503"),
        ((302, {"Location": "/"}, b""), "redirects more than"),
    ],
)
def test_a_bad_download_is_not_kept(hub, tmp_path, stored, cause):
    good, hub.stored = hub.stored, stored
    with pytest.raises(GistillError, match=f"{cause}.*hf download ana/t5 --revision {COMMIT} config.json"):
        fetch_base("ana/t5", COMMIT)
    assert not [*tmp_path.rglob("model.safetensors"), *tmp_path.rglob("*.partial")]
    hub.stored = good
    assert (fetch_base("ana/t5", COMMIT).folder / "model.safetensors").read_bytes() == b"weights"


@pytest.mark.parametrize("commit", ["", "cd" * 20, "../elsewhere"])
def test_another_revision_or_a_login_page_is_refused(hub, commit):
    hub.commit = commit
    with pytest.raises(GistillError, match="not the revision"):
        fetch_base("ana/t5", COMMIT)


def test_offline_nothing_is_asked(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(GistillError, match=r"HF_HUB_OFFLINE.*hf download ana/t5"):
        fetch_base("ana/t5")
    assert not hub.tokens


def test_a_proxy_reaches_a_hub_that_is_otherwise_out_of_reach(hub, monkeypatch):
    with serving(None) as closed:
        monkeypatch.setenv("HF_ENDPOINT", closed)
    with pytest.raises(GistillError, match=r"out of reach.*hf download ana/t5"):
        fetch_base("ana/t5")
    monkeypatch.setenv("http_proxy", hub.address)
    monkeypatch.setenv("no_proxy", "")
    hub.files["model.safetensors"] = b"not redirected"
    assert fetch_base("ana/t5").revision == COMMIT


def test_a_gistill_model_on_the_hub_is_fetched_once(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert gistill_folder("ana/other") is None
    hub.files |= {"config.json": b'{"gistill_format": 1}', "vocabulary.json": b"[]"}
    del hub.files["spiece.model"]
    folder = gistill_folder("ana/news@v2")
    assert {file: (folder / file).read_bytes() for file in hub.files} == hub.files
    del hub.files["model.safetensors"]
    with pytest.raises(GistillError, match=r"lacks model\.safetensors"):
        gistill_folder("ana/half")
    hub.tokens.clear()
    assert gistill_folder("ana/news@v2") == folder and not hub.tokens
