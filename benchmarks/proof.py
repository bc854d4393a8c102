"""Checks the statistics against simulated telemetry whose truth is known.

Prints Markdown tables, and exits 1 if a figure misses its target on the unsafe side.
The method is in docs/statistics.md.
"""

from __future__ import annotations

import argparse
import sys

from proof_audit import EVENTS, measure_audit
from proof_cases import measure_inversions, measure_repeats
from proof_councils import measure_boards, measure_self_preference
from proof_gate import measure_gate
from proof_graders import measure_graders
from proof_grid import Results
from proof_metrics import measure_metrics
from proof_slices import measure_slices
from proof_suites import measure_suites


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="scales every part")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    # With fewer, the population would be too small to draw 1,000 events from.
    if arguments.trials < 1000 or arguments.seed < 0:
        parser.error("--trials must be 1000 or more, and --seed 0 or more")
    trials, seed = arguments.trials, arguments.seed

    coverage = Results("Coverage of 95% intervals")
    alarms = Results("Equal models told apart", worst="highest")
    audit = Results(f"Reviewer audit at {EVENTS} events")
    sound = Results("A sound suite has a case called inverted", worst="highest")
    keys = Results("A wrong key is found")
    print("1/4 boards and ratings", file=sys.stderr)
    measure_boards(coverage, alarms, trials, seed)
    print("2/4 suites, metrics and the gate", file=sys.stderr)
    measure_suites(coverage, alarms, trials, seed)
    measure_metrics(coverage, trials, seed)
    measure_gate(alarms, trials, seed)
    measure_repeats(coverage, trials, seed)
    measure_inversions(sound, keys, trials, seed)
    print("3/4 a reviewer that favours itself, and a grader that favours one", file=sys.stderr)
    corrections = measure_graders(trials, seed)
    measure_self_preference(alarms, trials, seed)
    print("4/4 the reviewer audit", file=sys.stderr)
    anomalous = measure_audit(audit, trials, seed)

    tables = (coverage, alarms, sound, keys, *corrections, audit, *measure_slices(trials, seed))
    print(*(table.markdown() for table in tables), sep="\n\n")
    print()
    for noise, share in anomalous.items():
        print(f"On noise with {noise} dimensions, the anomaly rule flags {share:.1%}.")
    misses = [miss for table in tables for miss in table.misses()]
    for miss, is_unsafe in misses:
        print(f"Off target, on the {'unsafe' if is_unsafe else 'cautious'} side: {miss}.")
    return int(any(is_unsafe for _, is_unsafe in misses))


if __name__ == "__main__":
    sys.exit(main())
