"""The page's Japanese for the server's refusals, which it knows by their English."""

import ast
import re

from media import ROOT


def messages():
    """Every string in the server's source, with {} for what varies."""
    for path in (path for folder in ("server", "agent", "models") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.JoinedStr):
                yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def test_each_translated_refusal_is_still_in_the_servers_source():
    source = (ROOT / "clients/web/words/refusals.js").read_text("utf-8")
    pairs = re.findall(r'\[\s*"(.+)",\s*"(.+)",?\s*\]', source)
    assert len(pairs) == len(re.findall(r"^  \[", source, re.M)) > 0
    said = "\n".join(messages())

    def is_said(english):
        """A part that varies may be fixed in one of the messages, and one at the start may lie outside it."""
        return re.search("^(?:{})?" + ".*".join(map(re.escape, english.removeprefix("{}").split("{}"))), said, re.M)

    assert [english for english, _ in pairs if not is_said(english)] == []
    assert all(int(n) <= english.count("{}") for english, japanese in pairs for n in re.findall(r"\$(\d)", japanese))
