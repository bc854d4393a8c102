"""The report of a warehouse with hostile names, crowded boards and stale or missing methods."""

from datetime import datetime, timedelta

import pytest

from scorehouse import Warehouse
from support.browser import cells, choose, chromium, grid, opened, press, visit
from support.warehouses import published, write_lines

AS_OF = datetime(2026, 6, 1)
MARKUP = "</script><!--<img src=x onerror=alert(1)>"
QUOTED = "<b>x</b> &amp; \"'%{y} {{ 1 }}"
LONG = "provider/" + "long" * 40
SUITE = "a<b>c"
DIMENSION = "<i>wit"
CROWD, CROWDED_SUITES, DAYS = 120, 45, 120
FAIR, HARSH = 35, 4


def ago(days):
    return (AS_OF - timedelta(days=days)).isoformat()


def council(day):
    """MARKUP always leads. QUOTED reads well, but on even days its accuracy caps it at 4."""
    evaluations = {
        "A": {"accuracy": 9, DIMENSION: 7 + day % 2},
        "B": {"accuracy": 8 if day % 2 else 3, DIMENSION: 7},
    }
    return {
        "event_id": f"q{day}",
        "timestamp": ago(day + 0.5),
        "category": MARKUP,
        "rubric": "witty",
        "responses": [
            {"label": "A", "model": MARKUP, "cost_usd": 0.02},
            {"label": "B", "model": QUOTED, "cost_usd": 0},
        ],
        "reviews": [
            {"reviewer": "bell\x07\u202e", "evaluations": evaluations},
            # A self-review and a partial score, which no mean may take in.
            {"reviewer": MARKUP, "evaluations": {"A": {"accuracy": 1, DIMENSION: 1}}},
            {"reviewer": "hasty", "evaluations": {"B": {DIMENSION: 1}}},
        ],
    }


def case(model, suite, name, outcome, run="latest", days=40):
    return {
        "run_id": run,
        "model_id": model,
        "suite_id": suite,
        "case_id": name,
        "timestamp_utc": ago(days),
        "classification": {"primary": outcome},
    }


def run(model, suite, failed, name="latest", days=40, size=20):
    """Return a run that fails its first few cases."""
    outcomes = ["fail"] * failed + ["pass"] * (size - failed)
    return [case(model, suite, f"c{n}", each, name, days) for n, each in enumerate(outcomes)]


def panel_council(number):
    """Two models that meet no others. The harsh reviewers come last by name and by reviews."""
    marks = {f"fair{n:02}": 8 + 2 * ((number + n) % 2) - 1 for n in range(FAIR)}
    marks |= {f"harsh{n}": 5 - n + number % 2 for n in range(HARSH) if number}
    return {
        "event_id": f"panel{number}",
        "category": "panel",
        "responses": [{"label": "A", "model": "x1"}, {"label": "B", "model": "x2"}],
        "reviews": [
            {"reviewer": name, "scores": {"A": mark, "B": mark - number % 2}}
            for name, mark in marks.items()
        ],
    }


def score(model, name, metric, value):
    keys = {"kind": "score", "model_id": model, "suite_id": SUITE + "2", "case_id": name}
    texts = {"input": MARKUP, "output": f"{QUOTED}\nbell\x07", "tags": {DIMENSION: name[-1]}}
    return keys | texts | {"metric": metric} | ({"value": value} if value else {"error": MARKUP})


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("awkward")
    write_lines(
        home / "policy" / "rubric_weights.csv",
        ["rubric,dimension,weight", "witty,accuracy,0.5", f"witty,{DIMENSION},0.5"],
    )
    records = [
        *map(council, range(DAYS)),
        *(case(f"m{n:03}", "crowd", "c", "pass") for n in range(CROWD)),
        *(case(LONG, f"suite{n}", "c", "pass") for n in range(CROWDED_SUITES)),
        *(case(LONG, SUITE, str(n), kind) for n, kind in enumerate(["pass", "<u>", "<u>", "007"])),
        *(case(LONG, SUITE, str(n), "superseded", "earlier", 50) for n in range(4)),
        *map(panel_council, range(12)),
        # The leader's seven wins are significant alone, and not among 15 pairs.
        *(each for n in range(6) for each in run(f"rival{n}", "many", 7 if n else 0)),
        *run("wanderer", "easy", 0, "first", 45),
        *run("wanderer", "hard", 20, "second", 44),
        # Likewise a fall on six cases is significant alone, and not beside another test.
        *run("noisy", "daily", 0, "before", 42),
        *run("noisy", "daily", 6),
        *run("broken", "daily", 0, "before", 42),
        *run("broken", "daily", 15, MARKUP),
        *run("steady", "daily", 0, "before", 42),
        *run("steady", "daily", 0),
        *run("once", "daily", 1),
        *(score(MARKUP, f"{MARKUP}{n}{n % 2}", "errors", n) for n in range(6)),
        *(score(QUOTED, f"{MARKUP}{n}{n % 2}", "errors", 2e9 * n * n + 1) for n in range(6)),
        "</table><h1>broken",
    ]
    namesake = write_lines(home / "other" / "<p>.jsonl", [case("m000", "crowd", "c", "pass")])
    warehouse = Warehouse(home)
    files = [write_lines(home / "logs" / "<p>.jsonl", records), namesake]
    warehouse.refresh(*files, settings={"as_of": ago(0)})
    warehouse.report(home / "report.html")
    return home


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_page(browser, home):
    with opened(browser, home / "report.html", viewport={"width": 360, "height": 740}) as page:
        yield page


