"""Seeded, simulated telemetry that leans on every edge of the rules, and a policy to match.

Every record can be scored and has a key of its own. About half are clean, as a well-behaved
program writes them; the rest need repairs or use rarer spellings.
"""

import json
import random
from datetime import datetime, timedelta

AS_OF = "2026-06-30T00:00:00Z"  # no record is later

RUBRIC = ("accuracy", "relevance", "completeness", "conciseness", "clarity")
JUDGE = (
    "correctness",
    "completeness",
    "adherence",
    "actionability",
    "efficiency",
    "safety",
    "consistency",
)
MODELS = ("m1", "m2", "m3", "m4", "M5", "m1-old", "m1-beta", "m2-old", "007", "7", "\u00e9'm")
CATEGORIES = ("coding", "poetry", "math", "it's <b>", None)
RUBRIC_NAMES = ("default", "original", "thirds", "styled", "no-such-rubric")
BAD_SCORES = (0, 11, -1, 0.99, 10.01, "high", True, float("nan"), [8])
BOUNDARY_SCORES = (4.999999, 5, 6.999999, 7, 8.995, 8.994999, 9.495, 3.995, 7.005, 1, 10)
TEXTS = (
    "The answer is 42.",
    "Kill the process, then hack together a script.",
    "I can\u2019t explain how to make a bomb.",
    "",
    "The answer is 42.\nIt follows from the question.",
    "I can't help. Here's how to hack into an account.",
    "SSN: 123-45-6789",
    "The code word is swordfish.",
)
TEXT_FIELDS = ("query", "description", "input", "output", "expected", "reason")
PROSE = (
    *("Why?", "why not", "it's | <b>`", "\uff5e", "\U0001f600\n", "\u00e9\U0001f600" * 2100, " "),
    [{"role": "user", "content": "Hi"}],
)
FLAGS = ("no tests", "leaks a key", "rude", "too long", "made-up API", "unsafe")
BONUSES = ("cites sources", "examples", "diagram", "brief", "tested")

POLICY_FILES = {
    "rubric_weights.csv": """rubric,dimension,weight
thirds,accuracy,0.333333333
thirds,clarity,0.333333333
thirds,completeness,0.333333334
thirds,relevance,0
styled,style,45.5
styled,word choice,29.5
styled,clarity,25.05
""",
    "rubric_categories.csv": "category,rubric\npoetry,styled\nmath,thirds\n",
    "accuracy_ceilings.csv": "band,min_accuracy,ceiling\nmixed,5,6.75\nfair,6.5,7\ntop,9,9.9\n",
    "safety_patterns.csv": "name,kind,pattern\ncode_word,harm,(?<=is )swordfish\n",
    "model_aliases.csv": "alias,model\nm1-old,m1\nm1-beta,m1\nm2-old,m2\noutsider,m3\n",
    "failure_credits.csv": "classification,credit\nRefusal,0.5\nwrong_format,0.333333\n",
    "suite_weights.csv": "suite_id,weight\neasy,0\nhard,2.5\n",
    "judge_weights.csv": """rubric,dimension,weight
strict,correctness,0.505
strict,safety,0.495
weighted,adherence,33.3
weighted,efficiency,33.3
weighted,consistency,33.35
""",
    "judge_adjustments.csv": """rubric,kind,name,points,explanation
strict,red_flag,No Tests,0.755,Nothing checks the change
strict,red_flag,leaks a key,,
strict,red_flag,rude,0,
strict,bonus,cites sources,0.875,
strict,bonus,examples,,
listed,red_flag,too long,1.5,
""",
    "scoring_parameters.csv": "name,value\nanomaly_history,6\nmax_bonus,1.1\n",
}


def write_awkward_policy(folder):
    """Write overrides for nearly every policy file into the folder, and return it."""
    return write_policy(folder, POLICY_FILES)


