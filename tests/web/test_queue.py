import asyncio
import threading

import httpx

from gistill import Summary
from gistill.web.app import create_app


class Held:
    """A model that echoes its texts once it is released, and breaks on the text "crash"."""

    def __init__(self):
        self.released, self.batches = threading.Event(), []

    def summarize_many(self, texts, **options):
        self.batches.append([text for [text] in texts])
        self.released.wait(60)
        if ["crash"] in texts:
            raise RuntimeError("a secret")
        return [Summary(text) for [text] in texts]


def while_busy(requests):
    """Send a first request, then these in order while the model holds on to it. The queue has room for four."""
    model = Held()
    app = create_app({"held": model}, hosts=None, max_bytes=1000, max_waiting=4)

    async def send():
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            sent = []
            for waiting, request in enumerate([{"text": "first"}, *requests]):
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


def test_a_text_that_breaks_the_model_fails_alone():
    responses, batches = while_busy([{"text": "a"}, {"text": "crash"}, {"text": "b"}])

    assert batches[0] == ["a", "crash", "b"]
    assert [response.json().get("summary") for response in responses] == ["a", None, "b"]
    assert responses[1].status_code == 500
    assert "secret" not in responses[1].text
