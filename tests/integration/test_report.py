"""The demo's report, in a real browser, against the marts."""

import base64
import gzip
import re

import pytest

from scorehouse import Warehouse
from scorehouse.report.pairs import pack_pairs
from support.browser import cells, choose, chromium, grid, opened, press, visit
from support.warehouses import command, published

BOARDS = ("council", "rubric", "suites", "judge")
DASH = "\N{EN DASH}"


@pytest.fixture(scope="module")
def home(demo):
    return demo[0]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared_page(browser, home):
    with opened(browser, home / "report.html") as page:
        yield page


@pytest.fixture
def page(shared_page):
    visit(shared_page)
    return shared_page


def standings(home, board, window, category):
    """Return rank, model, score with interval, rank range and count, as the page should."""
    rows = published(
        home,
        "select * from marts.leaderboards where board = ? and time_window = ? and category = ? "
        "order by final_rank, model",
        [board, window, category],
    )
    return [
        [
            str(row["final_rank"]),
            row["model"],
            f"{row['score']:.3f} "
            + (f"{row['ci_low']:.3f} to {row['ci_high']:.3f}" if row["ci_high"] else "no interval"),
            DASH.join(map(str, sorted({row["rank_best"], row["rank_worst"]}))),
            f"{row['item_count']:,}",
        ]
        for row in rows
    ]


def shown_standings(page, board):
    rows = cells(page, f"#{board} .standings")
    return [[rank, model.split()[0], *rest[:3]] for rank, model, _, *rest in rows]


def test_it_opens_with_the_answer_even_with_scripts_off(browser, home):
    with opened(browser, home / "report.html", java_script_enabled=False) as page:
        opening = page.inner_text("header")
        for words in (
            "All of this data is simulated",
            "sim/alder ranks first on the council, rubric, suites and judge leaderboards",
            "established only on the suites leaderboard",
            "sim/alder is statistically tied with sim/birch",
            "sim/alder is not separated from sim/birch",
            f"Built {published(home, 'from audit.builds')[-1]['built_at']:%Y-%m-%d %H:%M} UTC",
            "1 record was rejected",
            "sim/elm appears to favour its own answers",
            "self_vote_slots=close",
        ):
            assert words in opening
        for board in BOARDS:
            assert page.is_visible(f"#{board} .standings")
            assert shown_standings(page, board) == standings(home, board, "30d", "(all)")


@pytest.mark.parametrize("board", BOARDS)
def test_every_window_and_category_shows_the_marts_figures(page, home, board):
    slices = published(
        home,
        "select distinct time_window, category from marts.leaderboards where board = ? order by 1",
        [board],
    )
    assert len(slices) > 12
    for each in slices:
        choose(
            page, **{f"{board}_window": each["time_window"], f"{board}_category": each["category"]}
        )
        assert shown_standings(page, board) == standings(home, board, *each.values())


def test_the_grid_reads_row_less_column(page, home):
    shown = grid(page, "#suites .versus")
    pairs = published(
        home,
        "from marts.model_comparisons "
        "where board = 'suites' and time_window = '30d' and category = '(all)'",
    )
    assert {pair["verdict"] for pair in pairs} >= {"a_better", "undecided"}
    arrows = {"a_better": ("▲ ", "▼ "), "b_better": ("▼ ", "▲ "), "undecided": ("", "")}
    for pair in pairs:
        a, b = pair["model_a"], pair["model_b"]
        for_a, for_b = arrows[pair["verdict"]]
        gap, low, high = pair["difference"], pair["ci_low"], pair["ci_high"]
        forth, back = (re.sub(r"\^\d", "", shown[x, shown[y, "Key"]]) for x, y in ((a, b), (b, a)))
        assert forth == f"{for_a}{gap:+.3f} {low:+.3f} to {high:+.3f}"
        assert back == f"{for_b}{-gap:+.3f} {-high:+.3f} to {-low:+.3f}"
    assert page.locator("main [title]").count() == 0, "touch and keyboard reach no tooltip"


