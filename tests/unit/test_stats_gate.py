import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.multitest import multipletests

from scorehouse.stats.gate import Attempts, GateRules, run_gate

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def gate(baseline, candidate, **rules):
    """A run is its suites with spaces between: P passes, F fails, E errors, - is lacking."""

    def attempts(run):
        marks = np.array(list(run.replace(" ", "")))
        return Attempts(*(1.0 * flags for flags in (marks != "-", marks == "P", marks == "E")))

    suite = np.repeat(np.arange(len(baseline.split())), [len(part) for part in baseline.split()])
    return run_gate(suite, attempts(baseline), attempts(candidate), GateRules(**rules))


GOOD = "P" * 100


def run(**marks):
    return "".join(mark * count for mark, count in marks.items()).replace("X", "-").ljust(100, "P")


@pytest.mark.parametrize(
    ("candidate", "rules", "outcome", "finding"),
    [
        (GOOD, {}, "pass", "ok"),
        (run(F=2), {}, "pass", "ok"),
        (run(F=15), {}, "fail", "regressed"),
        (run(F=15), {"margin": 0.12}, "pass", "ok"),
        (run(E=2), {}, "pass", "ok"),
        (run(E=30), {}, "inconclusive", "errors"),
        (run(E=100), {}, "inconclusive", "errors"),
        (run(E=30, F=15), {}, "fail", "regressed"),
        (run(X=1), {}, "inconclusive", "missing_cases"),
        (run(X=100), {}, "inconclusive", "missing_cases"),
        (run(X=30, F=15), {}, "fail", "regressed"),
        (GOOD, {"non_inferior": True, "margin": 0.05}, "pass", "ok"),
        (run(F=3), {"non_inferior": True, "margin": 0.05}, "inconclusive", "unproven"),
        (run(F=2), {"min_score": 0.98}, "pass", "ok"),
        (run(F=3), {"min_score": 0.98}, "fail", "below_floor"),
        (run(F=1, E=2), {"min_score": 0.98}, "inconclusive", "errors"),
    ],
)
def test_outcomes(candidate, rules, outcome, finding):
    tests = gate(GOOD, candidate, **rules)
    assert (tests.outcome, tests.finding[0]) == (outcome, finding)


def test_a_gain_in_one_suite_does_not_hide_a_loss_in_another():
    tests = gate(f"{GOOD} {run(F=20)} {GOOD}", f"{run(F=20)} {GOOD} {run(F=3)}")
    assert tests.finding == ["ok", "regressed", "ok", "ok"]
    assert tests.difference == approx([-0.01, -0.2, 0.2, -0.03])
    assert tests.p_adjusted == approx(multipletests(tests.p_value, method="holm")[1])


def test_a_steady_rate_of_errors_passes_unless_most_cases_never_ran():
    assert gate(run(E=15), run(E=15)[::-1]).outcome == "pass"
    assert gate(run(E=60), run(E=60)).outcome == "inconclusive"


def test_errors_in_the_baseline_do_not_hide_a_regression():
    assert gate("E" * 40 + "P" * 60, "P" * 85 + "F" * 15).outcome == "fail"


@pytest.mark.parametrize(
    ("baseline", "candidate"), [("P", "P"), ("EEEE", "PPPP"), (f"{GOOD} PP", f"{GOOD} EE")]
)
def test_nothing_to_compare_is_never_a_pass(baseline, candidate):
    assert gate(baseline, candidate).outcome == "inconclusive"


def test_new_cases_and_suites_are_no_obstacle():
    tests = gate(f"{GOOD}-- ---", f"{GOOD}FF FEF", non_inferior=True, margin=0.05)
    assert tests.outcome == "pass"


def test_the_detectable_drop_is_caught_about_four_times_in_five():
    random = np.random.default_rng(1)

    def noisy(pass_rate):
        return "".join(np.where(random.random(400) < pass_rate, "P", "F"))

    drop = np.mean([gate(noisy(0.9), noisy(0.9)).detectable_drop[0] for _ in range(20)])
    caught = [gate(noisy(0.9), noisy(0.9 - drop)).outcome == "fail" for _ in range(300)]
    assert 0.72 < np.mean(caught) < 0.9
    assert np.isnan(gate("PPP", "PPP").detectable_drop[0])
