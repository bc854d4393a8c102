"""Remembers each file as it was last read, so that only what is new gets parsed."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import xxhash

from scorehouse.ingest.importers.fill import Fill
from scorehouse.ingest.importers.interface import Bookmark
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.installation import __version__
from scorehouse.store.connection import Connection, scalar

# A file written this recently could change again without its times changing.
_SETTLING_NANOSECONDS = 2 * 10**9
_CHUNK_BYTES = 1024 * 1024


class FileState(msgspec.Struct, kw_only=True):
    watched: list[str]  # the file, its companions, and their folder if it has any
    signature: str | None  # of their sizes and times; None when those prove nothing
    digest: str  # of their bytes
    options: str
    size: int | None = None  # of the file itself
    bookmark: Bookmark | None = None
    digest_to_bookmark: str | None = None
    records_read: int = 0
    records_rejected: int = 0
    is_forgotten: bool = False
    was_misread: bool = False  # by an earlier release, so even unchanged it is to be read again
    vote_list: int | None = None  # its `list_no` in raw.votes
    format: str | None = None
    fill: Fill = msgspec.field(default_factory=Fill)
    spans: list[tuple[int, int]] = []  # of the record numbers that its present text stands for


def read_states(connection: Connection) -> dict[str, FileState]:
    """Return the states by `Home.file_key`."""
    rows = connection.execute("select file_key, state from raw.files").fetchall()
    return {name: msgspec.json.decode(state, type=FileState) for name, state in rows}


def write_states(connection: Connection, states: dict[str, FileState]) -> None:
    if not states:
        return
    names = list(states)
    encoded = [msgspec.json.encode(state).decode() for state in states.values()]
    connection.execute("delete from raw.files where file_key in (select unnest(?))", [names])
    connection.execute("insert into raw.files select unnest(?), unnest(?)", [names, encoded])


def keep_out_of_inbox(connection: Connection, keys: list[str]) -> None:
    """A forgotten file that still lies in the inbox is passed over until it changes."""
    known = read_states(connection)
    states = {key: known[key] for key in keys if key in known}
    for state in states.values():
        state.is_forgotten = True
        if not scalar(
            connection, "select true from raw.votes where list_no = ?", [state.vote_list]
        ):
            state.vote_list = None  # its number will be used again
    write_states(connection, states)


def signature_of(paths: Iterable[str | Path]) -> str | None:
    try:
        facts = [Path(path).stat() for path in paths]
    except OSError:
        return None
    if any(abs(time.time_ns() - fact.st_ctime_ns) < _SETTLING_NANOSECONDS for fact in facts):
        return None
    return str([(f.st_ino, f.st_size, f.st_mtime_ns, f.st_ctime_ns) for f in facts])


def wants_retry(known: FileState, options: str) -> bool:
    """Say whether this release, or other options, might read the same bytes better."""
    may_mend = known.records_rejected > 0 and known.options != options
    return (may_mend or known.was_misread) and not known.is_forgotten


def settled_files(known: dict[str, FileState], options: ReadOptions) -> set[str]:
    """Return the paths that the inbox's reader need not open."""
    digest = options_digest(options)
    return {
        name
        for state in known.values()
        if not wants_retry(state, digest) and is_untouched(state)
        for name in state.watched
    }


def is_untouched(state: FileState) -> bool:
    return state.signature is not None and signature_of(state.watched) == state.signature


class Digests:
    """Hashes of a file's first bytes. Asked for ever longer parts, it reads each byte once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._hash = xxhash.xxh3_128()
        self._position = 0

    def up_to(self, offset: int) -> str:
        if offset < self._position:
            self._hash, self._position = xxhash.xxh3_128(), 0
        with self._path.open("rb") as stream:
            stream.seek(self._position)
            while chunk := stream.read(min(_CHUNK_BYTES, offset - self._position)):
                self._hash.update(chunk)
                self._position += len(chunk)
        return self._hash.hexdigest()

    def whole(self, companions: Sequence[Path] = (), size: int | None = None) -> str:
        own = self.up_to(self._path.stat().st_size if size is None else size)
        return own + "".join(Digests(path).whole() for path in companions if path.is_file())


def options_digest(options: ReadOptions) -> str:
    """A newer release may read a file better, and so may other verdict words or headers."""
    mapping = Digests(options.map_file).whole() if options.map_file else None
    policy = options.known_policy
    stated = [value for name, value in vars(options).items() if name != "policy"]
    facts = (__version__, stated, mapping, sorted(policy.verdict_words), policy.column_roles)
    return xxhash.xxh3_64_hexdigest(repr(facts).encode())
