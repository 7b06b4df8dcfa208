"""Templates in which whatever is inserted stays text."""

import io
import json
import re
from functools import cache
from typing import Any

import jinja2

from fairfit import __version__, wording
from fairfit.metrics import METRICS

_UNLIMITED_WIDTH = 10_000
_MARKDOWN = re.compile(
    r"[\\`*\[\]|#~$@!]|(?<!\w)_|_(?!\w)|_(?=_)|(?<=_)_|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )"
)


def as_markdown(value: Any) -> str:
    """Return text that Markdown shows as it is: no markup, no link, no mention."""
    text = _MARKDOWN.sub(lambda match: f"\\{match[0]}", " ".join(str(value).split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_yaml(value: Any) -> str:
    """Return the value on one line. JSON is YAML, but for characters that YAML must escape."""
    if isinstance(value, dict):
        # Bare keys, as people write them; a class weight's number must stay a number.
        keys = [k if re.fullmatch(r"[a-z]\w*", str(k)) else as_yaml(k) for k in value]
        items = map("{}: {}".format, keys, map(as_yaml, value.values()), strict=True)
        return f"{{{', '.join(items)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_yaml, value))}]"
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\ufffe\uffff]", lambda match: json.dumps(match[0])[1:-1], text)


def text_table(header: list[str], rows: list[list[str]]) -> str:
    """Return a table for the terminal, with all columns but the first aligned right."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table, stream = Table(box=None, pad_edge=False), io.StringIO()
    for position, title in enumerate(header):
        table.add_column(Text(title), justify="right" if position else "left")
    for row in rows:
        table.add_row(*map(Text, row))  # so that no cell is taken for markup
    Console(file=stream, width=_UNLIMITED_WIDTH, color_system=None, force_jupyter=False).print(
        table
    )
    return "\n".join(line.rstrip() for line in stream.getvalue().splitlines())


def render(package: str, template: str, **values: Any) -> str:
    environment = _environment(package, markdown=template.endswith(".md"))
    return environment.get_template(template).render(version=__version__, **values)


@cache
def _environment(package: str, markdown: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(each) for each in (package, "fairfit.report")]
        ),
        autoescape=jinja2.select_autoescape(["html"]),
        finalize=as_markdown if markdown else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "figure": wording.figure,
        "percent": wording.percent,
        "counted": wording.count,
        "cell": wording.cell,
        "yaml": as_yaml,
        "label": lambda metric: METRICS[metric].label,
    }
    return environment
