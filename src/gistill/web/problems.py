"""Every failure as a status and one line of JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from gistill.errors import GistillError
from gistill.settings.options import Keywords, flag_of
from gistill.web.queues import QueueFull
from gistill.web.schema import KINDS
from gistill.web.workers import WorkerEnded

_FIELDS = {flag_of(name): f'"{name}"' for name in (*Keywords.__annotations__, "model", "column", "row")}
_FLAG = re.compile(rf"(?:{'|'.join(_FIELDS)})\b")


def _problem(status: int, cause: str, headers: Mapping[str, str] | None = None) -> Response:
    # In ASCII escapes, since a cause may quote a lone surrogate from the request.
    return Response(json.dumps({"error": " ".join(cause.split())}), status, headers, "application/json")


def _invalid(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"the body is not valid JSON ({fault['ctx']['error']}). Mend it at character {fault['loc'][1]}."
    # The last name is the field's own, unless it tells which kind of "text" was given.
    field = next((name for name in fault["loc"][:0:-1] if isinstance(name, str) and name not in KINDS), None)
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
        return cause if cause.startswith('"') else f'"{field}": {cause}'
    if field is None:
        return 'the body must be an object such as {"text": "..."}. Send it with Content-Type: application/json.'
    return f'"{field}": {fault["msg"]}. /openapi.json describes the fields.'


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return _problem(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return _problem(422, _invalid(error.errors()[0]))
        case GistillError():
            # The library names its options as the command line does.
            return _problem(422, _FLAG.sub(lambda flag: _FIELDS[flag[0]], str(error)))
        case QueueFull():
            return _problem(503, "the server's queue is full. Try again in a moment.", {"Retry-After": "1"})
        case WorkerEnded():
            return _problem(500, "the work on this input crashed or ran out of memory. Try a smaller part of it.")
        case ClientDisconnect():
            return _problem(400, "the body broke off. Send it again.")
    # uvicorn hangs up after logging an error, so the client should not count on the connection.
    return _problem(500, "the server failed on this request. Its log has the cause.", {"Connection": "close"})


HANDLERS: dict[Any, Any] = dict.fromkeys(
    (HTTPException, RequestValidationError, GistillError, QueueFull, WorkerEnded, ClientDisconnect, Exception), _answer
)