def test_the_breakdowns_equal_counts_of_single_records(page, home):
    def tally(query):
        return {(row["model"], row["name"]): row["figure"] for row in published(home, query)}

    def nonzero(table):
        return {key: int(text) for key, text in grid(page, table).items() if text != "0"}

    for board in BOARDS:
        choose(page, **{f"{board}_window": "all"})
    assert nonzero("#judge .grades") == tally(
        "select model, grade as name, count(*) as figure from marts.judge_scores group by all"
    )
    assert nonzero("#suites .failures") == tally(
        "select model, classification as name, count(*) as figure from marts.case_results "
        "where run_id like '%nightly-4' and classification != 'pass' group by all"
    )
    assert grid(page, "#rubric .dimensions") == tally(
        "select model, dimension as name, printf('%.3f', avg(score)) as figure "
        "from marts.dimension_scores where reviewer != model group by all"
    )
    hits = tally(
        "select model, 'Hits' as name, count(*)::text as figure from marts.rubric_scores "
        "where final_score < base_score and not is_self_review group by all"
    )
    assert hits and hits.items() <= grid(page, "#rubric .ceilings").items()
    [judged] = published(
        home, "select count(*) filter (is_anomalous) as odd, count(*) as n from marts.judge_scores"
    )
    assert f"{judged['odd']} of {judged['n']} evaluations" in page.inner_text("#judge .anomalies")


def test_the_charts_draw_the_marts_figures(page, home):
    def drawn(panel):
        return page.eval_on_selector(f"{panel} .chart", "chart => chart.data")

    assert page.locator(".chart .main-svg:first-child").count() == page.locator(".chart").count()
    choose(page, council_window="all", council_category="coding")
    board = published(
        home,
        "from marts.council_leaderboard where time_window = 'all' and category = 'coding' "
        "order by final_rank",
    )
    assert [(point["x"], point["y"]) for point in drawn("#council .cost")] == [
        ([row["mean_cost_usd"]], [round(row["normalized_borda"], 3)]) for row in board
    ]
    days = published(
        home,
        "from marts.daily_scores where board = 'council' and category = 'coding' and model = ?",
        [board[0]["model"]],
    )
    line = drawn("#council .trend")[0]
    assert {x: y for x, y in zip(line["x"], line["y"], strict=True) if y is not None} == {
        str(row["day"]): round(row["score"], 3) for row in days
    }


def test_the_audit_and_the_policy_are_there(page, home):
    [elm] = published(home, "from marts.reviewer_audit where reviewer = 'sim/elm'")
    shown = grid(page, "#reviewers")
    assert shown["sim/elm", "Self-preference"].startswith(f"◆ {elm['self_preference']:+.3f}")
    assert "◆" not in shown["sim/alder", "Self-preference"]
    assert ["self_vote_slots", "keep"] in cells(page, "#policy .settings")
    assert "accuracy 0.35" in page.inner_text("#policy .rubric_weights")
    assert "must be from 1 to 10, got 11" in page.inner_text("#problems")
    assert str(home.parent) not in page.content()


