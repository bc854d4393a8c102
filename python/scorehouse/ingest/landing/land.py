"""Lands named paths and the inbox, all in one transaction."""

from __future__ import annotations

import gc
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from scorehouse.errors import InputError
from scorehouse.ingest.held import Held
from scorehouse.ingest.importers.discovery import Found, discover
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.ingest.landing import files, remarks, rereading
from scorehouse.ingest.landing.aliases import suggest_aliases
from scorehouse.ingest.landing.batch import Batch, BatchShaper
from scorehouse.ingest.landing.ledger import close_loads
from scorehouse.ingest.landing.reader import Reader
from scorehouse.ingest.landing.report import LoadReport
from scorehouse.ingest.landing.tombstones import Tombstones
from scorehouse.ingest.landing.unnamed_dimensions import on_unnamed_dimensions
from scorehouse.ingest.landing.vote_lists import VoteLists
from scorehouse.ingest.landing.writer import BatchWriter
from scorehouse.policy import Policy, load_policy
from scorehouse.store.clock import utc_now
from scorehouse.store.connection import Connection, transaction
from scorehouse.store.home import STANDARD_INPUT, Home, stored_name

_PREVIEW = """
select source_file, line, payload
from raw.records
inner join raw.loads using (load_id)
anti join raw.retired using (record_no)
where record_no >= ?
order by record_no
limit 5
"""


@dataclass(frozen=True)
class Landing:
    """What to land: the paths in order, then the inbox if it has options."""

    paths: Sequence[str | Held] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    inbox_options: ReadOptions | None = None
    # Its verdict words and headers decide what can be read. The rest of it only shapes the remarks.
    policy: Policy = field(default_factory=load_policy)
    splits_variants: bool = True
    is_dry_run: bool = False  # everything is done, previewed, and undone


def land(
    connection: Connection,
    home: Home,
    landing: Landing,
    progress: Callable[[str], None] = lambda step: None,
) -> LoadReport:
    """Land the files in the raw tables attached to `connection`. The caller holds the lock."""
    home.scratch.mkdir(parents=True, exist_ok=True)
    try:
        with _tuned_interpreter(), transaction(connection, keep=not landing.is_dry_run):
            return _Lander(connection, home, landing, progress).run()
    finally:
        shutil.rmtree(_spools(home), ignore_errors=True)


def _spools(home: Home) -> Path:
    """Where standard input, and rows from a program, are files while they are read."""
    return home.scratch / "spools"


@contextmanager
def _tuned_interpreter() -> Iterator[None]:
    """Decoded records hold no cycles, and the writing thread needs the interpreter often."""
    was_collecting, interval = gc.isenabled(), sys.getswitchinterval()
    gc.disable()
    sys.setswitchinterval(0.0002)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        if was_collecting:
            gc.enable()


