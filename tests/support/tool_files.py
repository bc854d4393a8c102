"""Small made-up files in other tools' layouts, and a way to read them as landing does."""

import json
import struct
import zlib
from dataclasses import dataclass, field

import zstandard

from scorehouse.ingest.importers.discovery import Found, discover
from scorehouse.ingest.importers.interface import Imported, Rejected, Remark, Verbatim
from scorehouse.ingest.importers.source import ReadOptions
from scorehouse.records.decoding import decode_json
from scorehouse.records.model import JUDGE_DIMENSIONS, RecordError
from scorehouse.records.parse import parse_record

STAMP = "2026-03-01T10-00-00.123456"
DEFLATE, ZSTD = 8, 93


@dataclass
class Reading:
    formats: list = field(default_factory=list)
    imported: list = field(default_factory=list)
    records: list = field(default_factory=list)
    rejected: list = field(default_factory=list)
    remarks: list = field(default_factory=list)

    @property
    def fields(self):
        return [item.fields for item in self.imported]

    def column(self, name):
        return [getattr(record, name) for record in self.records]

    def add(self, item):
        if isinstance(item, Remark):
            self.remarks.append(item.text)
        elif isinstance(item, Rejected):
            self.rejected.append(item)
        elif isinstance(item, Verbatim):
            for line, text in zip(item.lines, item.texts, strict=True):
                self._check(line, lambda text=text, line=line: Imported(line, decode_json(text)))
        elif isinstance(item, Imported):
            self._check(item.line, lambda: item)

    def _check(self, line, make):
        try:
            item = make()
            self.records.append(parse_record(item.fields))
            self.imported.append(item)
        except RecordError as error:
            self.rejected.append(Rejected(line, str(error)))


def read(path):
    reading = Reading()
    for found in discover(path, ReadOptions()):
        if isinstance(found, Found):
            reading.formats.append(found.importer.name)
            for item in found.importer.read(found.source):
                reading.add(item)
    return reading