@pytest.fixture
def page(shared_page):
    visit(shared_page)
    return shared_page


def test_the_summary_marts_take_only_what_the_leaderboards_take(home):
    pooled = "where time_window = '30d' and category = '(all)'"
    means = published(home, f"from marts.dimension_means {pooled}")
    assert {(r["model"], r["dimension"]): (r["mean_score"], r["score_count"]) for r in means} == {
        (MARKUP, "accuracy"): (9, 30),
        (MARKUP, DIMENSION): (7.5, 30),
        (QUOTED, "accuracy"): (5.5, 30),
        (QUOTED, DIMENSION): (7, 30),
    }
    hits = published(home, f"from marts.ceiling_hits {pooled}")
    assert {r["model"]: (r["hit_count"], r["score_count"], r["hit_rate"]) for r in hits} == {
        MARKUP: (0, 30, 0),
        QUOTED: (15, 30, 0.5),
    }
    failures = published(home, "from marts.suite_failures where suite_id = ?", [SUITE])
    assert {(r["time_window"], r["classification"], r["failure_count"]) for r in failures} == {
        (window, *failed) for window in ("90d", "all") for failed in (("<u>", 2), ("007", 1))
    }


def test_markup_stays_text_in_the_page_and_in_the_views_it_unpacks(page):
    assert MARKUP in page.inner_text(".answers")
    choose(page, council_category=MARKUP)
    assert page.locator("#council .standings tbody .model").evaluate_all(
        "names => names.map(name => name.firstChild.textContent.trim())"
    ) == [MARKUP, QUOTED]
    choose(page, suites_category=SUITE)
    assert grid(page, "#suites .failures") == {(LONG, "<u>"): "2", (LONG, "007"): "1"}
    assert "bell\\x07\\u202e" in page.inner_text("#reviewers")
    problems = page.inner_text("#problems")
    assert " logs/<p>.jsonl, line" in " ".join(problems.split()), "as many folders as tell it apart"
    assert "scorehouse problems" in problems
    assert page.locator("img, u").count() == 0
    assert page.locator("h1").count() == 1


def test_markup_stays_text_in_chart_labels_and_tooltips(page):
    def labels(panel):
        return page.locator(f"{panel} .ytick text").all_text_contents()

    choose(page, suites_category=SUITE)
    assert labels("#suites .failures") == ["<u>", "007"]
    assert labels("#rubric .dimensions") == [DIMENSION, "accuracy"]
    assert page.locator("#council .cost .legend li").all_text_contents() == [MARKUP, QUOTED]
    for number, name in enumerate((MARKUP, QUOTED)):
        page.eval_on_selector(
            "#council .cost .chart",
            "(chart, curveNumber) => Plotly.Fx.hover(chart, [{curveNumber, pointNumber: 0}])",
            number,
        )
        tooltip = page.locator("#council .cost .hovertext .line").first
        tooltip.filter(has_text=name[-8:]).wait_for(state="attached")
        assert tooltip.text_content() == name


def test_a_stale_board_opens_on_its_shortest_window_with_data(page):
    assert page.input_value("#council-window") == "30d"
    assert page.input_value("#suites-window") == "90d"
    choose(page, suites_category="daily", suites_window="7d")
    assert "no suite runs here in this window" in page.inner_text("#suites .view")
    assert page.locator("#suites .view a").all_inner_texts() == ["last 90 days", "all time"]
    press(page, "#suites .view a:text('all time')")
    assert len(cells(page, "#suites .standings")) == 4
    assert "Every window ends at 2026-06-01 00:00 UTC" in page.inner_text("header")


def test_empty_sections_are_left_out(page):
    assert page.locator("#judge, #suites .cost, #policy .grade_bands").count() == 0
    assert "Judge" not in page.inner_text("nav")
    assert "simulated" not in page.inner_text("body")


def test_long_lists_are_cut_short_and_say_so(page):
    assert len(cells(page, "#suites .view > :nth-child(2) .standings")) == 100
    assert page.locator("#suites-category option").count() == 41
    suites = page.inner_text("#suites")
    assert f"100 of {CROWD} models" in suites
    assert f"40 of {CROWDED_SUITES + 6} suites" in suites
    assert "ran different sets of suites" in suites
    assert "scorehouse leaderboard suites --window 90d --category '(all)'" in suites
    choose(page, council_window="all")
    days = cells(page, "#council .trend")
    assert (len(days), days[0][0]) == (90, "2026-05-31")
    assert f"90 of {DAYS} days" in page.text_content("#council .trend")


