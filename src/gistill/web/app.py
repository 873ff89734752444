"""The routes."""

from asyncio import wrap_future
from collections.abc import Collection, Mapping
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse

from gistill.settings.options import Options
from gistill.summarizing import Summarizer
from gistill.views.page import form_page
from gistill.web.batcher import Batcher
from gistill.web.guard import Guard
from gistill.web.problems import HANDLERS
from gistill.web.schema import Health, Problem, SummaryRequest, SummaryResponse, Text, Upload
from gistill.web.work import Summarizing, read_uploads

_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": meaning}
    for status, meaning in {
        403: "The request came from another site.",
        413: "The body is over the limit.",
        422: "Bad input, or a model that was not loaded.",
        503: "The queue is full.",
    }.items()
}
_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


def create_app(
    models: Mapping[str, Summarizer], *, hosts: Collection[str] | None, max_bytes: int, max_waiting: int
) -> FastAPI:
    """The first of the `models` is the default."""
    app = FastAPI(
        title="Gistill",
        version=version("gistill"),
        description=f"Summarize English and Chinese text. A request may have up to {max_bytes:,} bytes.",
        # Both of FastAPI's own documentation pages load scripts from the network.
        docs_url=None,
        redoc_url=None,
        exception_handlers=HANDLERS,
    )
    app.add_middleware(Guard, hosts=hosts, max_bytes=max_bytes)
    # Files have a thread of their own: a slow one should not hold up the models, and PDFium allows only one.
    texts, uploads = Batcher(max_waiting), Batcher(max_waiting)
    front_page = form_page(list(models), max_bytes)

    async def summarized(request: SummaryRequest, as_page: bool) -> Any:
        name = next(iter(models)) if request.model is None else request.model
        if name not in models:
            raise HTTPException(422, f'"model": this server did not load that one. Choose from: {", ".join(models)}.')
        work = Summarizing(models[name], Options(**request.model_dump(exclude={"text", "model"})))
        return await wrap_future(texts.submit(work, (request.documents, as_page)))

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(front_page, headers={"Content-Security-Policy": "frame-ancestors 'none'"})

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, however busy the models are."""
        return Health(models=list(models), waiting=texts.waiting, requests=texts.requests, batches=texts.batches)

    @app.post("/summarize", responses=_PROBLEMS)
    async def summarize(request: SummaryRequest) -> SummaryResponse:
        """The summary of a text, with its copied stretches."""
        return SummaryResponse(**(await summarized(request, as_page=False)).to_dict())

    @app.post("/explain", responses=_PROBLEMS | {200: {"content": {"text/html": {}}}}, response_class=Response)
    async def explain(request: SummaryRequest) -> HTMLResponse:
        """The self-contained page that `gistill explain` writes."""
        return HTMLResponse(await summarized(request, as_page=True))

    @app.post("/read", responses=_PROBLEMS, openapi_extra=_FILE_BODY)
    async def read(upload: Annotated[Upload, Query()], request: Request) -> Text:
        """The text of the file that is the request's body. The answer is itself a valid request for a summary."""
        if {"/", "\\"} & set(upload.name):
            raise HTTPException(422, '"name": a path is not read. Send the file as the body, and its bare name here.')
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(422, "the body is a form. Send the file's own bytes, as curl --data-binary does.")
        return Text(text=await wrap_future(uploads.submit(read_uploads, (upload, await request.body()))))

    return app
