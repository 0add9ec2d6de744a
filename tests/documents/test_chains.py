import pytest

from bayesteps.documents.sources.chains import chains


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"P(X = 1) \le \sum_{i=1}^n a_i = b.", [["P(X = 1)", r"\sum_{i=1}^n a_i", "b"]]),
        (r"a &= b \\ &\quad + c \\ &= d && \text{(by the above)}", [["a", "b + c", "d"]]),
        (r"a &= b && \text{free of} \\ & && {u} \\ &= c", [["a", "b", "c"]]),
        (r"a &=& b, \\ c &=& d", [["a", "b"], ["c", "d"]]),
        (r"a &= b & c &= d", [["a", "b"], ["c", "d"]]),
        (r"a = b \Rightarrow c \overset{(1)}{=} d", [["a", "b"], ["c", "d"]]),
        (r"x, y \perp z \mid w = 1", [["x, y", r"z \mid w = 1"]]),
        (r"\boxed{a = b} \tag{1}", [["a", "b"]]),
        (r"a &= b && \parbox[t]{9em}{since $u = v$} \\ &= c", [["a", "b", "c"]]),
        (r"a \sim F \\ b \mid c, d \sim G", [["a", "F"], [r"b \mid c, d", "G"]]),
        (r"a = b \hspace{2em} c \hspace{1pt} d = e", [["a", "b"], ["c d", "e"]]),
        (r"f(z) \text{, where } z \sim F", [[r"f(z)"], ["z", "F"]]),
        (r"a_k = b, \quad k = 1 \ldots K", [["a_k", "b"]]),
        (r"\propto c", [["", "c"]]),
    ],
)
def test_a_display_is_cut_at_its_outer_relations(formula, expected):
    assert [[side.text for side in chain.sides] for chain in chains(formula)] == expected


def test_a_range_belongs_to_its_statement():
    (chain,) = chains(r"x_i \sim N(0, 1), \quad i = 1, \dots, n")
    assert chain.ranges == [r"i = 1, \dots, n"]
