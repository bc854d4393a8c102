"""Takes the raw tables from each older format version to the next, inside one transaction."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection
from pathlib import Path

import pyarrow as pa

from scorehouse.records.keys import vote_hash
from scorehouse.store.connection import Connection
from scorehouse.store.home import Home
from scorehouse.store.reparse import reparse

_ROWS_AT_ONCE = 50_000

# Each step spells out its own tables: raw_tables.py will move on.
_TABLES_OF_2 = """
create table raw.copies (record_no bigint not null);
create table raw.withdrawals (record_no bigint not null);
create table raw.votes (
    list_no bigint not null, load_id bigint not null, file_key varchar not null,
    position bigint not null, row_hash ubigint not null,
    key_prefix varchar not null, key_no bigint not null
);
alter table raw.rejections add column fate varchar;

create temp table old_files as
select file_key, source_file, state from raw.files inner join file_keys using (source_file)
left join (select source_file, max(load_id) as load_id from raw.loads group by 1)
    using (source_file)
qualify row_number() over (partition by file_key order by load_id desc nulls last) = 1;

create temp table old_loads as from raw.loads inner join file_keys using (source_file);
drop table raw.loads;
create table raw.loads (
    load_id bigint not null, source_file varchar not null, format varchar not null,
    loaded_at timestamp not null, records_read bigint not null, records_accepted bigint not null,
    records_skipped bigint not null, records_rejected bigint not null,
    records_repaired bigint not null, records_replaced bigint not null, file_key varchar not null
);
insert into raw.loads by name
with said as (
    select load_id, file_key != lag(file_key) over (
        partition by kind, record_key order by record_no
    ) as replaces
    from raw.records inner join old_loads using (load_id)
    where record_no not in (select record_no from raw.retired where reason != 'superseded')
)
select old_loads.*, coalesce(replaced, 0) as records_replaced
from old_loads
left join (select load_id, count(*) as replaced from said where replaces group by 1) using (load_id)
order by load_id;
"""

# Version 1 keyed a battle with no id as `path#row`. These are what each file last said for each.
_VOTES_OF_1 = """
create temp table old_votes as
select
    record_no, load_id, file_key,
    regexp_extract(record_key, '(?s)^(.*)#([0-9]{1,12})$', 1) as key_prefix,
    try_cast(regexp_extract(record_key, '#([0-9]{1,12})$', 1) as bigint) as key_no,
    key_prefix in (from old_prefixes) or regexp_full_match(key_prefix, 'stdin:[0-9a-f]{16}')
        as lacks_id
from raw.records inner join raw.loads using (load_id)
where kind = 'council' and format in ('battles', 'mapped')
qualify record_no = max(record_no) over (partition by file_key, record_key)
"""

# A file's rows when it was last read make its own list, with a gap for each that was rejected or
# erased. Whatever else it has said makes other lists.
_LISTS_OF_2 = """
create temp table listed as
with last_read as (
    select
        file_key,
        state ->> 'key_prefix' as key_prefix,
        (state ->> 'records_read')::bigint as row_count
    from old_files
),
gaps as (
    select file_key, key_prefix, unnest(range(1, row_count + 1)) as key_no
    from last_read
    semi join (from old_votes where lacks_id) using (file_key)
    anti join (from old_votes where not lacks_id) using (file_key)
)
select
    file_key, key_prefix, key_no,
    coalesce(row_hash, 0) as row_hash,
    max(load_id) over (partition by file_key) as load_id,
    coalesce(key_no <= row_count, false) as is_own,
    dense_rank() over (order by file_key, is_own, key_prefix) as list_no,
    row_number() over (partition by file_key, is_own, key_prefix order by key_no) - 1 as position
from (from old_votes inner join vote_hashes using (record_no))
full join gaps using (file_key, key_prefix, key_no)
left join last_read using (file_key, key_prefix);

insert into raw.votes by name select * exclude is_own from listed order by list_no, position;

