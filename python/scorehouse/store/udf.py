"""Describes a Python function that SQL can call, and registers it with DuckDB."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import duckdb
import pyarrow as pa
from duckdb.func import FunctionNullHandling, PythonUDFType

_SQL_TYPES = {
    pa.bool_(): "boolean",
    pa.int16(): "smallint",
    pa.int32(): "integer",
    pa.int64(): "bigint",
    pa.float64(): "double",
    pa.string(): "varchar",
}


@dataclass(frozen=True)
class Udf:
    """`function` takes one Arrow array for each parameter, never chunked, nulls included."""

    name: str
    function: Callable[..., pa.Array]
    parameters: Sequence[pa.DataType]
    returns: pa.DataType


def register(connection: duckdb.DuckDBPyConnection, udfs: Iterable[Udf]) -> None:
    for udf in udfs:
        connection.create_function(
            udf.name,
            _with_plain_arrays(udf),
            [connection.sqltype(_sql_type(parameter)) for parameter in udf.parameters],
            connection.sqltype(_sql_type(udf.returns)),
            type=PythonUDFType.ARROW,
            null_handling=FunctionNullHandling.SPECIAL,
        )


def _with_plain_arrays(udf: Udf) -> Callable[..., pa.Array]:
    def call(*columns: pa.ChunkedArray) -> pa.Array:
        # Combining copies even a lone chunk.
        arrays = (
            each.chunk(0) if each.num_chunks == 1 else each.combine_chunks() for each in columns
        )
        return udf.function(*arrays)

    # DuckDB counts a function's parameters from its signature.
    call.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter(f"column_{index}", inspect.Parameter.POSITIONAL_ONLY)
            for index in range(len(udf.parameters))
        ]
    )
    return call


def _sql_type(arrow_type: pa.DataType) -> str:
    if pa.types.is_list(arrow_type):
        return f"{_sql_type(arrow_type.value_type)}[]"
    if pa.types.is_struct(arrow_type):
        members = ", ".join(f'"{field.name}" {_sql_type(field.type)}' for field in arrow_type)
        return f"struct({members})"
    if pa.types.is_decimal(arrow_type):
        return f"decimal({arrow_type.precision}, {arrow_type.scale})"
    return _SQL_TYPES[arrow_type]