def write(path, content):
    """Save bytes as they are, a tuple as JSON Lines, and anything else as indented JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, tuple):
        content = "".join(json.dumps(row) + "\n" for row in content).encode()
    elif not isinstance(content, bytes):
        content = json.dumps(content, indent=2).encode()
    path.write_bytes(content)
    return path


def write_all(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def review(model, *labels):
    return {"model": model, "ranking": "Prose.", "parsed_ranking": list(labels)}


def council_run():
    ballot = {"ranking": ["Response B", "Response A"], "scores": {"Response A": 6, "Response B": 9}}
    costs = {"m1": {"cost_usd": 0.25}, "m2": {"cost_usd": 0, "cost_known": False}}
    return {
        "stage1.json": {
            "responses": [{"model": "m1", "response": "one"}, {"model": "m2", "response": "two"}],
            "usage": {"by_model": costs},
        },
        "stage2.json": {
            "rankings": [{"model": "m3", "ranking": "Prose.", "parsed_ranking": ballot}],
            "label_to_model": {
                "Response A": {"model": "m2", "display_index": 1},
                "Response B": {"model": "m1", "display_index": 0},
            },
            "timestamp": "2026-03-01T10:00:00",
        },
        "result.json": {"verification_id": "0badcafe", "rubric_scores": {"accuracy": 10}},
    }


def conversation():
    answer = {
        "role": "assistant",
        "stage1": [{"model": "m2", "response": "two"}, {"model": "m1", "response": "one"}],
        "stage2": [review("m3", "Response B", "Response A")],
    }
    messages = [{"role": "user", "content": "Why?"}, answer]
    return {"id": "c1", "created_at": "2026-03-01T10:00:00", "title": "T", "messages": messages}


def scorecard():
    weights = dict(zip(JUDGE_DIMENSIONS, (0.4, 0.1, 0.1, 0.1, 0.1, 0.2, 0), strict=True))
    return {
        "skill": "review",
        "timestamp": "2026-03-01T10:00:00Z",
        "composite_score": 7.75,
        "grade": "B",
        "dimensions": {name: {"score": 8, "weight": share} for name, share in weights.items()},
        "red_flags": ["placeholder left in"],
        "bonuses": ["covers edge cases"],
        "adjustments": {"deduction": 0.5, "bonus": 0.25},
        "model": None,
    }


def failproof_row():
    key = {"run_id": "r", "model_id": "m1", "suite_id": "s", "case_id": "c"}
    return key | {"raw_response": "ok", "classification": {"primary": "pass"}}


def inspect_sample(sample_id, value="C", **more):
    return {"id": sample_id, "epoch": 1, "scores": {"match": {"value": value}}} | more


def inspect_log(*samples, **spec):
    known = {"task": "sums", "task_id": "t1", "model": "m1", "created": "2026-03-01T10:00:00-05:00"}
    return {"version": 2, "status": "success", "eval": known | spec, "samples": list(samples)}


def eval_members(log):
    header = {name: value for name, value in log.items() if name != "samples"}
    samples = [(f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in log["samples"]]
    extras = [("summaries.json", log["samples"]), ("header.json", header)]
    return [("_journal/start.json", {"eval": log["eval"]}), *samples, *extras]


def zipped(members, method=DEFLATE, declared_size=None):
    """Build the zip directly, since zipfile writes no zstd and no false size."""
    body = directory = b""
    for name, content in members:
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        if method == ZSTD:  # in two frames, as Inspect writes large members
            packed = zstandard.compress(data[:10]) + zstandard.compress(data[10:])
        else:
            packed = zlib.compress(data, wbits=-15)
        size = declared_size if declared_size and name.startswith("samples/") else len(data)
        entry = struct.pack(
            "<5H3L2H", 20, 0, method, 0, 33, zlib.crc32(data), len(packed), size, len(name), 0
        )
        place = struct.pack("<3H2L", 0, 0, 0, 0, len(body))
        directory += b"PK\x01\x02\x14\x00" + entry + place + name.encode()
        body += b"PK\x03\x04" + entry + name.encode() + packed
    end = struct.pack("<4H2LH", 0, 0, len(members), len(members), len(directory), len(body), 0)
    return body + directory + b"PK\x05\x06" + end


def promptfoo_row(word, success=True, **more):
    row = {"provider": {"id": "m1", "label": ""}, "prompt": {"label": "Say {{word}}"}}
    return row | {"vars": {"word": word}, "success": success} | more


def promptfoo_output(*rows, eval_id="eval-1", **config):
    results = {"version": 3, "timestamp": "2026-03-01T10:00:00Z", "results": list(rows)}
    return {"evalId": eval_id, "results": results, "config": config}


def harness_row(doc_id, filter_name="none", **metrics):
    known = {"doc_id": doc_id, "filtered_resps": ["x"], "filter": filter_name}
    return known | {"metrics": list(metrics)} | metrics


def harness_run(*rows, totals=("acc,none",), stamp=STAMP, **more):
    results = {
        "results": {"two_sums": dict.fromkeys(totals, 0.5), "group": {"acc,none": 0.5}},
        "versions": {"two_sums": 1},
        "config": {"model": "hf"},
        "model_name": "org/m1",
        "date": 1772359200.5,
    }
    return {f"results_{stamp}.json": results | more, f"samples_two_sums_{stamp}.jsonl": rows}


def annotation(instruction, preference, **more):
    sides = {"generator_1": "base", "generator_2": "m1", "annotator": "judge"}
    return {"instruction": instruction, **sides, "preference": preference} | more


def judgment(score, tstamp=1772359200, **more):
    key = {"question_id": 81, "model": "m1", "judge": ["judge", "single-v1"], "turn": 1}
    return key | {"judgment": "Rating: [[x]]", "score": score, "tstamp": tstamp} | more


def pair(first, second, tstamp=1772359200, **more):
    sides = {"model_1": "m1", "model_2": "m2", "judge": ["judge", "pair-v2"], "turn": 1}
    winners = {"g1_winner": first, "g2_winner": second}
    return {"question_id": 81, **sides, **winners, "tstamp": tstamp} | more
