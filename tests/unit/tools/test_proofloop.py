import json
from decimal import Decimal

from support.tool_files import read, scorecard, write


def test_a_card_brings_its_own_weights_flags_and_bonuses(tmp_path):
    reading = read(write(tmp_path / "a.json", scorecard()))
    [card] = reading.records
    assert (reading.formats, reading.remarks, card.model) == (["proofloop"], [], "unknown")
    assert (card.weights["correctness"], card.weights["consistency"]) == (Decimal("0.4"), 0)
    assert [(each.kind, each.name) for each in card.adjustments] == [
        ("red_flag", "placeholder left in"),
        ("bonus", "covers edge cases"),
    ]


def test_a_card_is_known_by_its_content_however_it_is_saved(tmp_path):
    write(tmp_path / "a.json", scorecard())
    write(tmp_path / "b.json", json.dumps(scorecard(), sort_keys=True).encode())
    write(tmp_path / "c.json", scorecard() | {"model": "m2"})
    a, b, c = read(tmp_path).column("evaluation_id")
    assert a == b != c


def test_an_adjustment_outside_the_method_is_pointed_out(tmp_path):
    card = scorecard() | {"adjustments": {"deduction": 0.5, "contamination": 1.5, "other": 0}}
    [remark] = read(write(tmp_path / "a.json", card)).remarks
    assert '["contamination"]' in remark


def test_the_justifications_are_the_reason(tmp_path):
    card = scorecard()
    card["dimensions"]["safety"]["justification"] = "No risk."
    assert read(write(tmp_path / "a.json", card)).fields[0]["reason"] == "safety: No risk."


def test_a_second_opinion_adds_its_words_and_changes_no_score(tmp_path):
    card = scorecard() | {"rubric_used": "security"}
    card["dimensions"]["safety"] |= {"llm_score": 2, "llm_justification": "It leaks."}
    reading = read(write(tmp_path / "a.json", card))
    assert reading.fields[0]["reason"] == "safety (second opinion): It leaks."
    assert reading.fields[0]["tags"] == {"rubric_used": "security"}
    assert reading.records[0].scores["safety"] == 8
