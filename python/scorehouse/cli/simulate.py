"""`scorehouse simulate`: writes simulated telemetry whose truth is known."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from scorehouse.cli.output import tell
from scorehouse.errors import UsageError


def _bias(meaning: str) -> Any:
    return typer.Option(help=f"Points that one reviewer {meaning}.", show_default="1")


def simulate(
    out: Annotated[
        Path, typer.Option("--out", "-o", help="JSON Lines; .gz compresses, - is standard output.")
    ] = Path("-"),
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same records.")] = 0,
    events: Annotated[int, typer.Option(min=0, help="Council records.")] = 200,
    cases: Annotated[int, typer.Option(min=0, help="Case records, 150 to a run.")] = 1500,
    judgements: Annotated[int, typer.Option(min=0, help="Judge records.")] = 150,
    models: Annotated[int, typer.Option(help="Models, from best to worst.")] = 5,
    skill_spread: Annotated[
        float, typer.Option(help="Points between the best and worst model; 0 makes them equal.")
    ] = 1.5,
    council_size: Annotated[int, typer.Option(help="Models in each council.")] = 5,
    categories: Annotated[int, typer.Option(help="Categories of query.")] = 3,
    text_size: Annotated[int, typer.Option(help="Typical characters in a response.")] = 200,
    days: Annotated[float, typer.Option(help="Days that the records span.")] = 28,
    end: Annotated[
        str | None, typer.Option(help="When they end.", show_default="the start of today, UTC")
    ] = None,
    first_id: Annotated[
        int, typer.Option(help="Where ids start: set it past an earlier file to add to that.")
    ] = 0,
    truth: Annotated[
        Path | None, typer.Option(help="Write the true skills and biases here, as JSON.")
    ] = None,
    biases: Annotated[
        bool, typer.Option(help="Plant all four reviewer biases, or only those named.")
    ] = True,
    self_preference: Annotated[float | None, _bias("adds to its own response")] = None,
    position_bias: Annotated[float | None, _bias("adds to the first response")] = None,
    length_bias: Annotated[float | None, _bias("adds per deviation of length")] = None,
    harshness: Annotated[float | None, _bias("takes from every response")] = None,
    scores: Annotated[
        int, typer.Option(min=0, help="Score records of five metrics, 750 to a run.")
    ] = 0,
    cluster_size: Annotated[int, typer.Option(help="Cases that share a cluster, in those.")] = 1,
    languages: Annotated[
        int, typer.Option(help="Values of the tag `language` on the case records.")
    ] = 0,
    weakness: Annotated[
        float, typer.Option(help="Points that the last model loses on those in the first language.")
    ] = 0,
) -> None:
    """Write simulated councils, suite runs, judge records and scores, whose truth is known."""
    from scorehouse.simulation import Scenario, write_simulation

    def planted(points: float | None) -> float:
        return float(biases) if points is None else points

    scenario = Scenario(
        seed=seed,
        councils=events,
        cases=cases,
        judgements=judgements,
        scores=scores,
        cluster_size=cluster_size,
        languages=languages,
        weakness=weakness,
        first_id=first_id,
        end=_end_time(end) or Scenario().end,
        days=days,
        models=models,
        skill_spread=skill_spread,
        council_size=council_size,
        categories=categories,
        text_size=text_size,
        self_preference=planted(self_preference),
        position_bias=planted(position_bias),
        length_bias=planted(length_bias),
        harshness=planted(harshness),
    )
    try:
        known = write_simulation(out, scenario)
        if truth is not None:
            truth.parent.mkdir(parents=True, exist_ok=True)
            truth.write_text(json.dumps(known, indent=2) + "\n", encoding="utf-8")
    except BrokenPipeError:
        raise  # the reader has seen enough, which is no mistake
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or out}: {error.strerror}") from None
    tell(f"Simulated {events:,} councils, {cases:,} cases and {judgements:,} judge records.")
    if scores:
        tell(f"Simulated {scores:,} score records too.")


def _end_time(text: str | None) -> datetime | None:
    from scorehouse.records.times import parse_time

    try:
        return parse_time(text)
    except ValueError as error:
        raise UsageError(f"--end: {error}") from None
