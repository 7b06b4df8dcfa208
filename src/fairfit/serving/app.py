"""The web application. It keeps nothing that it is sent."""

import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from pydantic import BaseModel, Field, create_model
from starlette.datastructures import UploadFile

from fairfit import __version__, limits
from fairfit.errors import UserError
from fairfit.files import Json
from fairfit.predictor.predictor import Predictor
from fairfit.report.rendering import render
from fairfit.serving.form import Answer, answer_to, fields_of, known_cells
from fairfit.serving.model import Model
from fairfit.serving.uploads import READING, predict_upload, template

LOOPBACK = ["localhost", "127.0.0.1"]
_MOST_ROWS_WITH_REASONS = 1000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",  # under no-store, Back would lose what was typed
}


class Predictions(BaseModel):
    model: str = Field(description="The MD5 of the model file.")
    predictions: list[dict[str, Any]] = Field(
        description="The columns of `fairfit predict`, a row for each row."
    )


def create_app(model: Model, hosts: list[str]) -> FastAPI:
    predictor = model.predictor
    # The built-in documentation pages would load scripts from elsewhere.
    app = FastAPI(
        title=f"Predicting {predictor.plan.target}",
        version=__version__,
        docs_url=None,
        redoc_url=None,
    )
    app.middleware("http")(partial(_guard, _HEADERS | {"X-Fairfit-Model": model.md5}))
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*LOOPBACK, *hosts], www_redirect=False)
    fields = fields_of(predictor)

    def page(form: Mapping[str, str], answer: Answer | None = None, **errors: str) -> HTMLResponse:
        text = render(
            "fairfit.serving",
            "page.html",
            predictor=predictor,
            md5=model.md5,
            fields=fields,
            reading=READING,
            form=form,
            answer=answer,
            errors=errors,
        )
        return HTMLResponse(text, 422 if errors else 200)

    @app.get("/health")
    def health() -> dict[str, str | None]:
        """Name the model, with the hashes of the data and the params that made it."""
        record = predictor.record
        return {
            "status": "ok",
            "model": model.md5,
            "target": predictor.plan.target,
            "data": record.data_hash if record else None,
            "params": record.params_hash if record else None,
            "fairfit": __version__,
        }

    @app.get("/", include_in_schema=False)
    def empty_form() -> HTMLResponse:
        return page({})

    @app.post("/", include_in_schema=False)
    async def filled_form(request: Request) -> HTMLResponse:
        form, _ = await _form_and_file(request)
        try:
            return page(form, await run_in_threadpool(answer_to, model, known_cells(fields, form)))
        except UserError as error:
            return page(form, fields=str(error))

    @app.get("/template.csv", include_in_schema=False)
    def empty_file() -> Response:
        return _download(template(predictor), "template.csv")

    @app.post("/batch", include_in_schema=False)
    async def uploaded_file(request: Request) -> Response:
        form, data = await _form_and_file(request)
        if data is None:
            return page(form, upload="Choose a file first.")
        try:
            predicted = await run_in_threadpool(predict_upload, predictor, data, form)
        except UserError as error:
            return page(form, upload=str(error))
        return _download(predicted, "predictions.csv")

    @app.exception_handler(RequestValidationError)
    def invalid_request(_: Request, error: RequestValidationError) -> Response:
        # Without the input, which may be NaN or half of a character, and then is not JSON.
        faults = [
            {key: ascii(each[key]).strip("'") for key in ("loc", "msg")} for each in error.errors()
        ]
        return JSONResponse({"detail": faults}, 422)

    def predict(body: Any) -> Any:
        """Predict for rows given as objects. A blank cell is null, and an absent one is unknown."""
        try:
            if body.reasons:
                limits.refuse_past(_MOST_ROWS_WITH_REASONS, len(body.rows), "Rows with reasons")
            found = _predict_rows(model, body.rows, body.reasons, body.partial)
            return {"model": model.md5, "predictions": found}
        except (UserError, UnicodeError) as error:  # JSON can spell half of a character
            return JSONResponse({"detail": str(error)}, 422)

    predict.__annotations__["body"] = _request_model(predictor)
    app.post("/predict", response_model=Predictions)(predict)
    return app


async def _form_and_file(request: Request) -> tuple[dict[str, str], bytes | None]:
    form = await request.form(max_fields=2 * limits.COLUMNS + len(READING))
    file = form.get("file")
    data = await file.read() if isinstance(file, UploadFile) and file.filename else None
    return {key: value for key, value in form.items() if isinstance(value, str)}, data


def _download(data: bytes, name: str) -> Response:
    attachment = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(data, media_type="text/csv", headers=attachment)


def _predict_rows(model: Model, rows: list[Json], reasons: bool, partial: bool) -> list[Json]:
    """Return an answer for each row. Those with the same keys are predicted together."""
    by_keys, answers = defaultdict(list), dict[int, Json]()
    for number, row in enumerate(rows):
        by_keys[frozenset(row)].append(number)
    for numbers in by_keys.values():
        frame = pd.DataFrame([rows[each] for each in numbers], dtype=object)
        found = model.predict(frame, reasons=reasons, partial=partial)
        records = json.loads(found.to_json(orient="records", double_precision=15))
        answers |= zip(numbers, records, strict=True)
    return [answers[number] for number in range(len(rows))]


def _request_model(predictor: Predictor) -> type[BaseModel]:
    plan = predictor.plan
    types = {"number": "number", "boolean": "boolean"}
    cells = {
        name: {"type": [types.get(plan.columns[name].kind, "string"), "null"]}
        for name in plan.inputs
    }
    row: Any = {"items": {"type": "object", "properties": cells}}
    rows = Field(min_length=1, json_schema_extra=row)
    return create_model(
        "Rows",
        rows=(list[dict[str, str | bool | int | float | None]], rows),
        reasons=(bool, False),
        partial=(bool, True),
    )


async def _guard(
    headers: dict[str, str], request: Request, respond: Callable[[Request], Awaitable[Response]]
) -> Response:
    if "transfer-encoding" in request.headers:
        return JSONResponse({"detail": "Send a Content-Length."}, 411)
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES:
        detail = f"At most {limits.REQUEST_BYTES / 1e6:g} MB can be sent. Send the rows in parts."
        if "text/html" in request.headers.get("accept", ""):
            return PlainTextResponse(f"{detail} Go back to the form.", 413)
        return JSONResponse({"detail": detail}, 413)
    response = await respond(request)
    response.headers.update(headers)
    return response
