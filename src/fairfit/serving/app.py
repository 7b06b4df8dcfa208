"""The web application. It keeps nothing that it is sent."""

import io
import json
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import pandas as pd
from fastapi import FastAPI, Request, Response, UploadFile
from fastapi.concurrency import run_in_threadpool
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field, create_model

from fairfit import __version__, limits
from fairfit.config.params import Reading
from fairfit.errors import UserError
from fairfit.predictor.predictor import Predictor
from fairfit.report.rendering import render
from fairfit.serving.batches import FilePredictions
from fairfit.serving.form import Answer, answer_to, fields_of, first_entries
from fairfit.serving.model import Model
from fairfit.tables.writing import write_csv

LOOPBACK = ["localhost", "127.0.0.1"]
_MOST_ROWS_WITH_REASONS = 1000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Predictions(BaseModel):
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
    app.middleware("http")(_guard)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[*LOOPBACK, *hosts], www_redirect=False)
    fields = fields_of(predictor)

    def page(
        entered: dict[str, str] | None = None, answer: Answer | None = None, error: str = ""
    ) -> HTMLResponse:
        text = render(
            "fairfit.serving",
            "page.html",
            predictor=predictor,
            fields=fields,
            entered=entered or first_entries(predictor),
            answer=answer,
            error=error,
        )
        return HTMLResponse(text, 422 if error else 200)

    @app.get("/", include_in_schema=False)
    def empty_form() -> HTMLResponse:
        return page()

    @app.post("/", include_in_schema=False)
    async def filled_form(request: Request) -> HTMLResponse:
        form = await request.form(max_fields=limits.COLUMNS)
        entered = {field.name: str(form.get(field.key, "")) for field in fields}
        try:
            return page(entered=entered, answer=await run_in_threadpool(answer_to, model, entered))
        except UserError as error:
            return page(entered=entered, error=str(error))

    @app.post("/batch", include_in_schema=False)
    def uploaded_file(file: UploadFile) -> Response:
        output = io.BytesIO()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "upload")
            path.write_bytes(file.file.read())
            try:
                write_csv(FilePredictions(model, str(path), Reading()), output)
            except UserError as error:
                return page(error=str(error).replace(str(path), "The file"))
        attachment = {"Content-Disposition": 'attachment; filename="predictions.csv"'}
        return Response(output.getvalue(), media_type="text/csv", headers=attachment)

    def predict(body: Any) -> Any:
        """Predict for rows given as objects. A blank cell is null."""
        try:
            if body.reasons:
                limits.refuse_past(_MOST_ROWS_WITH_REASONS, len(body.rows), "Rows with reasons")
            predictions = model.predict(pd.DataFrame(body.rows, dtype=object), reasons=body.reasons)
        except (UserError, UnicodeError) as error:  # JSON can spell half of a character
            return JSONResponse({"detail": str(error)}, 422)
        return {
            "predictions": json.loads(predictions.to_json(orient="records", double_precision=15))
        }

    predict.__annotations__["body"] = _request_model(predictor)
    app.post("/predict", response_model=Predictions)(predict)
    return app


def _request_model(predictor: Predictor) -> type[BaseModel]:
    plan = predictor.plan
    types = {"number": "number", "boolean": "boolean"}
    cells = {
        name: {"type": [types.get(plan.columns[name].kind, "string"), "null"]}
        for name in plan.inputs
    }
    row: Any = {"items": {"type": "object", "properties": cells, "required": plan.inputs}}
    rows = Field(min_length=1, json_schema_extra=row)
    return create_model(
        "Rows", rows=(list[dict[str, str | bool | int | float | None]], rows), reasons=(bool, False)
    )


async def _guard(request: Request, respond: Callable[[Request], Awaitable[Response]]) -> Response:
    if "transfer-encoding" in request.headers:
        return JSONResponse({"detail": "Send a Content-Length."}, 411)
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES:
        detail = (
            f"A request may have {limits.REQUEST_BYTES:,} bytes at most. Use fairfit predict for"
            " more."
        )
        return JSONResponse({"detail": detail}, 413)
    response = await respond(request)
    response.headers.update(_HEADERS)
    return response
