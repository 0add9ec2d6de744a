import pytest

from bayesteps import ModelError, prove

GIBBS = "p(a, x, u, c) = p(a) p(x|a) p(u|a) p(c|x,u)"
TWINS = [
    (r"p(v) = \sum_z p(v, z) \sum_v p(v)", r"p(v) = \sum_z p(v|z) \sum_v p(v)", []),
    (r"\sum_y p(x|y) p(y) = p(x)", r"\sum_y p(x|y) p(x) = p(x)", []),
    (r"\sum_y p(y) \sum_z p(z|y) p(x|y,z) = p(x)", r"\sum_y p(y) \sum_z p(z) p(x|y,z) = p(x)", []),
    (r"\sum_y p(y) (1 - p(x|y)) = 1 - p(x)", r"\sum_y (1 - p(x|y)) = 1 - p(x)", []),
    (r"\sum_y p(x|y) p(y) / p(y) = \sum_y p(x|y)", r"\sum_y p(x,y) / p(y) = p(x)", []),
    (r"p(x|a,u,c) \propto p(x|a) p(c|x,u)", r"p(x|a,u,c) \propto p(x|a) p(c|x)", [GIBBS]),
    (r"p(c|a) = \sum_x \sum_u p(c|x,u) p(x|a) p(u|a)", r"p(c|a) = \sum_x p(c|x) p(x|a)", [GIBBS]),
    (r"\argmin_y -\log p(y|x) = \argmax_y p(x,y)", r"\argmin_y \log p(y|x) = \argmax_y p(x,y)", []),
    (
        r"\argmax_y p(y|x) = \argmax_y [\log p(x|y) + \log p(y)]",
        r"\argmax_y p(y|x) = \argmax_y [\log p(x|y) + p(y)]",
        [],
    ),
    (r"c \, p(x|y) \propto p(x,y)", r"d \, p(x|y) \propto p(x,y)", ["c := p(y)", "d := p(x)"]),
    (r"P(X = x) \le 1", r"p(x) \le 1", []),
    ("p(x|y) = p(x,y)/p(y) = p(y|x) p(x)/p(y)", "p(x|y) = p(x,y)/p(y) = p(y|x)", []),
    (r"p(x|y) \propto p(x,y) = p(y|x) p(x)", r"p(x|y) \propto p(x,y) \propto p(y|x)", []),
    (r"\max_x p(x,y) = p(y) \max_x p(x|y)", r"\max_x p(x,y) = p(x) \max_x p(y|x)", []),
    (r"\max_x \log p(x) = \log \max_x p(x)", r"\max_x -p(x) = -\max_x p(x)", []),
    (
        r"\max_{x,y} p(x) p(y|x) = \max_x p(x) \max_y p(y|x)",
        r"\max_{x,y} p(x) p(y|x) = \max_x p(x)",
        [],
    ),
    (
        r"e^{-(y - m)^2} \propto_y e^{-y^2 + 2 m y}",
        r"e^{-(y - m)^2} \propto_y e^{-y^2 + m y}",
        [],
    ),
    (r"P(\Omega) = 1", r"P(\Omega) = 0", []),
]


@pytest.mark.parametrize(("true", "false", "assume"), TWINS)
def test_an_identity_is_proved_and_its_twin_refuted(true, false, assume):
    assert prove(true, assume).verdict == "proved"
    assert prove(false, assume).verdict == "refuted"


def test_a_reciprocal_under_a_sum_needs_positivity():
    claim = r"\frac{1}{p(y)} = \sum_t \frac{p(t|y)}{p(y|t)}"
    assert prove(claim, ["p(y, t) > 0"]).verdict == "proved"
    assert prove(claim).verdict == "undecided"  # it fails only where a term is 0/0


def test_only_a_factor_that_is_not_negative_leaves_a_maximum():
    claim = r"\max_x c f(x) = c \max_x f(x)"
    assert prove(claim, ["c > 0"]).verdict == "proved"
    assert prove(claim).verdict != "proved"


def reasons(claim, *assume):
    return [line["reason"] for line in prove(claim, assume).to_dict()["lines"][1:]]


def test_a_named_rule_is_cited_in_one_line_but_never_for_itself():
    theorem = "p(y|x) p(x) / p(y)"
    assert reasons(f"2 p(x|y) = 2 {theorem}") == ["Bayes' theorem"]
    assert reasons(f"p(x|y) = {theorem}") == ["definition of a conditional", "product rule"]


def test_a_long_chain_takes_one_line():
    names = [f"x_{{{at}}}" for at in range(1, 31)]
    factors = [f"p({x} | {', '.join(names[:at])})" for at, x in enumerate(names) if at]
    assert reasons(f"p({', '.join(names)}) = p(x_1) {' '.join(factors)}") == ["chain rule"]


@pytest.mark.parametrize(
    ("claim", "assume", "needed"),
    [
        (r"\argmax_x p(x|v,y) = \argmax_x p(y|x) p(x|v)", [r"y \perp v"], ["y ⊥ v | x"]),
        (r"p(x|z) = \sum_y p(x|y,z) p(y)", [], ["y ⊥ z"]),
        ("p(x,y,z) = p(x) p(y|x) p(z|y)", [], ["z ⊥ x | y"]),
        ("p(x|y) = 2 p(x)", [], []),
    ],
)
def test_a_refuted_claim_says_what_it_needs(claim, assume, needed):
    assert [str(statement) for statement in prove(claim, assume).needs] == needed


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("a = 7", ["a > 1", "a < 0"]),
        ("1 = 2", ["a = 1", "a = 2"]),
        ("1/0 = 5", []),
        (r"\log(-1) = 7", []),
        ("P(A|B) = 2", ["P(B) = 0"]),
        ("P(A) = 0.5", ["P(A) = 0.2", r"P(A \cap B) = 0.3"]),
    ],
)
def test_nothing_is_proved_from_a_contradiction(claim, assume):
    with pytest.raises(ModelError):
        prove(claim, assume)


def test_a_counterexample_shows_a_variable_that_is_only_counted():
    found = prove(r"p(a) = \sum_c p(a|b) p(b)", [r"b \perp u \mid y"]).counterexample
    assert "c" in map(str, found.tables[0].variables)


def test_a_sum_whose_every_term_is_undefined_refutes_nothing():
    claim = r"p(b) = \sum_w \frac{p(y|b,w) p(b|w)}{p(y|w)} p(w)"
    assert prove(claim, [r"y \perp w, b"]).verdict != "refuted"
    assert prove(claim).verdict == "refuted"


def test_a_predicted_member_is_not_taken_to_lie_among_the_observed_ones():
    assert prove("p(v_t | v_{1:u}) = p(v_{t-1} | v_{1:u})").verdict != "proved"


@pytest.mark.parametrize("body", ["p(x)", r"\log q(z)", "F(x)"])
def test_a_dependence_that_is_left_unwritten_is_not_taken_for_none(body):
    assert prove(rf"\frac{{\partial}}{{\partial \theta}} {body} = 0").verdict == "undecided"
