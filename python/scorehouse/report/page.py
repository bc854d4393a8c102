"""Puts the page together.

Every view is rendered here, by templates that escape all text. The opening ones stand in the page,
so that it reads with scripts off. The others travel gzipped, as does the charting library.
"""

from __future__ import annotations

import base64
import hashlib
from functools import partial
from pathlib import Path

import duckdb
import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from scorehouse.errors import UsageError
from scorehouse.query.leaderboard import METRICS
from scorehouse.query.status import read_status
from scorehouse.report.cases import read_cases
from scorehouse.report.changes import read_changes
from scorehouse.report.metrics import summary
from scorehouse.report.opening import moment, read_opening
from scorehouse.report.packing import packed
from scorehouse.report.pairs import pack_pairs
from scorehouse.report.parts import MOST_BYTES, Row, counted, figure, shown
from scorehouse.report.policy import policy_panels
from scorehouse.report.reviewers import read_audit
from scorehouse.report.sections import read_sections
from scorehouse.report.slices import WORDING
from scorehouse.report.standings import caveat
from scorehouse.report.views import opening_view, render_views
from scorehouse.store.home import Home
from scorehouse.store.marts import Marts, open_marts

_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("page.js", "address.js", "charts.js", "pairs.js", "cases.js", "report.js")


def write_report(home: Home, out: Path, with_text: bool = True) -> Path:
    """Write the report of the published build, and return where it is."""
    if out.resolve() in (home.raw, home.published, home.settings, home.lock):
        raise UsageError(f"{out} is part of the warehouse; name another file for the report")
    if out.is_dir():
        raise UsageError(f"could not write the report to {out}: it is a folder")
    page = render_report(home, with_text)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(page)
    except OSError as error:
        raise UsageError(f"could not write the report to {out}: {error.strerror}") from None
    return out


def render_report(home: Home, with_text: bool = True) -> bytes:
    [status] = read_status(home).dicts()
    with open_marts(home) as marts:
        try:
            return _render(marts, status, with_text).encode()
        except duckdb.CatalogException:
            raise UsageError(
                f"{home.published} lacks a mart that the report needs; "
                "`scorehouse refresh` builds it"
            ) from None


def _render(marts: Marts, status: Row, with_text: bool) -> str:
    templates = _templates()
    build = marts.build()
    sections = read_sections(marts, build["as_of"])
    boards = [section.opening[0] for section in sections if section.board != METRICS]
    views = {each.board: render_views(templates, each, marts.are_current) for each in sections}
    cases = read_cases(marts, with_text)
    library = get_plotlyjs() if _has_chart(views) else ""
    script = "\n".join(map(_asset, _SCRIPTS))
    packs = {"library": packed(library), "views": packed(views)} | (cases.packs if cases else {})
    page = partial(
        templates.get_template("page.html").render,
        build=build,
        opening=read_opening(marts, status, boards, METRICS in views),
        changes=read_changes(marts),
        sections=sections,
        opening_views={each.board: opening_view(each, views[each.board]) for each in sections},
        cases=cases,
        audit=read_audit(marts, build["settings"]),
        policy=policy_panels(build, set(views)),
        style=Markup(_asset("report.css")),
        script=Markup(script),
        script_hashes=Markup(" ".join(map(_hash_source, filter(None, (script, library))))),
        library_notice=" ".join(library.partition("*/")[0].replace("*", " ").split()[1:]),
    )
    index, pairs = pack_pairs(sections, MOST_BYTES - len(page(packs=packs).encode()))
    packs |= {"pairs": packed(index)} | {f"pairs-{n}": pack for n, pack in enumerate(pairs)}
    return page(packs=packs)


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_ASSETS),
        autoescape=True,
        finalize=lambda value: shown(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        WORDING=WORDING, caveat=caveat, counted=counted, figure=figure, moment=moment
    )
    templates.globals.update(metrics_summary=summary, shown=shown)
    return templates


def _has_chart(views: dict[str, Row]) -> bool:
    return any('<div class="chart"' in html for board in views.values() for html in board["html"])


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash_source(script: str) -> str:
    """Name a script in the content security policy, which lets no other run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
