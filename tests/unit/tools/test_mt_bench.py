from itertools import permutations

import pytest

from support.tool_files import judgment, pair, read, write

MARCH = 1772359200


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_latest_valid_row_comes_last_whatever_the_line_order(tmp_path, order):
    rows = [judgment(3, MARCH), judgment(8.5, MARCH + 0.5), judgment(-1, MARCH + 9)]
    reading = read(write(tmp_path / "a.jsonl", tuple(rows[index] for index in order)))
    assert [c.reviews[0].evaluations["A"].score for c in reading.records] == [3, 8.5]
    assert reading.column("event_id") == ["mt-bench:81:1:m1:judge"] * 2
    assert [item.line for item in reading.rejected] == [order.index(2) + 1]


def test_questions_turns_models_and_judges_do_not_collide(tmp_path):
    changes = [{}, {"question_id": 82}, {"turn": 2}, {"model": "m2"}, {"judge": "other"}]
    reading = read(write(tmp_path / "a.jsonl", tuple(judgment(5, **each) for each in changes)))
    assert (len(set(reading.column("event_id"))), reading.remarks) == (5, [])
    assert [each.cluster for each in reading.column("context")] == ["81", "82", "81", "81", "81"]


@pytest.mark.parametrize("row", [judgment(0), judgment(11), judgment(None), judgment(5, "soon")])
def test_a_row_that_cannot_be_scored_is_rejected(tmp_path, row):
    reading = read(write(tmp_path / "a.jsonl", (row,)))
    assert (reading.records, len(reading.rejected)) == ([], 1)


def test_a_model_that_judged_itself_is_pointed_out(tmp_path):
    [remark] = read(write(tmp_path / "a.jsonl", (judgment(9, model="judge"),))).remarks
    assert "exclude_self_votes=false" in remark


def answer(name, text):
    return f"[The Start of {name}]\n{text}\n[The End of {name}]"


def talk(label, text):
    title = f"Assistant {label}'s Conversation with User|>"
    said = [("User", "One?"), (f"Assistant {label}", "1"), ("User", "Two?")]
    turns = [f"### {who}:\n{what}" for who, what in [*said, (f"Assistant {label}", text)]]
    return "\n\n".join([f"<|The Start of {title}", *turns, f"<|The End of {title}"])


def test_a_model_wins_a_pair_only_in_both_orders(tmp_path):
    games = [("model_1",) * 2, ("model_2",) * 2, ("model_1", "model_2"), ("model_2", "tie")]
    games += [("model_1", "error"), ("A", "A")]
    rows = tuple(pair(*each, question_id=number) for number, each in enumerate(games))
    reading = read(write(tmp_path / "a.jsonl", rows))
    tie = (("A", "B"),)
    rankings = [council.reviews[0].ranking for council in reading.records]
    assert rankings == [(("A",), ("B",)), (("B",), ("A",)), tie, tie]
    assert (reading.formats, [item.line for item in reading.rejected]) == (["mt-bench"], [5, 6])
    council = reading.records[1]
    assert [(r.model, r.display_position) for r in council.responses] == [
        ("m1", None),
        ("m2", None),
    ]
    assert (council.category, council.context.cluster) == ("mt-bench-pairs", "1")


def test_a_pair_that_is_judged_again_is_one_event_whichever_model_is_first(tmp_path):
    rows = (pair("tie", "tie", MARCH + 1, model_1="m2", model_2="m1"), pair("model_1", "model_1"))
    reading = read(write(tmp_path / "a.jsonl", rows))
    assert reading.column("event_id") == ["mt-bench:81:1:m1 vs m2:judge"] * 2
    assert reading.records[-1].reviews[0].ranking == (("A", "B"),)


def test_a_judge_that_is_a_side_of_a_pair_still_votes(tmp_path):
    reading = read(write(tmp_path / "a.jsonl", (pair("tie", "tie", model_2="judge"),)))
    assert reading.records[0].reviews[0].reviewer == "judge (judge)"
    assert ['"judge" is a side' in remark for remark in reading.remarks] == [True]


ASKED = f"Question]\nWhy?\n\n{answer('Reference Answer', 'r')}\n\n"
ALONE = "Grade it.\n\n[" + ASKED + answer("Assistant's Answer", "a\n\nb")
BOTH = "[User " + ASKED + "\n\n".join(answer(f"Assistant {x}'s Answer", x * 2) for x in "AB")


@pytest.mark.parametrize(
    ("row", "query", "texts"),
    [
        (judgment(5, user_prompt=ALONE), "Why?", ["a\n\nb"]),
        (judgment(5, user_prompt=talk("A", "2")), "Two?", ["2"]),
        (judgment(5, user_prompt=talk("A", "2\n\n### User:\nThree?")), None, [None]),
        (judgment(5, user_prompt="A prompt of one's own."), None, [None]),
        (pair("tie", "tie", g1_user_prompt=BOTH), "Why?", ["AA", "BB"]),
        (pair("tie", "tie", g1_user_prompt=talk("A", "a") + talk("B", "b")), "Two?", ["a", "b"]),
    ],
)
def test_the_judged_turn_is_found_in_the_judges_prompt(tmp_path, row, query, texts):
    reading = read(write(tmp_path / "a.jsonl", (row,)))
    assert reading.fields[0].get("query") == query
    assert [response.text for response in reading.records[0].responses] == texts


@pytest.mark.parametrize(("turn", "number"), [({"turn": 1}, 1), ({"turn": 2}, 2), ({}, 2)])
def test_a_persons_vote_is_a_battle_with_the_text_of_its_turn(tmp_path, turn, number):
    row = {"question_id": 81, "model_a": "m1", "model_b": "m2", "winner": "tie", "judge": "p_0"}
    for side in "ab":
        row[f"conversation_{side}"] = [
            {"role": role, "content": f"{text}{each}"}
            for each in (1, 2)
            for role, text in (("user", "q"), ("assistant", side))
        ]
    [item] = read(write(tmp_path / "a.json", [row | turn | {"event_id": "e"}])).imported
    assert (item.fields["query"], item.fields["cluster"]) == (f"q{number}", "81")
    assert [each["text"] for each in item.fields["responses"]] == [f"a{number}", f"b{number}"]
    # What the vote is known by gains nothing.
    assert "query" not in item.vote and item.vote["responses"][0] == {"label": "A", "model": "m1"}