drop table raw.files;
create table raw.files (file_key varchar not null, state varchar not null);
insert into raw.files
select file_key, json_merge_patch(state, json_object('vote_list', list_no))
from old_files
left join (select distinct file_key, list_no from listed where is_own) using (file_key);
"""

_COLUMNS_OF_2 = """
alter table raw.records add column cluster varchar;
alter table raw.records add column tags varchar;
alter table raw.records add column log_of varchar;
alter table raw.records add column log_at timestamp;
alter table raw.records add column is_unfinished boolean;
alter table raw.responses add column variant varchar;
alter table raw.judgements add column variant varchar;
alter table raw.leaderboard_history add column comparison_group integer;
alter table raw.leaderboard_history add column rank_worst integer;
alter table raw.tombstones add column is_whole_attempt boolean;
update raw.tombstones set is_whole_attempt = true;
alter table raw.meta add column withholds_text boolean;
update raw.meta set withholds_text = true;

alter table raw.cases rename to old_cases;
create table raw.cases (
    record_no bigint not null, run_id varchar not null, model_id varchar not null,
    suite_id varchar not null, case_id varchar not null, attempt integer not null,
    classification varchar not null, credit decimal(7, 6), cost_usd decimal(18, 9),
    latency_ms double, variant varchar, accuracy decimal(7, 6), grader varchar,
    is_human boolean not null
);
insert into raw.cases by name select *, false as is_human from raw.old_cases order by record_no;
drop table raw.old_cases;

create table raw.scores (
    record_no bigint not null, run_id varchar not null, model_id varchar not null,
    suite_id varchar not null, case_id varchar not null, attempt integer not null,
    variant varchar, metric varchar not null, grader varchar, is_human boolean not null,
    value double, word varchar, direction varchar, cost_usd decimal(18, 9), latency_ms double
);
create table raw.score_groups (
    record_no bigint not null, group_id varchar not null, depth integer not null,
    weight double not null
);
create table raw.texts (
    record_no bigint not null, description varchar using compression zstd,
    input varchar using compression zstd, output varchar using compression zstd,
    expected varchar using compression zstd, reason varchar using compression zstd,
    input_tokens bigint, output_tokens bigint
);
"""


def _from_1_to_2(connection: Connection, home: Home) -> None:
    named = "select source_file from raw.loads union select source_file from raw.files"
    names = [name for (name,) in connection.execute(named).fetchall()]
    homes = [home, *_earlier_places(home, names)]
    keys = [next((k for h in homes if (k := h.file_key(name)) != name), name) for name in names]
    connection.execute(
        "create temp table file_keys as "
        "select unnest(?::varchar[]) as source_file, unnest(?::varchar[]) as file_key",
        [names, keys],
    )
    connection.execute(
        "create temp table old_prefixes as "
        "select source_file from file_keys union select state ->> 'key_prefix' from raw.files"
    )
    connection.execute(_TABLES_OF_2)
    connection.execute(_VOTES_OF_1)
    connection.register("vote_hashes", _vote_hashes(connection))
    connection.execute(_LISTS_OF_2)
    connection.unregister("vote_hashes")
    for table in ("file_keys", "old_prefixes", "old_files", "old_loads", "old_votes", "listed"):
        connection.execute(f"drop table {table}")
    connection.execute(_COLUMNS_OF_2)
    reparse(connection)


def _earlier_places(home: Home, names: Collection[str]) -> set[Home]:
    """Find where the home stood before it was moved, by the files that its inbox still holds."""
    places = set()
    for path in map(Path, names):
        for inbox in (folder for folder in path.parents if folder.name == home.inbox.name):
            earlier = Home(inbox.parent)
            try:
                was_a_home = not inbox.exists() or earlier.raw.exists()
                if was_a_home and (home.inbox / path.relative_to(inbox)).exists():
                    places.add(earlier)
            except PermissionError:  # it may have stood in another user's folder
                places.add(earlier)
    return places


def _vote_hashes(connection: Connection) -> pa.Table:
    result = connection.execute(
        "select record_no, payload from raw.records "
        "semi join (from old_votes where lacks_id) using (record_no)"
    )
    numbers, hashes = [], []
    while rows := result.fetchmany(_ROWS_AT_ONCE):
        numbers += [number for number, _ in rows]
        hashes += [vote_hash(json.loads(payload)) for _, payload in rows]
    return pa.table(
        {"record_no": pa.array(numbers, pa.int64()), "row_hash": pa.array(hashes, pa.uint64())}
    )


# MIGRATIONS[n] takes a raw file from format version n to n + 1.
MIGRATIONS: dict[int, Callable[[Connection, Home], None]] = {1: _from_1_to_2}
