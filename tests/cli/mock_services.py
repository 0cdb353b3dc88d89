"""The comments of pull request 7, as GitHub and GitLab serve them, on 127.0.0.1."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "mock-token-0123456789"


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        service, url = self.server, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service.requests.append((self.command, url.path))
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            status, content = 401, {}
        else:
            status, content = service.override(self.command) or service.route(
                self.command, url.path, parse_qs(url.query), json.loads(sent or "{}").get("body"))
        self.send_response(status)
        if status // 100 == 3:
            self.send_header("Location", content)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer

    def log_message(self, *_):
        pass


class Service(HTTPServer):
    def __init__(self, test):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.comments = [], []
        # Given a method, it may return a status and content to answer with instead.
        self.override = lambda method: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)

    def add(self, body, author=None):
        self.comments.append({"id": 1000 + len(self.comments), "body": body,
                              self.AUTHOR: author or self.me})

    def bodies(self):
        return [each["body"] for each in self.comments]

    def route(self, method, path, query, body):
        if (method, path) == ("GET", self.USER):
            return self.user()
        if (method, path) == ("GET", self.LIST):
            size, page = min(100, int(query["per_page"][0])), int(query["page"][0])
            return 200, self.comments[(page - 1) * size:page * size]
        if body is None or len(body) > self.LENGTH_MAX:
            return 422, {}
        if (method, path) == ("POST", self.LIST):
            self.add(body)
            return 201, self.comments[-1]
        for comment in self.comments:
            # Like a token with write access, this one may edit anybody's comment.
            if (method, path) == (self.EDIT, f"{self.ONE}/{comment['id']}"):
                comment["body"] = body
                return 200, comment
        return 404, {}


class GitHub(Service):
    USER, LIST, ONE = "/user", "/repos/o/r/issues/7/comments", "/repos/o/r/issues/comments"
    AUTHOR, EDIT, LENGTH_MAX = "user", "PATCH", 65536
    me = {"login": "github-actions[bot]"}
    stranger = {"login": "other[bot]"}

    def user(self):
        return (403, {}) if self.me["login"].endswith("[bot]") else (200, self.me)

    def environment(self, folder, head="1" * 40, base="2" * 40):
        event = {"pull_request": {"number": 7, "head": {"sha": head}, "base": {"sha": base}}}
        (folder / "event.json").write_text(json.dumps(event))
        return {"GITHUB_ACTIONS": "true", "GITHUB_API_URL": self.url, "GITHUB_TOKEN": TOKEN,
                "GITHUB_REPOSITORY": "o/r", "GITHUB_WORKSPACE": folder,
                "GITHUB_EVENT_PATH": folder / "event.json",
                "GITHUB_STEP_SUMMARY": folder / "summary.md"}


class GitLab(Service):
    USER = "/api/v4/user"
    LIST = ONE = "/api/v4/projects/5/merge_requests/7/notes"
    AUTHOR, EDIT, LENGTH_MAX = "author", "PUT", 1_000_000
    me = {"id": 1}
    stranger = {"id": 2}

    def user(self):
        return 200, self.me

    def environment(self, folder, base="2" * 40):
        return {"GITLAB_CI": "true", "CI_API_V4_URL": self.url + "/api/v4", "GITLAB_TOKEN": TOKEN,
                "CI_PROJECT_ID": "6", "CI_MERGE_REQUEST_PROJECT_ID": "5", "CI_PROJECT_DIR": folder,
                "CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base,
                "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""}
