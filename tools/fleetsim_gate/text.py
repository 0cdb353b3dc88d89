"""Makes users' text safe for a CI log and for a comment, and keeps tokens out of both."""

import html
import os
import re
import unicodedata

TOKEN_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN", "ACTIONS_RUNTIME_TOKEN",
                   "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN",
                   "CI_DEPLOY_PASSWORD", "CI_DEPENDENCY_PROXY_PASSWORD")
ZERO_WIDTH_SPACE = "\u200b"


class GateError(Exception):
    """A failure whose message is meant for the user."""


def without_tokens(text: str) -> str:
    for name in TOKEN_VARIABLES:
        token = os.environ.get(name, "").strip()
        # Anything shorter is a placeholder, which would match ordinary words.
        if len(token) >= 8:
            text = text.replace(token, "***")
    return text


def environment_without_tokens() -> dict[str, str]:
    """Values are searched too, because GitLab repeats its job token in URLs and passwords."""
    return {name: value for name, value in os.environ.items()
            if name not in TOKEN_VARIABLES and without_tokens(value) == value}


def printable(text: str) -> str:
    """Spells out what a terminal would obey or hide, so that only a newline ends a line."""
    def shown(letter: str) -> str:
        is_control = unicodedata.category(letter) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        return ascii(letter)[1:-1] if is_control and letter not in "\n\t" else letter
    return "".join(map(shown, without_tokens(text)))


def for_log(text: str) -> str:
    """GitHub obeys `::` at the start of a line and `##[` anywhere, and GitLab `section_start:`."""
    # Characters outside ASCII are skipped, in case the runner trims or ignores some of them.
    text = re.sub(r"(?m)^(?=[^!-~\n]*:)", "> ", printable(text))
    text = re.sub(r"#(?=[^ -~\n]*\[)", "# ", text)
    return re.sub(r"(section_(?:start|end)):", r"\1 :", text)


def as_markdown(text: str) -> str:
    """Markdown that shows `text` as it is, within a line."""
    plain = printable(text).replace("\n", " ")
    return html.escape(re.sub(r"[\\`*_\[\]|~#$!:.]", r"\\\g<0>", plain), quote=False)


def for_comment(markdown: str) -> str:
    """Disarms what Markdown's own escapes do not: mentions, quick actions and the gate's marker."""
    lines = []
    for line in printable(markdown).split("\n"):
        # A fix is there to be copied, and nobody is mentioned from a code span.
        if not re.fullmatch(r"- Fix: `[^`]+`", line):
            line = line.replace("@", "@" + ZERO_WIDTH_SPACE)
        if line.lstrip().startswith("/"):
            line = ZERO_WIDTH_SPACE + line
        lines.append(line.replace("<!--", f"<{ZERO_WIDTH_SPACE}!--"))
    return "\n".join(lines)


def fenced(text: str) -> str:
    """A code block that nothing in `text` can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def cut(markdown: str, bytes_max: int) -> str:
    """Cuts between lines, since half a code span would turn its content into live Markdown."""
    if len(markdown.encode()) <= bytes_max:
        return markdown
    fold_end = "\n\n</details>"
    notice = "\n\nThe report is cut short here. The job's log has all of it.\n"
    room = bytes_max - len(fold_end + notice)
    kept = markdown.encode()[:room].rpartition(b"\n")[0].decode()
    is_folded = "\n<details>" in kept and "\n</details>" not in kept
    return kept + (fold_end if is_folded else "") + notice
