import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorehouse.records.ballot_text import read_ballot
from scorehouse.records.labels import plain_label

BALLOT = {"ranking": ["Response B", "Response A"], "scores": {"Response A": 6, "Response B": 8.5}}
BLOCK = json.dumps(BALLOT, indent=2)


def order(text):
    """Spell the ranking as `B A=C`: best first, with ties joined."""
    places = read_ballot(text).get("ranking", [])
    ties = (place if isinstance(place, list) else [place] for place in places)
    return " ".join("=".join(plain_label(label) for label in tie) for tie in ties)


@pytest.mark.parametrize(
    "text",
    [
        BLOCK,
        f"Response A is fine.\n```json\n{BLOCK}\n```\nThanks!",
        f'It says "hi {{ and I say {json.dumps(BALLOT)} to that.',
        f'The format is {{"ranking": ["Response X"]}}. Mine:\n{BLOCK}',
        f'{BLOCK}\nResponse A should have returned {{"ok": true, "scores": [1]}}.',
        f'Response A stops at {{"user": {{"name": "x\n\n{BLOCK}',
        f'```json\n{{"ranking": ["A", oops\n```\nSorry:\n```json\n{BLOCK}\n```',
        f"{BLOCK}\nFINAL RANKING:\n1. Response A\n2. Response B",
        '{"a":' * 200 + "\n" + BLOCK,
        json.dumps({"why": 'a } and a "ranking": ["Z"] and ```', **BALLOT}),
    ],
)
def test_the_last_json_ballot_is_read_whole(text):
    assert read_ballot(text) == BALLOT


@pytest.mark.parametrize(
    "ballot", [{"evaluations": {"A": {"accuracy": 9, "notes": "{"}}}, {"abstained": True}]
)
def test_a_block_needs_no_ranking(ballot):
    assert read_ballot(f"So: {json.dumps(ballot)}") == ballot


@pytest.mark.parametrize(
    "block",
    [
        '{"ranking": ["C", ["A", "B"]], "scores": {"C": nine9}}',
        '{"scores": {"C": 9,}, "ranking": ["C", ["A", "B"],]}',
        '{"ranking": ["C", ["A", "B"]], "scores": {"C": 9, "A"',
        "{'ranking': ['C', ['A', 'B']]}",
        '{"ranking": ["C", ["A", "B"]], "x": ' + "[" * 99 + "]" * 99 + "}",
    ],
)
def test_a_broken_last_block_gives_its_ranking_alone(block):
    assert read_ballot(f"{BLOCK}\nOn reflection:\n{block}") == {"ranking": ["C", ["A", "B"]]}


def test_a_superseded_block_is_not_revived():
    assert read_ballot(f'{BLOCK}\nOn reflection: {{"ranking": ["Response A", "Resp') == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Response A is ok.\n\nFINAL RANKING:\n1. Response C\n2. Response A", "C A"),
        ("**FINAL RANKING:**\r\n\r\n1. **Response C** - best\r\n2. __Response A__: weak", "C A"),
        ("## Final Ranking\n* *Response C*\n* Response A (close to Response B)", "C A"),
        ("### 3. Overall ranking (best to worst)\n- C\n- A\n\nResponse B timed out.", "C A"),
        ("Here is my final ranking:\nFrom best to worst:\n1) C\n2) A", "C A"),
        ("FINAL RANKING:\nResponse C\nResponse A", "C A"),
        ("Final ranking:\n1st place: Response C\n2nd place: Response A", "C A"),
        ("FINAL RANKING:\n1. Response C beats Response B\n   - Response D: no\n2. A", "C A"),
        ("FINAL RANKING:\n1. C\n2. A\n\nNotes:\n1. Response A is long\n2. Response C", "C A"),
        ("FINAL RANKING:\n1. A\n2. C\nWait.\nFINAL RANKING:\n1. C\n2. A", "C A"),
        ("FINAL RANKING:\n1. C\n2. A\nThat is my final ranking", "C A"),
        ("FINAL RANKING:\n1. C\n1. A\n1. B", "C A B"),
        ("FINAL RANKING:\n1. C\n2. A\n2. B\n4. D", "C A=B D"),
        ("FINAL RANKING:\n1. Response C and Response A (tie)\n3. Response B", "C=A B"),
        ("FINAL RANKING:\n3. B\n2. A\n1. C", "C A B"),
        ("Final ranking (worst to best): B, A, C", "C A B"),
        ("FINAL RANKING:\n1. C\n2. the long one\n3. A", "C"),
        ("FINAL RANKING: 1. Response C 2. Response A 3. Response B", "C A B"),
        ("FINAL RANKING: C > A = B > D.", "C A=B D"),
        ("My final ranking is Response C (9/10) > Response A (7/10)", "C A"),
        ('Ranking: ["Response C", "Response A"]', "C A"),
        ("All are fine.\nC > A > B", "C A B"),
        ("All are fine.\n1. Response C\n2. Response A", "C A"),
        ('{"ranking": [oops]}\nFINAL RANKING:\n1. C\n2. A', "C A"),
    ],
)
def test_ranking_lists(text, expected):
    assert order(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Response B is better than Response A, and Response C is worst.",
        "1. Response A: clear.\n2. Response B: the best by far.",
        "I read:\n- Response A\n- Response B",
        "I cannot give a final ranking.\n- Response A is harmful\n- Response B is too",
        "FINAL RANKING: I decline, as Response A and Response B are both harmful.",
        "FINAL RANKING:\n1. A good answer is missing\n2. I cannot say",
        "Response A claims that A > B > C, which is false.",
        '{"ranking": [], "scores": {}, "abstained": false}',
        '{"ranking": [[["A"]]], oops}',
    ],
)
def test_mentions_are_no_ballot(text):
    assert read_ballot(text) == {}


@pytest.mark.parametrize(
    "unit",
    [*'{["\\*_ (>1', '{"', '{"a":', '"ranking":[', '{"scores":1}', "A,", "my ", "ranking:\n"],
)
@pytest.mark.parametrize("start", ["", '{"ranking": [', "FINAL RANKING:\n1. x", "Ranking: A"])
def test_hostile_repetition_before_a_ballot(start, unit):
    # At this length a quadratic step would not finish.
    text = start + unit * (100_000 // len(unit)) + "x\nFINAL RANKING:\n1. B\n2. A"
    assert order(text) == "B A"


PIECES = [*"{}[]\"',:\n\\*>= ", "```", '"ranking"', '"scores"', "FINAL RANKING:", "1. ", "2. "]
PIECES += ["- ", "Response A", "B", '"A"', "NaN", "\ud83d", "9" * 5000, BLOCK]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_ballot_fields_and_yields_to_a_later_block(text):
    assert set(read_ballot(text)) <= {"ranking", "scores", "evaluations", "abstained"}
    assert read_ballot(f'{text}\n```json\n{{"ranking": ["Q"]}}\n```') == {"ranking": ["Q"]}
