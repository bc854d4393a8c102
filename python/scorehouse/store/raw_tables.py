"""Every field of the raw tables. Nothing here depends on policy.

The DDL, the polars schemas, the pandera contracts and Spark's copy all follow from this file.
A change to a name, type or nullability needs a new FORMAT_VERSION and a step in migrations.py.
"""

from __future__ import annotations

from scorehouse.records.limits import MAX_RESPONSES
from scorehouse.records.model import (
    BAD_SCORE,
    BONUS,
    DIRECTIONS,
    JUDGE,
    JUDGE_DIMENSIONS,
    KINDS,
    RED_FLAG,
    RUBRIC_DIMENSIONS,
)
from scorehouse.records.texts import MAX_TOKENS, TEXT_FIELDS, TOKEN_FIELDS
from scorehouse.records.values import LOWEST_SCORE, MAX_COST_USD, MAX_LATENCY_MS, TOP_SCORE
from scorehouse.store.raw_fields import Check, Field, Table


def _within(meaning: str, lowest: int, highest: int) -> Check:
    # NaN compares above every number, so it fails too.
    return Check(meaning, f"{{}} between {lowest} and {highest}")


def _one_of(*kinds: str, meaning: str = "the kind is known") -> Check:
    return Check(meaning, f"{{}} in ({', '.join(map(repr, kinds))})")


_NAMED = Check("names are not empty", "{} != ''")
_ON_THE_SCALE = _within("scores are on the scale", LOWEST_SCORE, TOP_SCORE)
_ON_THE_SCALE_OR_BAD = Check(
    "scores are on the scale, or marked bad", f"({_ON_THE_SCALE.condition}) or {{}} = {BAD_SCORE}"
)

_SCORE = "decimal(8, 6)"
_RECORD_NO = Field("record_no", "bigint")
_LOAD_ID = Field("load_id", "bigint")
_LINE = Field("line", "bigint")
_REVIEW_NO = Field("review_no", "integer")
_RESPONSE_NO = Field("response_no", "integer", _within("the response is known", 1, MAX_RESPONSES))
# Which file it is: its path, from the home on if it lies there, so that a home can move.
_FILE_KEY = Field("file_key", "varchar")
_SPENDING_IN_RANGE = "cost and latency are in range"
_SPENDING = (
    Field(
        "cost_usd", "decimal(18, 9)", _within(_SPENDING_IN_RANGE, 0, MAX_COST_USD), nullable=True
    ),
    Field("latency_ms", "double", _within(_SPENDING_IN_RANGE, 0, MAX_LATENCY_MS), nullable=True),
)
_SHARE = _within("credit and accuracy are from 0 to 1", 0, 1)
_VARIANT = Field("variant", "varchar", nullable=True)  # JSON: a text, or a flat object
_GRADER = (Field("grader", "varchar", nullable=True), Field("is_human", "boolean"))
_ATTEMPT = (
    *(Field(name, "varchar", _NAMED) for name in ("run_id", "model_id", "suite_id", "case_id")),
    Field("attempt", "integer"),
)
_WEIGHTS = [f"{dimension}_weight" for dimension in JUDGE_DIMENSIONS]

