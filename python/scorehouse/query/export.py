"""Writes the marts as Parquet or CSV, with a dbt `sources.yml` that points at them."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import duckdb
import yaml

from scorehouse.errors import UsageError
from scorehouse.store.connection import identifier, literal
from scorehouse.store.marts import Marts, Rows
from scorehouse.terminal import FORMULA_START

FORMATS = ("parquet", "csv")

_CSV_DIALECT = (
    "auto_detect = false, header = true, delim = ',', quote = '\"', escape = '\"', "
    "allow_quoted_nulls = false"
)
_PATTERN_OR_JINJA = re.compile(r"[*?\[{]")  # in brackets, each stands for itself

_TABLES = """
select
    schema_name,
    table_name,
    any_value(relations.comment) as description,
    list(
        {name: column_name, data_type: data_type, description: coalesce(columns.comment, '')}
        order by column_index
    ) as columns
from duckdb_columns() as columns
inner join (
    select database_name, schema_name, table_name, comment from duckdb_tables()
    union all
    select database_name, schema_name, view_name, comment from duckdb_views()
) as relations using (database_name, schema_name, table_name)
where database_name = 'scorehouse' and schema_name in ('marts', 'audit')
group by all
order by schema_name desc, table_name
"""


def export_marts(marts: Marts, folder: Path, file_format: str) -> Rows:
    """Write one file for each mart and audit table, and return what was written."""
    if file_format not in FORMATS:
        raise UsageError(f"the format is {' or '.join(FORMATS)}, not {file_format!r}")
    folder = folder.resolve()
    tables = marts.dicts(_TABLES)
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for table in tables:
            path = table["path"] = folder / f"{table['table_name']}.{file_format}"
            cells = ", ".join(_cell(column, file_format) for column in table["columns"])
            name = f"{table['schema_name']}.{table['table_name']}"
            [count] = marts.column(
                f"copy (select {cells} from {name}) to {literal(path)} (format {file_format})"
            )
            written.append((name, str(path), count))
        sources = yaml.safe_dump(_sources(tables, file_format), sort_keys=False, width=100)
        (folder / "sources.yml").write_text(sources, encoding="utf-8")
    except (OSError, duckdb.IOException) as error:
        raise UsageError(f"could not write to {folder}: {error}") from None
    return Rows(("table", "file", "row_count"), written)


def _cell(column: dict[str, str], file_format: str) -> str:
    name = identifier(column["name"])
    if file_format != "csv" or column["data_type"] != "VARCHAR":
        return name
    # A spreadsheet would run such text as a formula.
    return f"if(regexp_matches({name}, {literal(FORMULA_START)}), '''' || {name}, {name}) as {name}"


def _sources(tables: list[dict[str, Any]], file_format: str) -> dict[str, Any]:
    listed = [
        {
            "name": table["table_name"],
            "description": table["description"],
            "config": {"meta": {"external_location": _reader(table, file_format)}},
            "columns": table["columns"],
        }
        for table in tables
    ]
    # dbt-duckdb would otherwise read a location's braces as placeholders. This one reads `$`.
    config = {"meta": {"formatter": "template"}}
    return {"version": 2, "sources": [{"name": "scorehouse", "config": config, "tables": listed}]}


def _reader(table: dict[str, Any], file_format: str) -> str:
    """Leave nothing to be guessed: DuckDB would take an apostrophe for the quote."""
    path = literal(_PATTERN_OR_JINJA.sub(r"[\g<0>]", str(table["path"])))
    options = ["hive_partitioning = false"]
    if file_format == "csv":
        types = (f"{literal(c['name'])}: {literal(c['data_type'])}" for c in table["columns"])
        options += [_CSV_DIALECT, f"columns = {{{', '.join(types)}}}"]
    return f"read_{file_format}({path}, {', '.join(options)})".replace("$", "$$")
