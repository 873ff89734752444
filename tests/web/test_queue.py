import asyncio
import http.client
import json
import random
import select
import socket
import threading
import time

import httpx
import psutil
import pytest
from served import serving
from stories import FERRY, TOWER

from gistill import Summary
from gistill.web import Limits
from gistill.web.app import create_app


class Held:
    """A model that echoes its texts. It holds on to "first" until it is released, and breaks on "crash"."""

    name = "held"

    def __init__(self):
        self.released, self.batches = threading.Event(), []

    def load(self):
        return self

    def summarize_batch(self, texts, options):
        self.batches.append(batch := [getattr(part, "text", part) for [part] in texts])
        if "first" in batch:
            self.released.wait(60)
        if "crash" in batch:
            raise RuntimeError("a secret")
        return list(map(Summary, batch))


def while_busy(requests, **first):
    """Send a first request, then these in order while the model holds on to it. The queue has room for four."""
    model = Held()
    app = create_app([model], hosts=None, limits=Limits(waiting=4))

    async def send():
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            sent = []
            for waiting, request in enumerate([{"text": "first", **first}, *requests]):
                sent.append(task := asyncio.create_task(client.post("/summarize", json=request)))
                while not (
                    task.done() or (model.batches and (await client.get("/health")).json()["waiting"] == waiting)
                ):
                    await asyncio.sleep(0.001)
            model.released.set()
            return await asyncio.gather(*sent)

    return asyncio.run(asyncio.wait_for(send(), 60))[1:], model.batches[1:]


def test_like_requests_share_a_batch_and_a_full_queue_answers_503():
    requests = [{"text": "a"}, {"text": "b", "max_words": 3}, {"text": "c"}, {"text": "d"}, {"text": "e"}]
    (*served, refused), batches = while_busy(requests)

    assert batches == [["a", "c", "d"], ["b"]]
    assert [response.json()["summary"] for response in served] == ["a", "b", "c", "d"]
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert "queue is full" in refused.json()["error"]


def test_a_smaller_request_goes_first_and_a_batch_stays_small():
    _, batches = while_busy([{"text": "a" * 99_000}, {"text": "b" * 99_000}, {"text": "c" * 2_000}])

    assert [[text[0] for text in batch] for batch in batches] == [["c"], ["a"], ["b"]]


def test_a_text_that_breaks_the_model_fails_alone():
    responses, batches = while_busy([{"text": "a"}, {"text": "crash"}, {"text": "b"}])

    assert batches[0] == ["a", "crash", "b"]
    assert [response.json().get("summary") for response in responses] == ["a", None, "b"]
    assert responses[1].status_code == 500
    assert "secret" not in responses[1].text


@pytest.mark.parametrize("way", ["abstractive", "headline"])
def test_a_writer_that_is_being_downloaded_holds_up_no_other_request(way):
    # Had they to wait behind it, the queue would overflow.
    responses, _ = while_busy([{"text": "a"}] * 6, **{way: True})

    assert [response.status_code for response in responses] == [200] * 6


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def send_book(server, characters=2_000_000):
    draw, words = random.Random(0), f"{TOWER} {FERRY}".replace(".", "").split()
    book = " ".join(" ".join(draw.choices(words, k=14)).capitalize() + "." for _ in range(characters // 70))
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    body = json.dumps({"text": book[:characters]})
    connection.request("POST", "/summarize", body, {"Content-Type": "application/json"})
    return connection


def worker_of(server):
    children = psutil.Process(server.pid).children
    return until(lambda: [child for child in children() if "--multiprocessing-fork" in child.cmdline()])[0]


def test_small_requests_pass_long_ones_whose_work_is_dropped_when_their_clients_leave():
    with serving() as server:
        books = [send_book(server)]
        worker = worker_of(server)
        worker.suspend()  # So the first book is not done before the test is, however quick the machine.
        try:
            books += [send_book(server) for _ in range(2)]
            until(lambda: server.client.get("/health").json()["waiting"] == 2)

            assert server.client.post("/summarize", json={"text": FERRY}).json()["summary"]
            assert server.client.post("/read", content=FERRY).json()["text"] == FERRY
        finally:
            for book in books:
                book.close()
        until(lambda: not worker.is_running())

        health = server.client.get("/health").json()
        assert (health["waiting"], health["requests"]) == (0, 3)
        assert json.load(send_book(server, 110_000).getresponse())["summary"]


def test_a_worker_that_dies_fails_its_own_request_alone():
    with serving() as server:
        book = send_book(server)
        worker_of(server).kill()
        response = book.getresponse()

        assert response.status == 500
        assert "ran out of memory" in json.load(response)["error"]
        assert send_book(server, 110_000).getresponse().status == 200


def test_a_body_that_stops_or_only_trickles_times_out():
    with serving("--timeout", "0.3") as server:
        for route, trickle in [("/summarize", b""), ("/read", b" ")]:
            with socket.create_connection(("127.0.0.1", server.client.base_url.port), timeout=60) as client:
                client.sendall(f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n{{".encode())
                until(lambda: select.select([client], [], [], 0.05)[0] or client.sendall(trickle))  # noqa: B023
                answer = client.recv(1000)

            assert answer.startswith(b"HTTP/1.1 408")
            assert b"connection: close" in answer.lower()


def test_headers_that_never_end_time_out():
    asking = b"GET /health HTTP/1.1\r\nHost: localhost\r\n"
    with serving("--timeout", "0.3") as server:
        for answered, sent in [(0, b""), (0, asking), (2, asking)]:
            with socket.create_connection(("127.0.0.1", server.client.base_url.port), timeout=60) as client:
                for _ in range(answered):  # A pause between requests is no part of either.
                    client.sendall(asking + b"\r\n")
                    time.sleep(0.4)
                client.sendall(sent)
                assert client.makefile("rb").read().count(b"200 OK") == answered
