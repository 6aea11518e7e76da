"""A document as one HTML file that needs no other."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from importlib import resources

from simcli.report.document import Document
from simcli.report.numbers import rule_value


def page(document: Document, pictures: Sequence[bytes], repeat: str, version: str) -> str:
    import jinja2

    source = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    plots = [(plot, base64.b64encode(png).decode()) for plot, png in zip(document.plots, pictures, strict=True)]
    assumed = [f"{key} = {rule_value(value)}" for key, value in document.assumed.items()]
    return environment.from_string(source).render(
        document=document, plots=plots, assumed=assumed, repeat=repeat, version=version
    )
