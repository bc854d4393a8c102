"""An export reads back as it was written, whatever its cells and its folder hold."""

from string import Template

import duckdb
import jinja2
import pytest
import yaml

from scorehouse.query.export import export_marts
from scorehouse.store.marts import Marts

CELLS = {
    "apostrophes": ["'a'", "'b'"],
    "other separators": ["a;b|c\td", "e;f|g\th"],
    "comments": ["# not a comment", "text"],
    "empty and missing": ["", None],
    "quotes and lines": ['say "a,b"\r\nthen \\"', "one\ntwo"],
    "no rows": [],
}


def read_back(folder, cells, file_format):
    """Export two columns of these cells, and resolve their source as dbt-duckdb does."""
    with duckdb.connect() as connection:
        connection.execute(
            "attach ':memory:' as scorehouse; use scorehouse; create schema marts;"
            "create table marts.systems (model varchar, base_model varchar)"
        )
        for cell in cells:
            connection.execute("insert into marts.systems values ($1, $1)", [cell])
        export_marts(Marts(connection), folder, file_format)
    [table] = yaml.safe_load((folder / "sources.yml").read_text())["sources"][0]["tables"]
    rendered = jinja2.Template(table["config"]["meta"]["external_location"]).render()
    return duckdb.sql(f"from {Template(rendered).substitute()}").fetchall()


@pytest.mark.parametrize("cells", CELLS.values(), ids=CELLS)
def test_cells_of_a_csv_file_come_back_whole(tmp_path, cells):
    assert read_back(tmp_path, cells, "csv") == [(cell, cell) for cell in cells]


@pytest.mark.parametrize("file_format", ["parquet", "csv"])
@pytest.mark.parametrize("name", ["it's $5", "run[1]", "run?", "r*", "model=b", "{{ 7 }} {#"])
def test_a_folders_name_is_only_a_name(tmp_path, name, file_format):
    read_back(tmp_path / "run1", ["a neighbour's"], file_format)

    assert read_back(tmp_path / name, ["mine"], file_format) == [("mine", "mine")]
