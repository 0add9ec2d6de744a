import pytest

from bayesteps.documents.evidence.interpretation import weigh
from bayesteps.documents.evidence.mending import mend

COINS = [r"t \sim Beta(a, b)", r"k \mid t \sim Binomial(n, t)"]
COUNTS = [r"r \sim Gamma(a, b)", r"y_i \mid r \sim Poisson(r), \quad i = 1, \dots, n"]
ARRAYS = [r"x \in \mathbb{R}^2", *[rf"{name} \in \mathbb{{R}}^{{2 \times 2}}" for name in "AB"]]

# The assumptions, a step with a gap, the slip in it, what is right, and the kind of edit.
SLIPS = [
    ([], r"(u - v)^2 = u^2 ? 2 u v + v^2", "+", "-", "sign"),
    ([], r"\log \frac{u}{v} = \log u ? \log v", "+", "-", "sign"),
    ([], r"N(x; m, v) \propto \exp(? \frac{(x - m)^2}{2 v})", "", "-", "sign"),
    ([], r"e^{-b t} e^{-n t} = e^{-?}", "(b + n t)", "(b + n) t", "bracket"),
    ([], r"p(u, v, w) = p(u \mid v, w) p(?) p(w)", "v", r"v \mid w", "condition"),
    ([], r"p(u \mid v) = \frac{p(?) p(u)}{p(v)}", r"u \mid v", r"v \mid u", "condition"),
    ([], r"p(u \mid w) = \sum_v p(u \mid v, w) p(?)", "v", r"v \mid w", "condition"),
    ([], r"\sum_{i=1}^n (u_i + c) = \sum_{i=1}^n u_{?} + n c", "i-1", "i", "symbol"),
    ([], r"p(u_{1:n}) = p(u_1) \prod_{i=?}^n p(u_i \mid u_{1:i-1})", "1", "2", "symbol"),
    ([], r"p(s_t) = \sum_{s_{t-1}} p(s_t \mid s_{t-1}) p(s_{?})", "t", "t-1", "symbol"),
    ([], r"\frac{d}{dt} t^3 = 3 t^{?}", "3", "2", "symbol"),
    ([], r"t^a t^{b - 1} (1 - t) = t^{?} (1 - t)", "a + b", "a + b - 1", "factor"),
    ([], r"p(u, v, w) = p(u \mid v, w) p(w) ?", "", r"p(v \mid w)", "factor"),
    ([], r"p(u) = \sum_v p(u \mid v) ?", "", "p(v)", "factor"),
    ([], r"p(u, v) = p(u \mid v) p(v) ?", "p(v)", "", "factor"),
    ([], r"\mathbb{E}[c X + Y] = ? \mathbb{E}[X] + \mathbb{E}[Y]", "", "c", "factor"),
    ([], r"\mathrm{Var}(c X) = c^{?} \mathrm{Var}(X)", "3", "2", "symbol"),
    (
        [],
        r"\sum_{i=1}^n g(u_i) (u_i - m) = \sum_{i=1}^n g(u_i) u_i - ? \sum_{i=1}^n g(u_i)",
        "",
        "m",
        "factor",
    ),
    ([], r"\int_0^1 t^a (1 - t)^{b - 1} \, dt = B(?, b)", "a", "a + 1", "factor"),
    ([r"x \sim Poisson(r)"], r"p(x) = \frac{r^x ?}{x!}", "", r"\exp(-r)", "factor"),
    (COINS, r"t \mid k \sim Beta(a + k, b + n ?)", "", "- k", "factor"),
    (COINS, r"p(t \mid k) \propto t^{a + k - 1} (1 - t)^{b + n ? k - 1}", "+", "-", "sign"),
    (
        COUNTS,
        r"p(r ?) = \mathrm{Gamma}(r; a + \sum_{i=1}^n y_i, b + n)",
        "",
        r"\mid y_{1:n}",
        "condition",
    ),
]


def mended(step, given=(), kinds=None):
    failed = weigh(step, [*given])
    assert failed.kind == "failed"
    return mend(failed, kinds)


@pytest.mark.parametrize(("given", "step", "slip", "right", "kind"), SLIPS)
def test_the_edit_that_is_named_undoes_the_slip(given, step, slip, right, kind):
    found = mended(step.replace("?", slip), given)
    meant = weigh(step.replace("?", right), given)
    assert found is not None and meant.holds
    assert (found.kind, str(found.claim)) == (kind, str(meant.claim))


@pytest.mark.parametrize(
    "step",
    [
        r"(u + v)^3 = u^3 + v^3",
        r"u - m = 0",
        r"c^2 \mathrm{Var}(X) = c^2",
        r"\mathrm{Var}(X) c^2 = c^2",
        r"c \sum_{k=1}^K w_k = c",
        r"\mathbb{E}[X - c] = \mathbb{E}[X] - 0",
        r"\mathbb{E}[X^2] + \mathbb{E}[X Y] = 1 + 0",
        r"p(u \mid v) p(v) = p(u) p(w \mid u) p(w)",
    ],
)
def test_no_edit_empties_a_step_or_mends_two_slips(step):
    assert mended(step) is None


def test_only_the_kinds_asked_for_are_tried():
    assert mended(r"(u + v)^2 = u^2 + u v + v^2", kinds=("sign", "bracket")) is None
    assert mended(r"(u + v)^2 = u^2 + u v + v^2").kind == "factor"


def test_a_step_may_be_mended_into_a_repetition_only_if_it_restates_a_line():
    failed = weigh(r"t^k (1 - t) = 2 t^k (1 - t)", [])
    assert mend(failed) is None
    assert str(mend(failed, repeating=True).new) == "t^k (1 - t)"
    assert mended(r"t^k (1 - t) = t^k (1 + t)").kind == "sign"
    assert mend(weigh("u = v", []), repeating=True) is None


def test_terms_that_cancel_across_brackets_do_not_bar_a_mend():
    found = mended(r"\frac{u}{v + w} = \frac{2 u}{v + y + (w - y)}")
    assert (str(found.old), str(found.new)) == ("2 u", "u")


def test_an_inequality_is_turned_and_no_side_is_negated():
    assert mended(r"u^2 + v^2 \le 2 u v", []).claim.head == "≥"
    assert mended(r"-(u - v)^2 \ge 0", []).claim.head == "≥"


def test_no_edit_only_disguises_a_repetition():
    assert mended("E[J^2] - E[J]^2 = E[J] - E[J]^2", []) is None


def test_a_function_named_pi_keeps_its_brackets():
    assert "π(v)" in str(
        mended(r"(\pi(u) - \pi(v))^2 = \pi(u)^2 + 2 \pi(u) \pi(v) + \pi(v)^2", []).claim
    )


def test_the_sets_of_trials_are_not_trivial():
    assert weigh(r"P(X \in A, Y \in B) = P(Y \in B)", []).kind == "failed"
    assert weigh(r"P(X \in A, Y \in B) \le P(Y \in B)", []).holds


def test_the_size_of_a_bare_identity_is_never_shown(judged):
    (finding,) = judged(r"(\mathbf{I} - \mathbf{Q})^2 = \mathbf{I} + 2 \mathbf{Q} + \mathbf{Q}^2")
    assert finding.status == "wrong" and "?" not in finding.message
