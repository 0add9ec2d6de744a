"""Where one example of a page ends and the next begins."""

import pytest

from bayesteps.documents.sources.markup import from_markdown, from_tex

ITEMS = r"\begin{enumerate} \item $$a$$ \item $$b$$ \end{enumerate}"


def levels(page):
    return [mark.level for mark in sorted(page.marks, key=lambda mark: mark.at)]


@pytest.mark.parametrize(
    "opening", ["Problem 2", "Example 3. Let", "Exercise", "**Example** Let", "例題 1", "問1"]
)
def test_an_example_is_one_level_below_its_section(opening):
    assert levels(from_markdown(f"## Title\n\n{opening}\n\nText.\n\n{opening}\n")) == [2, 3, 3]


@pytest.mark.parametrize(
    "opening", ["Example 3 shows it", "Example 3 (continued)", "Problems arise", "問題は"]
)
def test_a_mention_of_an_example_starts_none(opening):
    assert levels(from_markdown(f"## Title\n\n{opening}\n")) == [2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ITEMS, [3, 3]),
        (rf"\begin{{exercise}} {ITEMS} \end{{exercise}}", [3]),
        (rf"\begin{{theorem}} \end{{theorem}} {ITEMS}", [3, 3, 3]),
        (f"\n\n\\textbf{{Problem 1.}} {ITEMS}", [3]),
        (rf"\subsection{{Exercise 4}} {ITEMS}", [3]),
        (rf"\begin{{enumerate}} \item {ITEMS} \end{{enumerate}}", [3]),
        (r"\begin{itemize} \item $a = 1$ \item $b = 2$ \end{itemize} $$a$$", []),
    ],
)
def test_items_are_examples_unless_they_are_the_parts_of_one(text, expected):
    assert levels(from_tex(rf"\section{{Title}} {text}")) == [2, *expected]


def test_numbered_items_with_displays_are_examples_outside_an_exercise():
    items = "1. Let\n$$a$$\n2. Let\n$$b$$\n"
    assert levels(from_markdown(f"## Title\n\n{items}")) == [2, 3, 3]
    assert levels(from_markdown(f"## Exercise 1\n\n{items}")) == [2]
    assert levels(from_markdown("## Title\n\n1. $a$\n2. $b$\n\nSo\n\n$$c$$")) == [2]


def test_an_example_keeps_what_stood_before_the_first(statuses):
    step = "p(a, b) = p(a) p(b)"
    assert statuses(r"a \perp b", " Example 1.", " Example 2.", step) == "assumed proved"
    assert "proved" not in statuses(" Example 1.", r"a \perp b", " Example 2.", step)


def test_a_range_in_the_next_words_belongs_to_the_display(statuses):
    step = r"\int_0^\infty e^{(s - 2) u} du = \frac{1}{2 - s}"
    assert statuses(step, " for all $s < 2$.") == "proved"
    assert statuses(step, " for all $s > 2$.") == "unchecked"
    assert statuses(step + r" \\", " for all $s < 2$.") == "proved"
