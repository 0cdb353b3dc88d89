"""What differs between GitHub and GitLab: the base commit, the comment and the annotations."""

import hashlib
import json
import os
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any
from urllib.parse import quote

from .annotations import Annotation
from .api import Api, Refused
from .git import Repository, is_commit_id
from .text import GateError, cut, for_log, printable


def variable(*names: str) -> str:
    """The first of them that is set."""
    for name in names:
        if value := os.environ.get(name, "").strip():
            return value
    raise GateError(f"{names[0]} is not set")


class Service(ABC):
    workspace: Path
    # The number of the pull or merge request; empty in any other pipeline.
    number: str

    @abstractmethod
    def base(self, repository: Repository) -> str | None:
        """The commit to compare with, if the pipeline has one."""

    @abstractmethod
    def post(self, marker: str, body: str) -> None:
        """Updates the token's own comment that begins with `marker`, or else adds one."""

    @abstractmethod
    def annotate(self, annotations: list[Annotation], marker: str, drilled: str) -> None:
        """`drilled` is the input's path from the root of the repository."""

    def summarise(self, body: str) -> None:
        """Shows the report on the job's own page, if the service has a place for it."""

    def warn(self, message: str) -> None:
        print(for_log(f"warning: {message}"), file=sys.stderr)


class GitHub(Service):
    def __init__(self, author: str) -> None:
        self.author = author
        self.workspace = Path(os.environ.get("GITHUB_WORKSPACE", "."))
        self.event: dict[str, Any] = {}
        if file := os.environ.get("GITHUB_EVENT_PATH"):
            try:
                self.event = json.loads(Path(file).read_bytes())
            except (OSError, ValueError) as error:
                raise GateError(f"GITHUB_EVENT_PATH cannot be read: {error}") from None
        self.pull = self.event.get("pull_request") or {}
        self.number = str(self.pull.get("number", ""))

    def base(self, repository: Repository) -> str | None:
        if not self.pull:
            commit = self.event.get("merge_group", {}).get("base_sha") or self.event.get("before")
            return str(commit) if is_commit_id(str(commit)) else None
        head, target = (str(self.pull.get(side, {}).get("sha")) for side in ("head", "base"))
        if not is_commit_id(head) or not is_commit_id(target):
            raise GateError("the event does not name the pull request's commits\nhelp: give --base")
        # The event's base can be older than the commit that GitHub merged the pull request into.
        parents = repository.parents_of_head()
        if parents[1:] == [head]:
            return parents[0]
        # The target branch against itself would always pass.
        if repository.ask("merge-base", "--is-ancestor", head, "HEAD") is None:
            raise GateError("the checkout does not hold the pull request's last commit\n"
                            "help: check out its merge commit, or give --base")
        # Against the target's tip, what others have merged since would count as undone.
        repository.fetch_if_missing(target)
        if fork_point := repository.ask("merge-base", target, "HEAD"):
            return fork_point
        raise GateError("the clone is too shallow to show where the branch began\n"
                        "help: check out the merge commit, or set `fetch-depth: 0`")

    def post(self, marker: str, body: str) -> None:
        api = Api(variable("GITHUB_API_URL"), variable("GITHUB_TOKEN", "GH_TOKEN"))
        issues = f"/repos/{quote(variable('GITHUB_REPOSITORY'))}/issues"
        try:
            author = api.call("GET", "/user")["login"]
        except Refused as refusal:
            # The token of a workflow or an app may not ask who it is.
            if refusal.status != 403:
                raise
            author = self.author
        comments = f"{issues}/{int(self.number)}/comments"
        content = {"body": cut(f"{marker}\n{body}", 65_000)}
        for comment in api.each(comments):
            is_own = (comment["user"] or {}).get("login") == author
            if is_own and (comment["body"] or "").startswith(marker):
                api.call("PATCH", f"{issues}/comments/{int(comment['id'])}", content)
                return
        api.call("POST", comments, content)

    def annotate(self, annotations: list[Annotation], marker: str, drilled: str) -> None:
        for annotation in annotations:
            print(self.command(annotation))

    def summarise(self, body: str) -> None:
        if file := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(file, "a", encoding="utf-8") as summary:
                summary.write(cut(body, 1_000_000) + "\n")

    def warn(self, message: str) -> None:
        print(self.command(Annotation("warning", "fleetsim", message)))

    @staticmethod
    def command(annotation: Annotation) -> str:
        def escaped(text: str, special: str) -> str:
            return "".join(f"%{ord(each):02X}" if each in special else each
                           for each in for_log(text))

        place = {"file": annotation.file, "line": str(annotation.line)} if annotation.file else {}
        properties = ",".join(name + "=" + escaped(value, "%\n:,")
                              for name, value in {**place, "title": annotation.title}.items())
        return f"::{annotation.level} {properties}::" + escaped(annotation.message, "%\n")


class GitLab(Service):
    def __init__(self, report: str | None) -> None:
        self.workspace = Path(os.environ.get("CI_PROJECT_DIR", "."))
        self.report = Path(report) if report else self.workspace / "gl-code-quality-report.json"
        self.number = os.environ.get("CI_MERGE_REQUEST_IID", "")

    def base(self, repository: Repository) -> str | None:
        # The target's commit is given only where the pipeline runs on the merged result.
        names = (["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"]
                 if self.number else ["CI_COMMIT_BEFORE_SHA"])
        commit = next(filter(is_commit_id, (os.environ.get(name, "") for name in names)), None)
        if self.number and not commit:
            raise GateError(f"{names[-1]} does not name a commit\nhelp: give --base")
        return commit

    def post(self, marker: str, body: str) -> None:
        api = Api(variable("CI_API_V4_URL"), variable("GITLAB_TOKEN"))
        # A fork's pipeline runs in another project than the one that has the merge request.
        project = quote(variable("CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID"), safe="")
        notes = f"/projects/{project}/merge_requests/{int(self.number)}/notes"
        author = api.call("GET", "/user")["id"]
        content = {"body": cut(f"{marker}\n{body}", 1_000_000)}
        for note in api.each(notes):
            if note["author"]["id"] == author and note["body"].startswith(marker):
                api.call("PUT", f"{notes}/{int(note['id'])}", content)
                return
        api.call("POST", notes, content)

    def annotate(self, annotations: list[Annotation], marker: str, drilled: str) -> None:
        issues = [{
            "check_name": "fleetsim",
            "description": printable(f"{each.title}: {each.message}"),
            "fingerprint": hashlib.sha256(ascii((marker, each)).encode()).hexdigest(),
            "severity": "major" if each.level == "error" else "minor",
            # GitLab drops an entry that has no location.
            "location": {"path": each.file or drilled,
                         "lines": {"begin": each.line if each.file else 1}},
        } for each in annotations]
        self.report.write_text(json.dumps(issues, indent=1) + "\n", encoding="utf-8")
