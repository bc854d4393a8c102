"""Warehouses that several modules share. Each is built once in a run, however many workers it has.

They are there to be read: a test that writes takes a copy.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from scorehouse import Warehouse


@pytest.fixture(scope="session")
def made_once(request, tmp_path_factory):
    """Give a function that has one worker fill a folder, and returns that folder to them all."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if hasattr(request.config, "workerinput") else base

    def folder_of(name, fill):
        folder, done = base / name, base / f"{name}.done"
        with FileLock(base / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)  # another worker has failed at it
                folder.mkdir()
                fill(folder)
                done.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def demo(made_once):
    """The demo's home and what it printed. It ran from off the PATH, in an awkward folder."""
    name = "it's a $demo"

    def run(folder):
        done = subprocess.run(
            [Path(sys.executable).with_name("scorehouse"), "demo", "--home", folder / name],
            cwd=folder,
            env={**os.environ, "PATH": os.defpath},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        (folder / "printed.txt").write_text(done.stdout, encoding="utf-8")

    folder = made_once("demo", run)
    return folder / name, (folder / "printed.txt").read_text(encoding="utf-8")


def _home_of_its_users(request, made_once, **settings):
    """Build what each module that uses the fixture loads in its `load_share(warehouse)`.

    The modules must keep their ids, models, suites and categories apart.
    """
    users = [item for item in request.session.items if request.fixturename in item.fixturenames]

    def build(home):
        for module in dict.fromkeys(item.module for item in users):
            module.load_share(Warehouse(home))
        Warehouse(home).refresh(settings=settings)

    return made_once(request.fixturename, build)


@pytest.fixture(scope="session")
def small_home(request, made_once):
    """A few records under the default settings, for tests that go on to damage or refresh it."""
    return _home_of_its_users(request, made_once)


@pytest.fixture(scope="session")
def figures_home(request, made_once):
    """For tests that only read figures of their own records."""
    return _home_of_its_users(request, made_once, as_of="2026-06-30T00:00:00Z")
