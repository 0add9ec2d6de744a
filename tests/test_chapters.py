import runpy
from pathlib import Path

import pytest

from bayesteps.export.document import Prose

SCRIPTS = sorted((Path(__file__).parent.parent / "derivations").glob("*.py"))


def blocks(script):
    return runpy.run_path(str(script))["chapter"].blocks()


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_chapter_leaves_nothing_undecided(script):
    verdicts = [block.verdict for block in blocks(script) if isinstance(block, Prose)]
    assert verdicts and "undecided" not in verdicts


def test_the_equations_keep_their_numbers():
    sections = enumerate([8, 7, 7, 3, 5], 1)
    numbers = [f"{section}.{at}" for section, count in sections for at in range(1, count + 1)]
    assert numbered(SCRIPTS[0]) == numbers
    assert numbered(SCRIPTS[3]) == ["1", "2", "3"]


def numbered(script):
    return [block.tag for block in blocks(script) if getattr(block, "tag", "")[:1].isdigit()]