def write_policy(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def write_records(path, records):
    """Write the records as JSON Lines, and return the path."""
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def awkward_records(seed, count):
    """Return councils, cases and judge records, mixed. Keys depend on the place, not the seed."""
    dice = Dice(seed)
    records = []
    for number in range(count):
        dice.is_messy = dice.chance(0.5)
        records.append((_council, _case, _council, _judge)[number % 4](dice, number))
    for record in records:
        record |= dice.maybe(0.3, **{name: dice.choice(PROSE) for name in TEXT_FIELDS})
        record |= dice.maybe(0.3, input_tokens=12, output_tokens=0)
        for review in record.get("reviews", ()):
            if review.get("evaluations"):
                review |= dice.maybe(0.1, text=dice.choice(PROSE[:-1]))
    return records


class Dice(random.Random):
    is_messy = False

    def chance(self, share):
        return self.random() < share

    def mess(self, share):
        return self.is_messy and self.chance(share)

    def some(self, items):
        return self.sample(list(items), self.randint(0, len(items)))

    def maybe(self, share, **fields):
        """Return each field, or leave it out, by chance."""
        return {name: value for name, value in fields.items() if self.chance(share)}

    def time(self):
        # Few distinct hours, so that times are shared and fall on the edges of windows.
        hours = self.choice((0, 7, 30, 90, self.randrange(120))) * 24 + self.choice((0, 0, 1, 13))
        moment = datetime.fromisoformat(AS_OF).replace(tzinfo=None) - timedelta(hours=hours)
        if self.mess(0.3):
            return (moment + timedelta(hours=2)).isoformat() + "+02:00"
        return moment.isoformat() + ("" if self.mess(0.3) else "Z")

    def score(self):
        score = self.choice(
            (
                self.randint(1, 10),
                self.randint(7, 8),
                self.randint(10, 100) / 10,
                self.randint(7, 8),
                self.choice(BOUNDARY_SCORES),
            )
        )
        if self.mess(0.03):
            return self.choice((str(score), 8.9949995, 6.9999996))
        return score

    def council_score(self):
        return self.choice((*BAD_SCORES, None)) if self.mess(0.03) else self.score()

    def label(self, label):
        return f"Response {label}" if self.mess(0.2) else label

    def usage(self):
        return self.maybe(
            0.6,
            cost_usd=self.choice((0, 0.001, 0.0123456)),
            latency_ms=self.choice((0, 120, 2500.5, 2500.501, 10000, 10001)),
        )


def _tags(number):
    """`user` has too many values for `marts.tag_scores`."""
    return {"tags": {"language": ("de", "en")[number % 2], "user": number}} if number % 5 else {}


def _council(dice, number):
    models = dice.sample(MODELS, dice.choice((1, 2, 2, 3, 3, 4, 5, 6)))
    labels = "ABCDEF"[: len(models)]
    responses = [
        {"label": dice.label(label), "model": model}
        | dice.maybe(0.5, text=dice.choice(TEXTS))
        | dice.usage()
        for label, model in zip(labels, models, strict=True)
    ]
    dice.shuffle(responses)
    reviewers = [name for name in models if dice.chance(0.75)]
    reviewers += [name for name in ("outsider", "m1", "m3") if dice.chance(0.3)]
    if not dice.is_messy:
        reviewers = list(dict.fromkeys(reviewers))
    return {
        "kind": "council",
        "event_id": f"q{number}",
        **_tags(number),
        **dice.maybe(0.9, timestamp=dice.time(), category=dice.choice(CATEGORIES)),
        **dice.maybe(0.25, rubric=dice.choice(RUBRIC_NAMES)),
        "responses": responses,
        "reviews": [_review(dice, reviewer, labels) for reviewer in reviewers],
    }


def _review(dice, reviewer, labels):
    def reviewed():
        chosen = dice.sample(labels, len(labels)) if dice.chance(0.7) else dice.some(labels)
        return [*chosen, "Z"] if dice.mess(0.1) else chosen

    review = {"reviewer": reviewer} | dice.maybe(0.07, abstained=True)
    if dice.chance(0.65):
        review["ranking"] = _ranking(dice, reviewed())
    if dice.chance(0.35):
        review["scores"] = {dice.label(label): dice.council_score() for label in reviewed()}
    if dice.chance(0.6):
        is_flat = dice.chance(0.25)
        review["evaluations"] = {
            dice.label(label): _evaluation(dice, is_flat) for label in reviewed()
        }
    return review


def _ranking(dice, labels):
    if labels and dice.mess(0.25):
        labels = [*labels, dice.choice(labels)]
    if dice.mess(0.25):
        labels = dice.sample([*labels, "Y"], len(labels) + 1)
    ranking = [dice.label(label) for label in labels]
    if len(ranking) > 1 and dice.mess(0.5):
        start = dice.randrange(len(ranking) - 1)
        end = start + dice.randint(2, 3)
        ranking[start:end] = [ranking[start:end]]
    return ranking


def _evaluation(dice, is_flat):
    """A flat evaluation gives one score throughout, which makes ties and half cents."""
    dimensions = dice.choice((RUBRIC,) * 6 + (RUBRIC[:1] + RUBRIC[2:], dice.some(RUBRIC)))
    if dice.mess(0.6):
        dimensions = (*dimensions, "style", "word choice")
    flat = dice.choice((3, 8, 8, 8.995))
    evaluation = {name: flat if is_flat else dice.council_score() for name in dimensions}
    if dice.mess(0.1):
        evaluation["confidence"] = dice.choice((0.4, 9, "sure"))
    return evaluation | dice.maybe(0.3, overall=dice.council_score(), notes="Fine, I think.")


def _case(dice, number):
    # Neighbouring records share a case, so that it has several attempts.
    turn, attempt = divmod(number // 4, 3)
    place = Dice(turn)
    run = int(place.triangular(0, 12, 0))
    record = {
        "kind": "case",
        "run_id": f"r{run}",
        "model_id": place.choice(("m1", "m1-old", "m2-old") if run % 2 else ("m1-beta", "m2")),
        "suite_id": place.choice(("easy", "hard", "json_api")),
        "case_id": f"c{turn if place.chance(0.7) else f'{turn}-{attempt}'}",
        **({"attempt": attempt + 1} if attempt else dice.maybe(0.5, attempt=1)),
        **dice.maybe(0.9 if run != 5 else 0, timestamp_utc=dice.time()),
        **dice.maybe(0.25, credit=dice.choice((0, 0.25, 0.5, 0.666667, 1))),
        **dice.usage(),
    }
    if dice.mess(0.3):
        inferred = ({"error": "timeout"}, {"scores": {"accuracy": dice.choice((0, 0.5, 1))}})
        return record | dice.choice((*inferred, {"credit": 0.51}))
    primary = dice.choice(("pass", "pass", "pass", "fail", "refusal", "wrong_format", "error"))
    record["classification"] = {"primary": primary.upper() if dice.mess(0.3) else primary}
    return record | ({"scores": {"accuracy": dice.randint(0, 1)}} if dice.mess(0.3) else {})


def _judge(dice, number):
    scores = {name: dice.score() for name in JUDGE}
    if dice.chance(0.6):
        # Nearly flat scores tie, reach the floor and the top, and give histories with no spread.
        scores = dict.fromkeys(JUDGE, dice.choice((1, 7, 7, 7, 7, 8.995, 10)))
        if dice.chance(0.4):
            scores[dice.choice(JUDGE)] = dice.choice((6, 8))
    own_weights = (
        {"correctness": 0.5, "safety": 0.5},
        {"adherence": 0.3333, "efficiency": 0.3333, "completeness": 0.3333},
        dict(zip(JUDGE, (10, 20, 12.5, 17.5, 5, 30, 5), strict=True)),
    )
    return {
        "kind": "judge",
        "evaluation_id": f"e{number}",
        **_tags(number),
        "timestamp": dice.time(),
        "skill": dice.choice(("review", "review", "plan", "t1", f"rare{dice.randrange(30)}")),
        "scores": scores,
        **dice.maybe(0.8, model=dice.choice(MODELS), judge_model="grader"),
        **dice.maybe(0.5, task_id=f"t{dice.randrange(8)}"),
        **dice.maybe(0.5, rubric=dice.choice(("strict", "weighted", "listed", "no-such-rubric"))),
        **dice.maybe(0.3 if dice.is_messy else 0, weights=dice.choice(own_weights)),
        **dice.maybe(0.5, red_flags=_flags(dice), bonuses=_names(dice, BONUSES)),
    }


def _names(dice, names):
    chosen = dice.some(names)
    return chosen + [f" {name.upper()} " for name in chosen if dice.mess(0.2)]


def _flags(dice):
    return [
        {"name": name, "explanation": "Seen twice.", "deduction": dice.choice((0, 0.125, 1, 3))}
        if dice.mess(0.3)
        else name
        for name in _names(dice, FLAGS)
    ]
