"""How often `--by language` finds a planted weakness, and reports one that is absent."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np
from proof_grid import FALSE_ALARM_TARGET, FOUND_TARGET, SIZES, Results

from scorehouse.simulation import Scenario
from scorehouse.simulation.weakness import compare_trial, gate_trial

LANGUAGES = 4
PASS_RATES = (0.5, 0.85)
WEAKNESS = 2.0  # points, which take those rates to 0.16 and 0.51
FEWEST_TO_FIND_IT = 100
# With their shares of the trials. `compare` tests both ways, so its rate lies close to the target.
COMMANDS = {"`gate --by`": (gate_trial, 0.05), "`compare --by`": (compare_trial, 0.5)}


def measure_slices(trials: int, seed: int) -> tuple[Results, Results]:
    found = Results(f"A weakness in one of {LANGUAGES} languages is found, by cases in each")
    invented = Results("With none planted, one is reported", worst="highest")
    random = np.random.default_rng(seed)
    for size, rate in product(SIZES, PASS_RATES):
        equal = Scenario(models=2, skills=(0, 0), pass_rate=rate, languages=LANGUAGES)
        equal = replace(equal, suite_size=size * LANGUAGES)
        weak = replace(equal, weakness=WEAKNESS)
        for name, (trial, share) in COMMANDS.items():
            cell = f"pass rate {rate}"
            alarms = [bool(trial(equal, random)) for _ in range(int(trials * share))]
            invented.add(name, size, cell, alarms, FALSE_ALARM_TARGET)
            finds = [0 in trial(weak, random) for _ in range(trials // 40)]
            if size >= FEWEST_TO_FIND_IT:
                found.add(name, size, cell, finds, FOUND_TARGET)
            else:
                found.add(f"{name}, on few cases", size, cell, finds, None)
    return found, invented
