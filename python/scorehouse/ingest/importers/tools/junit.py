"""JUnit XML, as pytest, Jest, Surefire, go-junit-report and others write it: a case a test."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from scorehouse.ingest.importers.interface import Imported, Importer, Item, Rejected, Remark
from scorehouse.ingest.importers.json_records import encoding_remarks
from scorehouse.ingest.importers.source import Source
from scorehouse.ingest.importers.tools import reports
from scorehouse.ingest.importers.tools.junit_xml import Suite, Test, read_tests
from scorehouse.ingest.importers.tools.known_secrets import KnownSecrets
from scorehouse.ingest.importers.tools.rows import (
    Fields,
    as_name,
    as_number,
    content_id,
    picked,
    present,
    tags_of,
)
from scorehouse.ingest.importers.tools.settings import variant_from
from scorehouse.records import limits
from scorehouse.records.case import ERROR, FAIL, PASS
from scorehouse.records.model import CASE, SCORE
from scorehouse.records.values import shown

_NAME = "junit"
_ROOT = re.compile(
    rb"(?:\s++|<\?(?>.*?\?>)|<!--(?>.*?-->))*+"
    rb"(?:<!DOCTYPE\s+testsuite|(?:<!DOCTYPE.*?)?<(?:\w+:)?testsuites?[\s/>])",
    re.DOTALL,
)
_PYTEST = ("pytest", "pytest tests")
# googletest, CTest and others say some outcomes in an attribute alone.
_STATUSES = {
    **dict.fromkeys(("notrun", "skipped", "skip", "disabled", "ignored", "suppressed", "pending")),
    **dict.fromkeys(("fail", "failed", "failure"), FAIL),
    **dict.fromkeys(("error", "errored", "broken"), ERROR),
}
_GOOGLETEST = "AllTests"
_GO_SUBTEST = re.compile(r"(Test|Fuzz|Benchmark)\w*/")
_NAMELESS = "(outside any test)"
_TAGS = ("classname", "file", "value_param", "type_param")
_SETTINGS = ("prompt", "prompt_version", "temperature", "top_p", "variant")
_TEXTS = ("input", "output", "expected")
_AMOUNTS = ("cost_usd", "latency_ms", "input_tokens", "output_tokens")
_METRIC = re.compile(r"(?:metrics?|scores?)[._:](.+)|((?:.*[._ ])?score)", re.IGNORECASE)


def _recognises(source: Source) -> bool:
    return _ROOT.match(source.head) is not None


def _read(source: Source) -> Iterator[Item]:
    report = _Report(source)
    yield from reports.without_known(report.secrets, report.items())
    yield from report.remarks()
    yield from encoding_remarks(source)


def _outcome(test: Test) -> str | None:
    if "failure" in test.children or "error" in test.children:
        return FAIL if "failure" in test.children else ERROR
    is_googletest = test.suites and test.suites[0].attributes.get("name") == _GOOGLETEST
    if is_googletest and not {"status", "time"} & test.attributes.keys():
        return None  # --gtest_list_tests writes the same file, and runs nothing
    said = (test.attributes.get(name, "").lower() for name in ("status", "result"))
    stated = next((_STATUSES[word] for word in said if word in _STATUSES), PASS)
    return None if "skipped" in test.children else stated


def _cause(test: Test) -> str:
    child = test.children.get("failure") or test.children.get("error") or {}
    message, text = child.get("message", "").strip(), child.get("", "").strip()
    return text if text.startswith(message) else f"{message}\n{text}".strip()


def _place(test: Test, name: str | None = None) -> int:
    """Return what a test, or its sibling of that name, is known by within its suite element."""
    names = (test.attributes.get("classname"), name or test.attributes.get("name"))
    return hash((test.suites and test.suites[-1].number, *names))


def _go_parents(test: Test) -> Iterator[int]:
    """Go lists `TestA` beside its subtest `TestA/b`, and fails it whenever that fails."""
    name = test.attributes.get("name", "")
    parts = name.split("/", limits.MAX_DEPTH) if _GO_SUBTEST.match(name) else []
    return (_place(test, "/".join(parts[:end])) for end in range(1, len(parts)))


def _tests(source: Source) -> Iterator[Test | Suite]:
    last = None
    for item in read_tests(source):
        if isinstance(item, Test):
            # pytest writes a test that failed a second time if its teardown fails too.
            if last == (_place(item), FAIL) and _cause(item).startswith("failed on teardown"):
                continue
            last = _place(item), _outcome(item)
            # googletest writes a failure of its set-up or tear-down as a test with no name.
            if last[1] in (FAIL, ERROR) and not as_name(item.attributes.get("name")):
                item.attributes["name"] = _NAMELESS
        yield item


class _Report:
    """One file. It is read once to learn what it is, so that a broken one lands nothing."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.secrets = KnownSecrets()
        self.attempts = reports.Attempts()
        self.counts: Counter[str] = Counter()
        self.numbers: set[str] = set()
        self.results_left: Counter[int] = Counter()
        self.with_reruns: set[int] = set()
        self.failed_below: Counter[int] = Counter()  # for each test that has subtests
        self.fields = self._survey()

    def _survey(self) -> Fields:
        content, time, root = "", None, {}
        sizes: Counter[int] = Counter()
        faults: Counter[int] = Counter()
        outermost: set[str] = set()
        for item in _tests(self.source):
            self.secrets.learn(item.properties)
            content = content_id(content, item.attributes, item.properties)
            if isinstance(item, Test):
                content = content_id(content, outcome := _outcome(item))
                self.results_left[_place(item)] += 1
                self.failed_below.update(dict.fromkeys(_go_parents(item), outcome in (FAIL, ERROR)))
                sizes.update(suite.number for suite in item.suites)
                faults.update(suite.number for suite in item.suites if outcome in (FAIL, ERROR))
                names = [s.attributes.get("name", "") for s in item.suites if _is_suite(s)]
                outermost.update(names[: len(outermost) < 2])
                continue
            root = item.attributes  # the last to end
            time = time or reports.time_or_none(root.get("timestamp"))
            # pytest's reruns leave an empty element for each failed try, and do not count it.
            size, stated = sizes.pop(item.number, 0), as_number(root.get("tests"))
            if root.get("name") in _PYTEST or (stated is not None and 0 < stated < size):
                self.with_reruns.add(item.number)
            declared = sum(as_number(root.get(name)) or 0 for name in ("failures", "errors"))
            if not faults.pop(item.number, 0) and declared:
                self.counts["unexplained"] += 1
        # googletest dates a suite in which nothing ran to 1970.
        time = reports.time_or_none(root.get("timestamp")) or time
        suite = as_name(root.get("name")) if root.get("name") not in _PYTEST else None
        only = as_name(min(outermost)) if len(outermost) == 1 else None
        run = reports.run_of(self.source, _NAME, content, None, suite or only, time)
        # A suite's name is mostly only its test runner's.
        return run | {"assumed": ["run_id", "suite_id"]}

    def items(self) -> Iterator[Item]:
        for test in _tests(self.source):
            if not isinstance(test, Test):
                continue
            self.results_left[_place(test)] -= 1
            has_reruns = bool(test.suites) and test.suites[-1].number in self.with_reruns
            if has_reruns and self.results_left[_place(test)] > 0:
                self.counts["rerun"] += 1
            elif (outcome := _outcome(test)) is None:
                self.counts["skipped"] += 1
            elif self._only_sums_up(test, outcome):
                self.counts["parent"] += 1
            elif not as_name(test.attributes.get("name")):
                yield Rejected(test.line, "the testcase has no name", shown(test.attributes, 200))
            else:
                yield from (
                    Imported(test.line, present(each)) for each in self._records(test, outcome)
                )

    def _only_sums_up(self, test: Test, outcome: str) -> bool:
        failures = self.failed_below.get(_place(test))
        return failures is not None and (outcome == PASS or failures > 0)

    def _case_id(self, test: Test) -> str:
        owner = test.attributes.get("classname", "").strip()
        names = [s.attributes.get("name", "").strip() for s in test.suites if _is_suite(s)]
        path = [name for name in names if name not in (owner, self.fields["suite_id"])]
        return "::".join(
            dict.fromkeys(filter(None, [*path, owner, test.attributes["name"].strip()]))
        )

    def _records(self, test: Test, outcome: str) -> Iterator[Fields]:
        inherited: Fields = {}
        for suite in test.suites:  # googletest writes a suite's properties as attributes
            inherited |= suite.attributes | suite.properties
        own_model, own = reports.model_among(test.properties)
        model = own_model or reports.model_among(inherited)[0]
        # Surefire lists the whole environment as a suite's properties, so few are settings.
        variant = variant_from(properties=picked(inherited | own, *_SETTINGS))
        case_id = self._case_id(test)
        if own_model:  # a test's parameters are in its name, and would keep models from pairing
            case_id = _without_parameter(case_id, own_model)
        case_id = self.secrets.hidden(case_id)
        metrics = {name: found for name in own if (found := _METRIC.fullmatch(name))}
        others = {
            k: v for k, v in own.items() if k not in (*metrics, *_SETTINGS, *_TEXTS, *_AMOUNTS)
        }
        self.numbers.update(name for name, value in others.items() if as_number(value) is not None)
        self.counts["rerun"] += any(name.startswith(("flaky", "rerun")) for name in test.children)
        self.counts["case"] += 1
        self.counts["unnamed"] += model is None
        attempt = {
            **self.fields,
            **present({"model_id": model}),
            "variant": variant,
            "case_id": case_id,
            "attempt": self.attempts.next_of(content_id(model, variant, case_id)),
            "latency_ms": as_number(test.attributes.get("time"), times=1000),
            "output": test.children.get("system-out", {}).get("", "").strip(),
            "tags": tags_of(picked(test.attributes, *_TAGS) | others),
            **picked(own, *_TEXTS),
            **present({name: as_number(own.get(name)) for name in _AMOUNTS}),
        }
        cause = {"error" if outcome == ERROR else "reason": _cause(test)}
        yield {"kind": CASE, "classification": outcome} | cause | attempt
        for name, found in metrics.items():
            metric = reports.beside_verdict(found[1] or found[2])
            value = (
                {"error": "unscored"} if own[name] in ("", "None", "nan") else {"value": own[name]}
            )
            yield {"kind": SCORE, "metric": metric} | value | attempt

    def remarks(self) -> Iterator[Remark]:
        counts = self.counts
        if counts["unnamed"]:
            yield from reports.on_model(self.source, self.fields)
        if not counts["case"]:
            yield Remark("it holds no test that ran")
        if counts["skipped"]:
            yield Remark(f"skipped tests are no cases: {counts['skipped']:,} left out")
        if counts["parent"]:
            yield Remark(f"tests that sum up subtests are no cases: {counts['parent']:,} left out")
        if counts["rerun"]:
            yield Remark("some tests were run again after failing; the last verdict stands")
        if counts["unexplained"]:
            yield Remark("a test suite counts failures or errors that none of its tests shows")
        if self.numbers:
            yield Remark(
                f"the properties {shown(sorted(self.numbers), 200)} are tags; "
                "one named metric.NAME would be a metric"
            )
        yield from self.attempts.remarks()


def _is_suite(suite: Suite) -> bool:
    return suite.attributes[""] == "testsuite"


def _without_parameter(case_id: str, value: str) -> str:
    """Take one of pytest's parameters out of `test[a-b]`."""
    name, bracket, rest = case_id.partition("[")
    if not (bracket and rest.endswith("]")):
        return case_id
    kept = f"-{rest[:-1]}-".replace(f"-{value}-", "-", 1)[1:-1]
    return f"{name}[{kept}]" if kept else name


IMPORTER = Importer(_NAME, _recognises, _read)
