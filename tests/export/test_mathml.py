"""Each known fault of latex2mathml, repaired."""

from xml.etree import ElementTree

import pytest

from bayesteps.export.formats.mathml_repair import element, serialized


def converted(source):
    """The formula after a trip through an XML parser, with plain tags."""
    root = ElementTree.fromstring(serialized(element(source)))
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def leaves(source):
    return [(node.tag, node.text) for node in converted(source).iter() if not len(node)]


@pytest.mark.parametrize(
    ("source", "sign"),
    [
        (r"a \not\perp b", "\u27c2\u0338"),
        (r"a \not= b", "≠"),
        (r"a \neq b", "≠"),
        (r"a \perp\!\!\!\perp b", "\u2aeb"),
        (r"a \not\perp\!\!\!\perp b", "\u2aeb\u0338"),
        (r"a \perp b", "\u27c2"),
        (r"a \sim b", "∼"),
        (r"a := b", "≔"),
        (r"a \implies b", "⟹"),
    ],
)
def test_a_relation_is_one_visible_operator(source, sign):
    assert leaves(source) == [("mi", "a"), ("mo", sign), ("mi", "b")]


def test_aligned_rows_are_well_formed_cells():
    table = converted(r"\begin{aligned} a &= b \\ &= c \end{aligned}")
    cells = [["".join(cell.itertext()) for cell in row] for row in table.iter("mtr")]
    assert cells == [["a", "=b"], ["", "=c"]]


@pytest.mark.parametrize(
    ("source", "words"),
    [("a<b&c", "a<b&c"), (r"a\textless{}b\&\_\%\{\textbackslash{}", "a<b&_%{\\"), ("7", "7")],
)
def test_text_stays_text(source, words):
    assert leaves(rf"\text{{{source}}}") == [("mtext", words)]


@pytest.mark.parametrize(
    "source", [r"\arg\max_x", r"\operatorname*{argmax}_{x}", r"\underset{x}{\mathrm{arg\,max}}"]
)
def test_argmax_is_upright_with_its_variable_below(source):
    name, below = next(converted(source + " f").iter("munder"))
    assert "".join(name.itertext()) == "argmax"
    assert {letter.get("mathvariant") for letter in name.iter("mi")} == {"normal"}
    assert "".join(below.itertext()) == "x"


def test_bold_letters_are_bold_characters():
    assert leaves(r"\boldsymbol{\theta} \boldsymbol{\Sigma} \mathbf{x}") == [
        ("mi", letter) for letter in "𝜽𝚺𝐱"
    ]


@pytest.mark.parametrize("source", [r"\mathrm{d}", r"\Gamma", r"\mathrm{B}"])
def test_upright_letters_are_marked(source):
    assert [letter.get("mathvariant") for letter in converted(source).iter("mi")] == ["normal"]


def test_a_bar_is_drawn_clear_of_its_letter_and_a_brace_stretches():
    assert "border-top" in serialized(element(r"\bar{X}"))
    assert 'stretchy="false"' not in serialized(element(r"\overbrace{a b}^{c}"))


def test_an_overline_covers_its_whole_operand():
    operand, mark = next(converted(r"\overline{A \cup B}").iter("mover"))
    assert (mark.text, mark.get("stretchy")) == ("\u203e", "true")
    assert "border-top" in operand.get("style")


def test_a_logarithm_is_spaced_from_its_neighbours_but_not_from_its_bracket():
    assert [tag for tag, _ in leaves(r"n \log p")] == ["mi", "mspace", "mi", "mspace", "mi"]
    assert "mspace" not in [tag for tag, _ in leaves(r"\log(p)")]


@pytest.mark.parametrize(
    ("source", "style"),
    [(r"\boxed{x}", "border"), (r"\cancel{x}", "gradient"), (r"\textcolor{#ff0000}{x}", "color")],
)
def test_decorations_are_drawn_by_css(source, style):
    root = converted(source)
    assert root.find(".//menclose") is None
    assert any(style in node.get("style", "") for node in root.iter())


def test_limits_stand_below_a_product_inside_brackets():
    assert converted(r"\left(\prod_{i=1}^{n} x_i\right)").find(".//munderover") is not None


def test_a_minus_after_a_relation_is_a_sign():
    forms = [sign.get("form") for sign in converted("a = -b - c").iter("mo") if sign.text == "−"]
    assert forms == ["prefix", None]