# What records are laid out as. Every batch of these is checked before it is stored.
BATCH_TABLES = (
    Table(
        "rejections",
        _LOAD_ID,
        _LINE,
        Field("record_key", "varchar", nullable=True),
        Field("reason", "varchar", _NAMED),
        Field("raw_text", "varchar", nullable=True),
        # Null while its file holds it; then `mended`, or `rotated` if all else went with it.
        Field("fate", "varchar", nullable=True),
    ),
    # Every version of every record that a file gave, with its whole text.
    Table(
        "records",
        _RECORD_NO,
        _LOAD_ID,
        _LINE,
        Field("kind", "varchar", _one_of(*KINDS)),
        Field("record_key", "varchar", _NAMED),
        Field("recorded_at", "timestamp", nullable=True),
        Field("text_hash", "ubigint", is_for_models=False),
        Field("payload", "varchar", is_compressed=True, is_for_models=False),
        Field("cluster", "varchar", nullable=True),
        Field("tags", "varchar", nullable=True),  # a JSON object of texts
        # Of a tool's logs with one `log_of`, only the latest is current (record_versions.py).
        Field("log_of", "varchar", nullable=True),
        Field("log_at", "timestamp", nullable=True),
        Field("is_unfinished", "boolean", nullable=True),
        unique=["record_no"],
        checks=[
            Check("a judge record has a time", f"kind != '{JUDGE}' or recorded_at is not null")
        ],
    ),
    Table(
        "repairs",
        _RECORD_NO,
        Field("reason", "varchar", _NAMED),
        Field("raw_text", "varchar", nullable=True),
        Field("dimension", "varchar", nullable=True),
    ),
    # A row for each record that has any. A council's input is its query, and its reason is the
    # text of its reviews.
    Table(
        "texts",
        _RECORD_NO,
        *(Field(name, "varchar", nullable=True, is_compressed=True) for name in TEXT_FIELDS),
        *(
            Field(name, "bigint", _within("tokens are in range", 0, MAX_TOKENS), nullable=True)
            for name in TOKEN_FIELDS
        ),
    ),
    Table(
        "councils",
        _RECORD_NO,
        Field("category", "varchar", _NAMED),
        Field("rubric", "varchar", nullable=True),
        Field("response_count", "integer", _within("the size is in range", 1, MAX_RESPONSES)),
        Field("review_count", "integer"),
    ),
    Table(
        "responses",
        _RECORD_NO,
        _RESPONSE_NO,
        Field("label", "varchar", _NAMED),
        Field("model", "varchar", _NAMED),
        Field("display_position", "integer", nullable=True),
        Field("text", "varchar", nullable=True, is_compressed=True),
        Field("text_length", "integer", nullable=True),
        *_SPENDING,
        _VARIANT,
        unique=["record_no", "model", "variant"],
    ),
    Table(
        "reviews",
        _RECORD_NO,
        _REVIEW_NO,
        Field("reviewer", "varchar", _NAMED),
        Field("abstained", "boolean"),
        Field("is_repaired", "boolean"),
        unique=["record_no", "reviewer"],
    ),
    # What one review says of one response. A score of 0 stands for one off the scale.
    Table(
        "marks",
        _RECORD_NO,
        _REVIEW_NO,
        _RESPONSE_NO,
        Field("ranked_slot", "decimal(9, 1)", Check("slots start at 0", "{} >= 0"), nullable=True),
        *(
            Field(name, _SCORE, _ON_THE_SCALE_OR_BAD, nullable=True)
            for name in ("score", "overall", *RUBRIC_DIMENSIONS)
        ),
        Field("notes", "varchar", nullable=True),
    ),
    Table(
        "other_scores",
        _RECORD_NO,
        _REVIEW_NO,
        _RESPONSE_NO,
        Field("dimension", "varchar"),
        Field("score", _SCORE, _ON_THE_SCALE_OR_BAD),
    ),
    Table(
        "cases",
        _RECORD_NO,
        *_ATTEMPT,
        Field("classification", "varchar", _NAMED),
        Field("credit", "decimal(7, 6)", _SHARE, nullable=True),
        *_SPENDING,
        _VARIANT,
        # Null where the record gave a classification or an error, which the policy reads.
        Field("accuracy", "decimal(7, 6)", _SHARE, nullable=True),
        *_GRADER,
    ),
    # With neither a value nor a word, the attempt could not be scored.
    Table(
        "scores",
        _RECORD_NO,
        *_ATTEMPT,
        _VARIANT,
        Field("metric", "varchar", _NAMED),
        *_GRADER,
        Field("value", "double", Check("values are finite", "{} - {} = 0"), nullable=True),
        Field("word", "varchar", _NAMED, nullable=True),
        Field(
            "direction",
            "varchar",
            _one_of(*DIRECTIONS, meaning="the direction is known"),
            nullable=True,
        ),
        *_SPENDING,
        checks=[Check("a score is a value or a word", '"value" is null or word is null')],
    ),
    # The groups of a score's suite, from the outermost, and the weight of one item in each.
    Table(
        "score_groups",
        _RECORD_NO,
        Field("group_id", "varchar", _NAMED),
        Field("depth", "integer"),
        Field("weight", "double", Check("weights are positive", "{} > 0")),
    ),
    Table(
        "judgements",
        _RECORD_NO,
        Field("skill", "varchar", _NAMED),
        Field("model", "varchar", _NAMED),
        Field("judge_model", "varchar", nullable=True),
        Field("task_id", "varchar", nullable=True),
        Field("rubric", "varchar", nullable=True),
        *_SPENDING,
        *(Field(name, _SCORE, _ON_THE_SCALE) for name in JUDGE_DIMENSIONS),
        *(Field(name, "decimal(10, 9)", nullable=True) for name in _WEIGHTS),
        _VARIANT,
        checks=[Check("weights sum to 1", f"round({' + '.join(_WEIGHTS)}, 2) = 1")],
    ),
    Table(
        "adjustments",
        _RECORD_NO,
        Field("kind", "varchar", _one_of(RED_FLAG, BONUS)),
        Field("name", "varchar", _NAMED),
        Field("name_key", "varchar"),
        Field(
            "points", "decimal(10, 6)", Check("points are not negative", "{} >= 0"), nullable=True
        ),
        Field("explanation", "varchar", nullable=True),
        unique=["record_no", "kind", "name_key"],
    ),
)