class _Lander:
    def __init__(
        self, connection: Connection, home: Home, landing: Landing, progress: Callable[[str], None]
    ) -> None:
        self._connection = connection
        self._home = home
        self._landing = landing
        self._progress = progress
        self._report = LoadReport()
        self._known = files.read_states(connection)
        self._seen: set[str] = set()
        self._spooled: dict[Path, str] = {}  # each spool, and the name of what it holds
        [(self._first_load_id, self._first_record_no)] = connection.execute(
            "select next_load_id, next_record_no from raw.meta"
        ).fetchall()
        self._writer = BatchWriter(connection)
        self._votes = VoteLists(self._writer.idle_connection)
        numbers = self._first_load_id, self._first_record_no
        erased = Tombstones(connection.execute("from raw.tombstones").fetchall())
        words = landing.policy.verdict_words
        self._reader = Reader(self._known, *numbers, self._store, self._votes, self._report, erased)
        self._shaper = BatchShaper(self._reader.date_order_of, erased, words)

    def run(self) -> LoadReport:
        landing = self._landing
        with self._writer:
            for path in landing.paths:
                self._read_named(path, replace(landing.options, policy=landing.policy))
            if landing.inbox_options is not None:
                self._read_inbox(replace(landing.inbox_options, policy=landing.policy))
            self._reader.flush()
        if self._reader.loads:
            self._close(landing.policy)
        if landing.is_dry_run:
            self._report.preview = self._connection.execute(
                _PREVIEW, [self._first_record_no]
            ).fetchall()
        self._reader.states.pop(STANDARD_INPUT, None)
        files.write_states(self._connection, self._reader.states)
        return self._report

    def _read_named(self, given: str | Held, options: ReadOptions) -> None:
        is_path = isinstance(given, str) and given != STANDARD_INPUT
        path = Path(str(given)) if is_path else self._spool(given)
        try:
            for entry in discover(path, options):
                if isinstance(entry, Found):
                    self._read(entry, is_named=not path.is_dir(), is_scheduled=False)
                else:
                    self._report.ignored.append((stored_name(entry.path), entry.reason))
        except InputError as error:
            name = given.name if isinstance(given, Held) else "stdin"
            self._report.refusals.append(
                str(error) if is_path else str(error).replace(str(path), name)
            )

    def _spool(self, given: str | Held) -> Path:
        name = given.name if isinstance(given, Held) else given
        _spools(self._home).mkdir(exist_ok=True)
        stem = "standard-input" if name == STANDARD_INPUT else name.replace(":", "-")
        path = _spools(self._home).resolve() / stem
        if self._spooled.setdefault(path, name) not in self._seen:
            with path.open("wb") as spool:
                if isinstance(given, Held):
                    spool.write(given.content)
                else:
                    shutil.copyfileobj(sys.stdin.buffer, spool)
        return path

    def _read_inbox(self, options: ReadOptions) -> None:
        inbox = self._home.inbox
        untouched = files.settled_files(self._known, options)
        # A companion may serve a file that is new, but such a file is found on its own.
        for entry in discover(inbox, options, lambda path: stored_name(path) in untouched):
            if isinstance(entry, Found):
                self._read(entry, is_named=False, is_scheduled=True)
            elif stored_name(entry.path) not in self._seen:
                self._report.ignored.append((stored_name(entry.path), entry.reason))

    def _read(self, found: Found, is_named: bool, is_scheduled: bool) -> None:
        name = stored_name(found.source.path)
        if found.source.path in self._spooled:
            name, found.source.is_final = self._spooled[found.source.path], True
        if name in self._seen:
            return
        self._seen.add(name)
        found.source.scratch = self._home.scratch
        key = self._home.file_key(name)
        if (
            self._landing.is_dry_run
            and found.importer.name == rereading.INFERRED
            and key in self._known
        ):
            self._known[key].options = ""  # read it though it is unchanged, to show its map
        try:
            self._reader.read(found, name, key, is_scheduled)
        except InputError as error:
            if is_named:
                raise
            self._report.ignored.append((name, str(error).removeprefix(f"{name}: ")))

    def _store(self, batch: Batch) -> None:
        self._writer.write(self._shaper.shape(batch))
        gc.collect(0)  # importers may leave cycles
        self._progress(f"landing: {self._reader.next_record_no - self._first_record_no:,} records")

    def _close(self, policy: Policy) -> None:
        connection, loads = self._connection, self._reader.loads
        replaced = list(rereading.replace_readings(connection, loads.values()))
        staying = list(rereading.readings_that_stay(connection, loads.values()))
        rereading.note_readings(connection, loads.values())
        withdrawn = self._votes.store(connection, self._reader.next_record_no)
        close_loads(connection, loads.values(), self._first_record_no, utc_now(), self._report)
        on_logs = list(remarks.on_logs(connection, self._first_load_id))
        said = [*self._votes.remarks(connection), *on_logs, *replaced, *staying]
        has_news = bool(withdrawn or on_logs or replaced) or any(
            load.records_accepted for load in self._report.loads
        )
        connection.execute(
            "update raw.meta set next_load_id = ?, next_record_no = ?, revision = revision + ?",
            [max(loads) + 1, self._reader.next_record_no + withdrawn, int(has_news)],
        )
        if has_news:
            self._report.suggested_aliases = suggest_aliases(
                connection, self._first_record_no, policy.model_aliases
            )
            said += remarks.on_runs_without_a_pass(connection, self._first_record_no, policy)
            said += on_unnamed_dimensions(connection, self._first_record_no, policy)
            said += remarks.on_hidden_scores(
                connection, self._first_load_id, policy, self._landing.splits_variants
            )
        self._report.remarks += [(loads[load_id].name, text) for load_id, text in said]
