"""The English templates in the source, and what each language's file lacks or no longer needs.

python tests/templates.py    prints the missing entries, ready to be pasted and translated
"""

import ast
import json
from pathlib import Path

from bayesteps.export.languages import LANGUAGES, catalogue

SOURCE = Path(__file__).parent.parent / "src" / "bayesteps"
# A template is the first argument of one of these calls, or is first given one of these names.
CALLS, NAMES = ("Message", "note"), ("template", "reason")


def _literals(node):
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    return [node.value] if isinstance(getattr(node, "value", None), str) else []


def templates():
    """All but the kernel's refusals, which stay English."""
    found = set()
    for path in SOURCE.rglob("*.py"):
        if path.relative_to(SOURCE).parts[0] == "kernel":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args:
                if getattr(node.func, "id", getattr(node.func, "attr", "")) in CALLS:
                    found.update(_literals(node.args[0]))
            elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") in NAMES:
                found.update(_literals(node.value))
    return found - {"", "{0}"}


if __name__ == "__main__":
    wanted = templates()
    for language in list(LANGUAGES)[1:]:
        known = catalogue(language).keys()
        for fault, entries in ("lacks", wanted - known), ("no longer needs", known - wanted):
            if entries:
                listed = json.dumps(
                    dict.fromkeys(sorted(entries), ""), ensure_ascii=False, indent=1
                )
                print(f"{language}.json {fault}", listed)