def test_the_keyboard_works_the_controls(page, home):
    page.focus("#council-window")
    for key in ("ArrowUp", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    page.wait_for_selector("html.ready")
    assert shown_standings(page, "council") == standings(home, "council", "7d", "coding")
    assert page.text_content("#council [role=status]") == page.text_content("#council .verdict")


def test_the_address_keeps_the_slice_through_links_back_and_reload(page, home):
    slice_ = standings(home, "suites", "7d", "json_api")
    choose(page, suites_window="7d", suites_category="json_api")
    press(page, "nav a[href='#policy']")
    fragment = page.evaluate("location.hash")
    assert fragment == "#policy&suites-window=7d&suites-category=json_api"
    page.go_back()
    page.go_back()
    page.wait_for_selector("html.ready")
    assert shown_standings(page, "suites") == standings(home, "suites", "7d", "(all)") != slice_
    visit(page, fragment[1:])
    page.reload()
    page.wait_for_selector("html.ready")
    assert shown_standings(page, "suites") == slice_
    assert page.input_value("#suites-category") == "json_api"
    assert not page.is_visible("#unknown-choice")


def test_an_address_that_names_what_is_not_here_says_so(page, home):
    visit(page, "suites&suites-category=gone")
    assert page.is_visible("#unknown-choice")
    assert shown_standings(page, "suites") == standings(home, "suites", "30d", "(all)")


def test_the_opening_names_the_one_regression_as_the_gate_measures_it(page, home):
    gated = (
        Warehouse(home)
        .gate("birch-nightly-3", "birch-nightly-4")
        .rows_by_key("suite_id", named=True)
    )
    [row] = gated["json_api"]
    [told] = page.locator("#changes li").all_inner_texts()
    assert told.startswith(
        f"sim/birch fell by {-row['difference']:.3f} on json_api in the run birch-nightly-4, "
        "against birch-nightly-3"
    )
    assert f"{row['ci_low']:.3f} to {row['ci_high']:.3f}" in told
    assert "1 significant regression, from testing 5 latest runs" in page.inner_text("#changes")


def test_any_two_systems_read_as_the_mart_has_them(page, home):
    choose(page, council_window="7d")
    pairs = published(
        home,
        "from marts.model_comparisons "
        "where board = 'council' and time_window = '7d' and category = '(all)'",
    )
    assert {pair["verdict"] for pair in pairs} >= {"a_better", "undecided"}
    for number, pair in enumerate(pairs):
        sign = -1 if number % 2 else 1
        a, b = (pair["model_a"], pair["model_b"])[::sign]
        choose(page, council_a=a, council_b=b)
        low, high = sorted(sign * pair[end] for end in ("ci_low", "ci_high"))
        shown = " ".join(page.inner_text("#council-pair .outcomes").split())
        gap = f"{sign * pair['difference']:+.3f} {low:+.3f} to {high:+.3f}"
        verdict = (
            f"{pair['model_a']} is better" if pair["verdict"] == "a_better" else "Not separated"
        )
        assert f"{pair['shared_count']} shared {gap} {verdict}" in shown


def test_the_metrics_board_has_variants_costs_slices_and_the_grader(page, home):
    here = "where time_window = 'all' and metric = 'helpfulness'"
    board = published(home, f"from marts.metric_leaderboard {here} order by final_rank")
    overview = grid(page, "#metrics .overview")
    assert [name for name, metric in overview if metric == "helpfulness"] == [
        "sim/fir [prompt=brief]",
        "sim/fir [prompt=friendly]",
    ]
    assert overview["sim/fir [prompt=brief]", "word_count (lower is better)"].startswith("●")
    assert page.locator("#metrics-pair .outcome").count() == 2
    press(page, "#metrics .verdicts a:text('helpfulness')")
    for row, shown in zip(board, cells(page, "#metrics .standings"), strict=True):
        assert f"{row['score']:.3f} {row['ci_low']:.3f}" in overview[row["model"], "helpfulness"]
        assert shown[1] == row["model"]
        assert shown[-1].startswith(f"{row['corrected_score']:.3f} {row['corrected_ci_low']:.3f}")
    assert [row[2] for row in cells(page, "#metrics .cost")] == ["$0.0030", "$0.0020"]
    assert grid(page, "#metrics .tag") == {
        (row["tag_value"], row["model"]): f"{row['score']:.3f} {row['ci_low']:.3f} to "
        f"{row['ci_high']:.3f} 40 items"
        for row in published(home, f"from marts.tag_scores {here}")
    }
    assert cells(page, "#metrics .tag")[0][0] == "de"
    [audit] = published(home, "from marts.grader_audit")
    assert grid(page, "#metrics .calibration")["sim/judge", "Bias"].startswith(
        f"{audit['bias']:+.3f}"
    )
    assert "sim/judge cannot be trusted as it stands" in page.inner_text("#metrics .calibration")


def test_the_grid_of_cases_filters_pages_and_puts_the_worst_first(page, home):
    def every_page():
        rows = []
        for number in page.locator("#cases-page option").all_text_contents():
            choose(page, cases_page=number)
            rows += cells(page, "#cases .grid")
        return rows

    passed = {}
    for row in published(
        home, "from marts.case_results where suite_id = 'json_api' and run_id like '%nightly-4'"
    ):
        passed.setdefault(row["case_id"], {})[row["model"]] = row["classification"] == "pass"
    worst_first = sorted(passed, key=lambda case: (sum(passed[case].values()), case))
    choose(page, cases_of="json_api:pass")
    systems = page.locator("#cases .grid thead th").all_text_contents()[1:]
    assert [[name[:5], *row] for name, *row in every_page()] == [
        [case, *("1" if passed[case][system] else "✗ 0" for system in systems)]
        for case in worst_first
    ]
    for show, counts in (("failures", range(5)), ("disagreements", range(1, 5))):
        choose(page, cases_show=show)
        assert [row[0][:5] for row in every_page()] == [
            case for case in worst_first if sum(passed[case].values()) in counts
        ]


def test_search_finds_text_and_a_cell_opens_by_keyboard(page, home):
    choose(page, cases_search="language=de")
    assert page.inner_text("#cases [role=status]").startswith("40 of 120 cases")
    choose(page, cases_search="BESTELLUNG 1004")
    assert page.locator("#cases .grid tbody tr").count() == 1
    page.focus("#cases-page")
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#case")
    [detail] = published(
        home, "from marts.item_details where item_id = 'q004' and model like '%brief]'"
    )
    texts = [detail[name] for name in ("input", "output", "reason")]
    assert page.locator("#case .words").all_text_contents() == texts
    fragment = page.evaluate("location.hash.slice(1)")
    press(page, "#case a")
    assert not page.is_visible("#case")
    visit(page, fragment)
    assert page.locator("#case .words").all_text_contents() == texts


def test_an_anomaly_names_its_model(page, home):
    models = {
        row["evaluation_id"]: row["model"] for row in published(home, "from marts.judge_scores")
    }
    rows = cells(page, "#judge .anomalies")
    assert rows and all(models[name.split()[0]] == model for name, model, *_ in rows)


def test_dark_mode_reaches_the_charts(page):
    def colours():
        return page.evaluate(
            "[getComputedStyle(document.body).backgroundColor,"
            " document.querySelector('.chart').layout.font.color]"
        )

    page_colour, label_colour = colours()
    page.emulate_media(color_scheme="dark")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert colours()[0] != page_colour and colours()[1] != label_colour
    page.emulate_media(color_scheme="light")


def test_its_security_policy_forbids_the_network_and_other_scripts(page):
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    rules = {name: sources for name, *sources in map(str.split, policy.split(";"))}
    assert rules["default-src"] == ["'none'"]
    assert all(source.startswith("'sha256-") for source in rules["script-src"])
    assert "plotly.js" in page.inner_text("footer") and "MIT" in page.inner_text("footer")


def test_the_command_and_python_write_the_same_file(home, tmp_path):
    written = Warehouse(home).report(tmp_path / "new" / "a.html").read_bytes()
    assert written == (home / "report.html").read_bytes()
    assert len(written) < 3_000_000


def test_a_file_that_is_full_keeps_the_opening_pairs_and_says_what_it_lacks(
    browser, home, tmp_path, monkeypatch
):
    monkeypatch.setattr("scorehouse.report.cases.MOST_TEXT_BYTES", 1000)
    monkeypatch.setattr("scorehouse.report.page.get_plotlyjs", lambda: "Plotly = {react() {}}")
    monkeypatch.setattr(
        "scorehouse.report.page.pack_pairs", lambda sections, _: pack_pairs(sections, 3500)
    )
    with opened(browser, Warehouse(home).report(tmp_path / "full.html")) as page:
        assert "shared" in page.inner_text("#council-pair .outcomes")
        choose(page, council_window="7d", council_category="coding")
        lister = "scorehouse compare A B --board council --window 7d --category coding"
        assert lister in page.inner_text("#council-pair .outcomes")
        assert "results with their text, worst first" in page.inner_text("#cases")


def test_no_text_leaves_it_out_of_everything_that_is_packed(home):
    def everything(html):
        packs = re.findall(r'type="application/gzip"[^>]*>([^<]*)', html)
        return html + "".join(gzip.decompress(base64.b64decode(pack)).decode() for pack in packs)

    whole = everything((home / "report.html").read_text("utf-8"))
    bare = everything(command(home, "report", "--out", "-", "--no-text").stdout)
    for text in ("Wo ist Bestellung", "Thanks for asking", "It gives the date"):
        assert text in whole and text not in bare
    assert "q001" in bare and "written with --no-text" in bare


def test_a_wrong_destination_or_no_marts_is_a_plain_error(home, tmp_path):
    before = (home / "raw.duckdb").read_bytes()
    refused = command(home, "report", "--out", home / "raw.duckdb", expect=2)
    assert "part of the warehouse" in refused.stderr
    assert (home / "raw.duckdb").read_bytes() == before
    assert "could not write" in command(home, "report", "--out", tmp_path, expect=2).stderr
    out = tmp_path / "none.html"
    assert "no marts yet" in command(tmp_path / "empty", "report", "--out", out, expect=2).stderr
    assert not out.exists()
