"""The little of a REST client that posting a comment needs."""

import http.client
import json
import urllib.error
import urllib.request
from collections.abc import Iterator
from typing import Any

from .text import GateError

PAGES_MAX = 200


class Refused(GateError):
    def __init__(self, request: str, status: int) -> None:
        hint = ("; the token may not write comments, as is usual for a fork" if status == 403 else
                ", a redirect, which is never followed" if 300 <= status < 400 else "")
        super().__init__(f"{request} was answered with status {status}{hint}")
        self.status = status


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send the token on to wherever a redirect leads."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Api:
    def __init__(self, address: str, token: str) -> None:
        if not address.startswith(("https://", "http://")):
            raise GateError("the API's address is not an http or https URL")
        self.address = address.rstrip("/")
        self.headers = {"Authorization": f"Bearer {token}", "Accept": "application/json",
                        "Content-Type": "application/json", "User-Agent": "fleetsim-gate"}

    def call(self, method: str, path: str, content: object = None) -> Any:
        data = None if content is None else json.dumps(content).encode()
        try:
            request = urllib.request.Request(self.address + path, data, self.headers, method=method)
            with urllib.request.build_opener(NoRedirects).open(request, timeout=30) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            raise Refused(f"{method} {path}", error.code) from None
        except OSError as error:
            raise GateError(f"{method} {path} failed: {error}") from None
        except (ValueError, http.client.HTTPException) as error:
            # The message may quote the header that holds the token.
            raise GateError(f"{method} {path} failed: {type(error).__name__}") from None

    def each(self, path: str) -> Iterator[Any]:
        """Counts the pages itself, as a `Link` header could lead the token to another host."""
        for page in range(1, PAGES_MAX + 1):
            items = self.call("GET", f"{path}?per_page=100&page={page}")
            if not items:
                return
            yield from items
        raise GateError(f"{path} has over {PAGES_MAX} pages")