def test_markup_stays_text_in_the_address_the_cases_and_the_metrics(page):
    choose(page, cases_of=f"{SUITE}2:errors", cases_search=MARKUP)
    assert cells(page, "#cases .grid")[0][1:] == ["✗ none", "1"]
    press(page, "#cases .grid tbody tr:first-child td:last-child button")
    fragment = page.evaluate("location.hash.slice(1)")
    assert "<" not in fragment
    visit(page)
    visit(page, f"{fragment}&metrics-a={MARKUP}x")
    assert page.locator("#case .words").all_text_contents() == [MARKUP, f"{QUOTED}\nbell\\x07"]
    assert f"{MARKUP}x has no score here" in page.inner_text("#metrics-pair")
    metrics = page.inner_text("#metrics .view")
    assert f"By {DIMENSION}" in metrics and "nothing is ranked" in metrics
    assert "errors,,lower" in metrics
    assert page.locator("img, u").count() == 0


def test_groups_stand_apart_each_with_its_name_and_one_sentence(page):
    for board in ("council", "rubric"):
        choose(page, **{f"{board}_window": "all"})
        groups = page.locator(f"#{board} .group").all()
        assert [group.locator("h3").first.inner_text()[:12] for group in groups] == [
            "Group 1 of 2",
            "Group 2 of 2",
        ]
        held = [group.locator(".versus tbody th").all_text_contents() for group in groups]
        assert {frozenset(map(str.strip, names)) for names in held} == {
            frozenset({MARKUP, QUOTED}),
            frozenset({"x1", "x2"}),
        }
        assert all(". " not in group.locator(".verdict").inner_text() for group in groups)
        choose(page, **{f"{board}_a": MARKUP, f"{board}_b": "x1"})
        assert page.locator(f"#{board}-pair .outcome > span").count() == 1, "a reason, no figures"
    page.click("#council .group:has(.trend) > details > summary")
    page.wait_for_selector("#council .trend .main-svg")


def test_a_trend_has_one_day_models_and_no_fall_across_suites(page):
    wanderer = page.locator("#suites .group", has_text="wanderer")
    assert (wanderer.count(), wanderer.locator(".trend").count()) == (1, 0)
    choose(page, suites_category="daily")
    assert grid(page, "#suites .trend")[ago(40)[:10], "once"] == "0.950"
    assert "one day is a single point" in page.inner_text("#suites .trend")


def test_the_correction_for_many_pairs_is_given_as_the_reason(page):
    choose(page, suites_category="many")
    verdict = page.inner_text("#suites .view > .verdict")
    assert "rival0 is not separated from rival1" in verdict and "tied" not in verdict
    assert "only because of the correction for many pairs" in verdict
    assert grid(page, "#suites .versus")["rival0", "B"].startswith("+0.350^1 +0.")
    assert "correction for testing many pairs" in page.inner_text("#suites .versus .footnote")
    assert "correction for testing many pairs" in page.inner_text("#suites-pair .outcomes")


def test_systems_far_down_a_board_can_be_compared(page):
    choose(page, suites_category="crowd", suites_a="m119", suites_b="m118")
    assert "m119" not in page.inner_text("#suites .view")
    assert "1 shared" in page.inner_text("#suites-pair .outcomes")


def test_regressions_are_one_family_so_that_noise_is_not_announced(page, home):
    alone = Warehouse(home).gate("previous", "latest", model="noisy")
    assert set(alone["outcome"]) == {"fail"}
    [told] = page.locator("#changes li").all_inner_texts()
    assert told.startswith(f"broken fell by 0.750 on daily in the run {MARKUP}, against before")


def test_the_worst_reviewers_lead_with_advice_under_a_header_that_stays(page):
    names = [row[0] for row in cells(page, "#reviewers")]
    assert len(names) == 30
    assert [name for name in names[:8] if "harsh" in name] == [f"harsh{n}" for n in (3, 2, 1, 0)]
    assert "calibrated score, which allows for that" in page.inner_text("#reviewers")
    assert page.locator("#reviewers .footnote").first.is_visible(), "the reason for a dash"
    scrolled, header_offset = page.eval_on_selector(
        "#reviewers .scroll",
        """box => [box.scrollTop = 300, box.scrollTop,
            box.querySelector("thead").getBoundingClientRect().top - box.getBoundingClientRect().top
        ].slice(1)""",
    )
    assert scrolled == 300 and abs(header_offset) < 2


def test_nothing_overflows_a_phone_and_ratings_keep_their_intervals(page):
    choose(page, council_window="all")
    assert page.locator("#council .further small", has_text=" to ").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
