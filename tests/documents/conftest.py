import pytest

from bayesteps import check


@pytest.fixture
def judged(tmp_path):
    def findings(*blocks):
        """A block that starts with a space is prose, and any other is a display."""
        parts = [block[1:] if block[0] == " " else f"$$\n{block}\n$$" for block in blocks]
        (tmp_path / "page.md").write_text("\n\n".join(parts), "utf-8")
        return check(tmp_path / "page.md").findings

    return findings


@pytest.fixture
def statuses(judged):
    return lambda *blocks: " ".join(finding.status for finding in judged(*blocks))
