"""Runs the jobs of the GitHub Actions example on this machine, each in a folder of its own.

Shell steps run as they are written. `gh`, `pip` and the upload action are stand-ins.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from support.warehouses import PROJECT, write_lines

WORKFLOW = yaml.safe_load((PROJECT / "docs" / "examples" / "github-actions.yml").read_text())
[JOB] = WORKFLOW["jobs"].values()
REPOSITORY = "owner/evals"

_GH = """#!/bin/bash
echo "$*" >> gh.log
case "$1 $2" in
    api*) cat "$STORE/artifacts.json" ;;
    "run download") cp -r "$STORE/$3/$5" "$7" ;;
    "pr comment") cp "$5" comment.md ;;
    *) exit 1 ;;
esac
"""


@dataclass
class Job:
    folder: Path
    failed: dict = field(default_factory=dict)  # each step that failed, and its standard error

    def text(self, name):
        return (self.folder / name).read_text()


def _value(expression, context):
    """Evaluate names, strings, `==`, `!=`, `!` and `&&`, which are all that the example uses."""
    if "&&" in expression:
        return all(_value(part, context) for part in expression.split("&&"))
    if found := re.fullmatch(r"(.+)([=!])=(.+)", expression):
        return (_value(found[1], context) == _value(found[3], context)) == (found[2] == "=")
    term = expression.strip()
    if term.startswith("!"):
        return not _value(term[1:], context)
    return term[1:-1] if term.startswith("'") else context[term]


def _filled(variables, context):
    return {
        name: re.sub(r"\$\{\{(.+?)\}\}", lambda found: str(_value(found[1], context)), text)
        for name, text in variables.items()
    }


def _script(path, text):
    write_lines(path, [text]).chmod(0o755)


class Forge:
    """A repository's artifacts, and the jobs that read and write them."""

    def __init__(self, root):
        self.root, self.artifacts, self.runs = root, [], 0
        _script(root / "bin" / "gh", _GH)
        _script(root / "bin" / "pip", "#!/bin/bash")

    def list_artifact(self, run, branch="main", repository=1, expired=False):
        source = {"id": run, "head_branch": branch, "head_repository_id": repository}
        self.artifacts.append(
            {
                "created_at": f"2026-01-01T00:00:{len(self.artifacts):02}Z",
                "expired": expired,
                "workflow_run": source | {"repository_id": 1},
            }
        )

    def run(self, event, results=(), start_empty=False, inbox=()):
        """`results` is what the evaluation writes, and `inbox` is put in the home beforehand."""
        self.runs += 1
        job = Job(self.root / f"runner-{self.runs}")
        write_lines(job.folder / "made-up.jsonl", results)
        _script(
            job.folder / "evaluate.sh", '#!/bin/bash\nsed "s/RUN/$1/" made-up.jsonl > "$2/a.jsonl"'
        )
        if inbox:
            write_lines(job.folder / "warehouse" / "inbox" / "log.jsonl", inbox)
        (self.root / "artifacts.json").write_text(json.dumps({"artifacts": self.artifacts}))
        is_pull = event == "pull_request"
        context = {
            "cancelled()": False,
            "inputs.start_empty": start_empty,
            "steps.refresh.outcome": "skipped",
            "github.event_name": event,
            "github.ref": "refs/pull/7/merge" if is_pull else "refs/heads/main",
            "github.repository": REPOSITORY,
            "github.run_id": self.runs,
            "github.run_attempt": 1,
            "github.token": "made-up",
            "github.event.pull_request.number": 7 if is_pull else "",
            "github.event.pull_request.head.repo.full_name": REPOSITORY if is_pull else "",
        }
        for step in JOB["steps"]:
            condition = step.get("if", "${{ 'always' }}")[3:-2]
            if (job.failed and "cancelled()" not in condition) or not _value(condition, context):
                continue
            if "run" in step:
                self._run_step(step, job, context)
            elif step["uses"].startswith("actions/upload-artifact@"):
                kept = self.root / str(self.runs) / step["with"]["name"]
                kept.mkdir(parents=True)
                shutil.copy(job.folder / step["with"]["path"], kept)
                self.list_artifact(self.runs)
        shutil.rmtree(job.folder / "results", ignore_errors=True)
        return job

    def _run_step(self, step, job, context):
        outputs = write_lines(job.folder / "outputs", [])
        path = [self.root / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        environment = {
            **os.environ,
            "PATH": os.pathsep.join(map(str, path)),
            "STORE": str(self.root),
            "GITHUB_EVENT_NAME": context["github.event_name"],
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(job.folder / "step-summary.md"),
            **_filled(JOB["env"] | step.get("env", {}), context),
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=job.folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            job.failed[step["name"]] = done.stderr
        context[f"steps.{step.get('id')}.outcome"] = "failure" if done.returncode else "success"
        for name, value in (line.split("=") for line in outputs.read_text().splitlines()):
            context[f"steps.{step['id']}.outputs.{name}"] = value
