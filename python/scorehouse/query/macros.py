"""Lends the dbt project's macros to queries that no model can answer ahead of time."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

from scorehouse.installation import project_directory


@cache
def renderer(*files: str) -> Callable[..., str]:
    """Return a function that renders a template for DuckDB, with the macros of these files.

    A user's text must be passed to it by name, and never be part of the template.
    """
    import jinja2

    jinja = jinja2.Environment(extensions=["jinja2.ext.do"])
    jinja.globals |= {
        "target": SimpleNamespace(type="duckdb"),
        "adapter": SimpleNamespace(dispatch=lambda name, _: macros[f"default__{name}"]),
    }
    folder = project_directory() / "macros"
    source = "".join((folder / f"{name}.sql").read_text("utf-8") for name in files)
    macros: dict[str, Any] = vars(jinja.from_string(source).module)
    compiled = cache(jinja.from_string)
    return lambda template, **names: compiled(template).render(macros | names)
