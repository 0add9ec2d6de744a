import pytest

from bayesteps.reading import parse
from bayesteps.terms import proportional_readings


@pytest.mark.parametrize(
    ("claim", "readings"),
    [
        (r"p(w \mid d) \propto p(d \mid w) p(w)", ["w"]),
        (r"p(x, y \mid z) \propto p(x, y, z)", ["x y"]),
        (r"p(\theta \mid k) \propto \theta^k", ["θ"]),
        (r"p(k \mid \theta) \propto \theta^k (1 - \theta)^{n - k}", ["k", "θ"]),
        (r"p(x \mid \theta) \propto p(\theta \mid x) / p(\theta)", ["x", "θ"]),
        (r"p(x, y) \propto p(x \mid y)", ["x y", "x"]),
        (r"p(k, \theta) \propto \theta^{k + \alpha}", ["k θ", "θ"]),
        (r"p(k \mid \theta) \propto_\theta \theta^k", ["θ"]),
        (r"\sum_z p(x, z \mid y) \propto p(x, y)", ["x"]),
        (r"\prod_{i=1}^{n} p(x_i \mid \theta) \propto \theta^n", ["x_{1:n}", "θ"]),
    ],
)
def test_a_proportion_varies_what_is_left_of_the_bar_or_a_likelihoods_parameters(claim, readings):
    found = proportional_readings(parse(claim))
    assert [" ".join(map(str, reading.varying)) for reading in found] == readings
