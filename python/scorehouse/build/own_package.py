"""Presents a home's own models, seeds, tests and macros to dbt as an installed package.

The package links to the home's folders. Were they model paths instead, dbt would write its
compiled SQL over them.
"""

from __future__ import annotations

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scorehouse.build.changes import files_hash
from scorehouse.errors import BuildError
from scorehouse.store.home import Home

OWN_PACKAGE = "home"
_FOLDERS = ("models", "seeds", "tests", "macros")
_REFERABLE = ("models/**/*.sql", "models/**/*.py", "seeds/**/*.csv")
_DESCRIBING = ("models/**/*.yml", "models/**/*.yaml", "tests/**/*.sql")
# What shows that a model reads a file, the clock or the environment. Python may read anything.
_READS = (
    rb"\b(read_\w+|\w+_scan|glob|now|today|env_var|getenv)\s*\(|\.(csv|tsv|parquet|json)\w*['\"]"
)
_SIGNS_OF_THE_OUTSIDE = {
    "*.sql": _READS + rb"|\b(attach|current_date|current_\w*time\w*|run_started_at)\b",
    "*.y*ml": rb"external_location|env_var|_hook|-hook",
    "*.py": b"",
}
# dbt's saved parse holds the seeds' full paths. Naming the folder makes a moved home parse again.
_PROJECT = """\
# Written by scorehouse for {folder}
name: {name}
config-version: 2
models:
  +materialized: table
  +schema: marts
  +persist_docs: {{relation: true, columns: true}}
seeds:
  +schema: marts
"""


def has_own_files(home: Home, project: Path) -> bool:
    return home.root != project and any(_files(home.root, _REFERABLE + _DESCRIBING))


def own_files_hash(home: Home, project: Path) -> str | None:
    """Return None if the files may give other rows though they, and the warehouse, are the same."""
    if not has_own_files(home, project):
        return ""
    for pattern, sign in _SIGNS_OF_THE_OUTSIDE.items():
        for path in _files(home.root, tuple(f"{folder}/**/{pattern}" for folder in _FOLDERS)):
            with suppress(OSError):
                if re.search(sign, path.read_bytes(), re.IGNORECASE):
                    return None
    return files_hash(home.root, (f"{folder}/**/*" for folder in _FOLDERS))


def install(home: Home, project: Path, installed: Path) -> Path:
    """Return a folder of packages: the home's, and those that `dbt deps` has `installed`.

    It needs no lock, since what is right already is left alone.
    """
    _refuse_shipped_names(home, project)
    _refuse_other_encodings(home)
    packages = home.build / "packages"
    package = packages / OWN_PACKAGE
    _mirror(packages, list(installed.glob("*/")), sparing=OWN_PACKAGE)
    folders = [home.root / name for name in _FOLDERS]
    _mirror(package, [path for path in folders if path.is_dir()], sparing="dbt_project.yml")
    text = _PROJECT.format(folder=json.dumps(str(package)), name=OWN_PACKAGE).encode()
    file = package / "dbt_project.yml"
    if not file.exists() or file.read_bytes() != text:
        file.write_bytes(text)
    return packages


def _files(root: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    return (path for pattern in patterns for path in root.glob(pattern))


def _refuse_shipped_names(home: Home, project: Path) -> None:
    """dbt allows a name in two packages, and `ref()` would then mean one thing in each."""
    shipped = {path.stem.casefold() for path in _files(project, _REFERABLE)}
    for path in _files(home.root, _REFERABLE):
        if path.stem.casefold() in shipped:
            hint = f" To override a policy file, put it in {home.policy}." * (path.suffix == ".csv")
            raise BuildError(
                f"{path}: scorehouse has a model or seed named {path.stem}; rename yours.{hint}"
            )


def _refuse_other_encodings(home: Home) -> None:
    """dbt would fail without naming the file."""
    for path in _files(home.root, (*_REFERABLE, *_DESCRIBING, "macros/**/*.sql")):
        try:
            with suppress(OSError):  # such as an editor's lock file, which dbt passes over
                path.read_bytes().decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise BuildError(f"{path}, line {line}: it is not UTF-8; save it as that") from None


def _mirror(folder: Path, targets: list[Path], sparing: str) -> None:
    """Make `folder` hold a link to each target, and nothing else."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.iterdir():
        if path.is_symlink():
            if path.resolve() not in [each.resolve() for each in targets if each.name == path.name]:
                path.unlink(missing_ok=True)
        elif path.name != sparing:  # a copied home may have copies where the links were
            shutil.rmtree(path, ignore_errors=True)
    for target in targets:
        try:
            with suppress(FileExistsError):
                (folder / target.name).symlink_to(target, target_is_directory=True)
        except OSError:  # not every file system has links
            shutil.copytree(target, folder / target.name)
