"""The routes."""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse

from gistill.files.limits import check_document_size
from gistill.views.page import form_page
from gistill.web import Limits
from gistill.web.dispatch import Dispatcher
from gistill.web.guard import Guard
from gistill.web.problems import HANDLERS
from gistill.web.schema import Health, Problem, SummaryRequest, SummaryResponse, Text, Upload
from gistill.web.uploads import Reading, stored
from gistill.web.work import Job, ServedModel, Summarizing
from gistill.web.workers import Work

_JSON = "application/json"
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": meaning}
    for status, meaning in {
        403: "The request came from another site.",
        408: "The body did not arrive in time.",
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


def create_app(served: Sequence[ServedModel], *, hosts: Collection[str] | None, limits: Limits) -> FastAPI:
    """The first model is the default."""
    models, dispatcher = {model.name: model for model in served}, Dispatcher(limits.waiting)
    front_page = form_page(list(models), limits.body_bytes)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        dispatcher.close()

    app = FastAPI(
        title="Gistill",
        version=version("gistill"),
        description=f"Summarize documents. A request may have up to {limits.body_bytes:,} bytes.",
        # Both of FastAPI's own documentation pages load scripts from the network.
        docs_url=None,
        redoc_url=None,
        exception_handlers=HANDLERS,
        lifespan=lifespan,
    )
    app.add_middleware(Guard, hosts=hosts, limits=limits)

    async def summarized(asked: SummaryRequest, request: Request, as_page: bool) -> bytes:
        model = served[0] if asked.model is None else models.get(asked.model)
        if model is None:
            raise HTTPException(422, f'"model": this server did not load that one. Choose from: {", ".join(models)}.')
        named = asked.named_parts
        job = Job([part for _, part in named], [name for name, _ in named], as_page)
        check_document_size(sum(len(part.text) for part in job.parts), "the input")
        size = sum(len(part.text.encode()) for part in job.parts)
        return await dispatcher.summarize(request, Summarizing(model, asked.options), job, size)

    async def read_file(upload: Upload, request: Request, work_of: Callable[[Reading], Work]) -> Response:
        if {"/", "\\"} & set(upload.name):
            raise HTTPException(422, '"name": a path is not read. Send the file as the body, and its bare name here.')
        if request.headers.get("content-type", "").startswith("multipart/"):
            raise HTTPException(422, "the body is a form. Send the file's own bytes, as curl --data-binary does.")
        content = await request.body()
        with stored(upload.name, content) as path:
            work = work_of(Reading(path, upload.name, upload.column, upload.row))
            return Response(await dispatcher.read(request, work, None, len(content)), media_type=_JSON)

    @app.post("/summarize", responses=_PROBLEMS, response_model=SummaryResponse)
    async def summarize(asked: SummaryRequest, request: Request) -> Response:
        """The summary of a text, with its copied stretches."""
        return Response(await summarized(asked, request, as_page=False), media_type=_JSON)

    @app.post("/explain", responses=_PROBLEMS | {200: {"content": {"text/html": {}}}}, response_class=Response)
    async def explain(asked: SummaryRequest, request: Request) -> HTMLResponse:
        """The self-contained page that `gistill explain` writes."""
        return HTMLResponse(await summarized(asked, request, as_page=True))

    @app.post("/read", responses=_PROBLEMS, response_model=Text, openapi_extra=_FILE_BODY)
    async def read(upload: Annotated[Upload, Query()], request: Request) -> Response:
        """The text of the file that is the request's body. The answer is itself a valid request for a summary."""
        return await read_file(upload, request, lambda reading: reading.as_request)

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, however busy the models are."""
        return Health(
            models=list(models),
            waiting=sum(queue.waiting for queue in dispatcher.queues),
            requests=sum(queue.requests for queue in dispatcher.queues),
            batches=sum(queue.batches for queue in dispatcher.queues),
        )

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(front_page, headers={"Content-Security-Policy": "frame-ancestors 'none'"})

    @app.post("/page/read", include_in_schema=False)
    async def read_for_page(upload: Annotated[Upload, Query()], request: Request) -> Response:
        return await read_file(upload, request, lambda reading: reading.for_page)

    return app