# What landing and builds keep account of, in SQL of their own.
_ACCOUNT_TABLES = (
    Table(
        "meta",
        Field("format_version", "integer"),
        # Counters, not max(): a number is never used again after `forget`.
        Field("next_load_id", "bigint"),
        Field("next_record_no", "bigint"),
        # Goes up with every change to the records, so builds can say whether data changed.
        Field("revision", "bigint"),
        # True if it began in format version 1, whose users never chose to publish their text.
        Field("withholds_text", "boolean", nullable=True),
    ),
    # What is known of each file as it was last read, as JSON (ingest/landing/files.py).
    Table("files", _FILE_KEY, Field("state", "varchar"), is_for_models=False),
    Table(
        "loads",
        _LOAD_ID,
        Field("source_file", "varchar"),
        Field("format", "varchar"),
        Field("loaded_at", "timestamp"),
        Field("records_read", "bigint"),
        Field("records_accepted", "bigint"),
        Field("records_skipped", "bigint"),
        Field("records_rejected", "bigint"),
        Field("records_repaired", "bigint"),
        Field("records_replaced", "bigint"),
        _FILE_KEY,
    ),
    # The records that are not current: superseded, duplicate, replaced within their file,
    # outdated by a later log, or a withdrawal.
    Table("retired", _RECORD_NO, Field("reason", "varchar")),
    # The versions that only repeat a file's votes, and those that take a vote back
    # (record_versions.py).
    Table("copies", _RECORD_NO, is_for_models=False),
    Table("withdrawals", _RECORD_NO, is_for_models=False),
    # The rows of each file of battles with no ids, as it stood at each load. A row's key is
    # `key_prefix#key_no` (ingest/landing/vote_lists.py).
    Table(
        "votes",
        Field("list_no", "bigint"),
        _LOAD_ID,
        _FILE_KEY,
        Field("position", "bigint"),
        Field("row_hash", "ubigint"),
        Field("key_prefix", "varchar"),
        Field("key_no", "bigint"),
        is_for_models=False,
    ),
    # Hashes of the keys and texts that were erased.
    Table(
        "tombstones",
        Field("digest", "varchar"),
        # True of those from format version 1, where a case's key stood for all its variants.
        Field("is_whole_attempt", "boolean", nullable=True),
        is_for_models=False,
    ),
    Table(
        "builds",
        Field("build_id", "bigint"),
        # Ties the disposable build files to this very raw file, and not to a restored backup of it.
        Field("token", "varchar"),
        Field("built_at", "timestamp"),
        Field("status", "varchar"),
        Field("engine", "varchar"),
        Field("as_of", "timestamp", nullable=True),
        Field("policy_hash", "varchar", nullable=True),
        Field("settings", "varchar", nullable=True),
        Field("version", "varchar"),
        Field("revision", "bigint"),
        Field("error", "varchar", nullable=True),
    ),
    Table("policies", Field("policy_hash", "varchar"), Field("policy", "varchar")),
    Table(
        "leaderboard_history",
        Field("build_id", "bigint"),
        Field("board", "varchar"),
        Field("time_window", "varchar"),
        Field("category", "varchar"),
        Field("model", "varchar"),
        Field("score", "double", nullable=True),
        Field("final_rank", "integer", nullable=True),
        Field("comparison_group", "integer", nullable=True),  # null from format version 1
        Field("rank_worst", "integer", nullable=True),  # likewise
    ),
)

TABLES = {table.name: table for table in (*BATCH_TABLES, *_ACCOUNT_TABLES)}
# Every table whose rows belong to one record.
RECORD_TABLES = tuple(name for name, table in TABLES.items() if _RECORD_NO.name in table.fields)
CREATE_TABLES = "\n".join(table.ddl for table in TABLES.values())
