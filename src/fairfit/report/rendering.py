"""Templates in which whatever is inserted stays text."""

import json
import re
from functools import cache
from typing import Any

import jinja2

from fairfit import __version__, wording
from fairfit.metrics.scores import METRICS

_MARKDOWN = re.compile(
    r"[\\`*\[\]|#~$@!]|(?<!\w)_|_(?!\w)|_(?=_)|(?<=_)_|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )"
)


def as_markdown(value: Any) -> str:
    """Text that Markdown shows as it is: no markup, no link, no mention."""
    text = _MARKDOWN.sub(lambda match: f"\\{match[0]}", " ".join(str(value).split()))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_yaml(value: Any) -> str:
    """JSON is YAML, but for the characters that YAML allows only as escapes."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\ufffe\uffff]", lambda match: json.dumps(match[0])[1:-1], text)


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
        "yaml": as_yaml,
        "label": lambda metric: METRICS[metric].label,
    }
    return environment
