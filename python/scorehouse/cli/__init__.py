"""The `scorehouse` command. A command reads its arguments, calls the library and prints."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from scorehouse.cli.output import tell
from scorehouse.errors import ScorehouseError, UsageError
from scorehouse.installation import __version__
from scorehouse.store.home import HOME_VARIABLE

_TRACEBACK_VARIABLE = "SCOREHOUSE_TRACEBACK"
_CLOSED_PIPE_STATUS = 141  # as a shell reports SIGPIPE

# Each command, and the module of this package that defines a function of its name.
COMMANDS = {
    "demo": "demo",
    "load": "loading",
    "refresh": "loading",
    "leaderboard": "leaderboard",
    "compare": "compare",
    "gate": "gate",
    "cases": "cases",
    "explain": "explain",
    "calibrate": "calibrate",
    "whatif": "changes",
    "diff": "changes",
    "report": "report",
    "sql": "queries",
    "problems": "queries",
    "status": "queries",
    "export": "queries",
    "forget": "removal",
    "erase": "removal",
    "simulate": "simulate",
}


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"scorehouse {__version__}")
        raise typer.Exit


def _before_any_command(
    home: Annotated[Path | None, typer.Option(help="The warehouse, for any command.")] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Keep your LLM evaluations, and find out which model is really better."""
    if home:
        os.environ[HOME_VARIABLE] = str(home)


def application(only: str | None = None) -> typer.Typer:
    """Return the command line: with `only`, just that command, so that it starts at once."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_before_any_command)
    for name in [only] if only in COMMANDS else COMMANDS:
        app.command(name)(getattr(import_module(f"{__name__}.{COMMANDS[name]}"), name))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        application(only=sys.argv[1] if sys.argv[1:] else None)(prog_name="scorehouse")
    except ScorehouseError as error:
        tell(f"error: {error}")
        sys.exit(error.exit_code)
    except SystemExit as ending:
        # Status 1 means that a gate failed, but typer also gives it for these.
        if ending.code == 1 and isinstance(ending.__context__, BrokenPipeError):
            sys.exit(_CLOSED_PIPE_STATUS)
        if ending.code == 1 and isinstance(ending.__context__, typer.Abort):
            sys.exit(UsageError.exit_code)
        raise
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in polars is no Exception
        if os.environ.get(_TRACEBACK_VARIABLE):
            sys.excepthook(type(error), error, error.__traceback__)
        tell(f"error: unexpected {type(error).__name__}: {error}")
        tell(f"Set {_TRACEBACK_VARIABLE}=1 to see where it arose.")
        sys.exit(ScorehouseError.exit_code)
