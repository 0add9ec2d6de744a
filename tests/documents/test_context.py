"""What earlier and later lines do for a step. Beside each right page stands one with a slip."""

import pytest

FLAGGED = ("wrong", "suspect")


@pytest.fixture
def last(judged):
    return lambda *blocks: judged(*blocks)[-1].status


def test_a_density_serves_for_each_observation(last):
    law = r"p(u \mid r) = r e^{-r u}"
    step = r"\prod_{i=1}^n p(u_i \mid r) = \prod_{i=1}^n r e^{%s r u_i}"
    assert last(law, step % "-") == "proved"
    assert last(law, step % "") in FLAGGED


def test_a_definition_serves_at_a_value_of_its_variable(last):
    belief = r"b(S_t) = P(S_t \mid o_{1:t})"
    step = r"\sum_{s_t} b(s_t) P(u \mid s_t, o_{1:t}) = %s"
    assert last(belief, step % r"P(u \mid o_{1:t})") == "proved"
    assert last(belief, step % r"2 P(u \mid o_{1:t})") in FLAGGED


def test_an_equation_is_not_put_into_the_middle_of_a_sum(last):
    assert last(r"\sum_k w_k = 1", r"2 \sum_k w_k + c = 2 + c") == "proved"
    assert last(r"\sum_k w_k = 1", r"c + \sum_k w_k m_k = c + m_k") != "proved"


def test_a_list_is_written_out_only_as_an_argument(last):
    data = r" Let $u = \{u_1, \ldots, u_n\}$ and $u^\top u = \sum_{i=1}^n u_i^2$."
    assert last(data, r"\sum_{i=1}^n 3 u_i^2 + 1 = 3 u^\top u + 1") in ("proved", "tested")


def test_a_function_may_be_differentiated_without_its_arguments(last):
    cost, slope = (
        "J(m, v) = (u - m)^2 / v",
        r"\frac{\partial J}{\partial m} = %s\frac{2 (u - m)}{v}",
    )
    assert last(cost, slope % "-") == "proved"
    assert last(cost, slope % "") in FLAGGED


def test_a_value_does_not_hide_a_slip(judged, last):
    assert last(" Here $u = 2$.", r"3 + u = 5") == "proved"
    (slip,) = judged(" Here $u = 2$.", r"u (u + 1) - u = 2 u")
    assert slip.status == "conditional" and "only for u = 2" in slip.message


def test_a_value_ends_with_its_section(last):
    assert last(" # One", " Here $u = 2$.", " # Two", r"3 + u = 5") != "proved"


def test_a_claim_is_not_shown_by_being_made_again(statuses):
    claim = r"\sum_{i=1}^n u_i = 3 m"
    assert "proved" not in statuses(claim, claim)


def test_a_theorem_may_use_a_symbol_that_its_proof_defines(judged):
    def theorem(shape):
        return judged(
            r"k \mid r \sim \mathrm{Poisson}(r)",
            r"r \sim \mathrm{Gamma}(a, b)",
            r"p(r \mid k) = \mathrm{Gamma}(r; c, b + 1)",
            " Proof.",
            r"p(r \mid k) \propto p(k \mid r) p(r)",
            r"p(k, r) = p(k \mid r) p(r)",
            f"c = {shape}",
        )[2].status

    assert theorem("a + k") == "proved"
    assert theorem("a - k") != "proved"


def test_a_solution_does_not_prove_its_equation(statuses):
    assert statuses(r"\frac{k}{r} - n = 0", r"r = \frac{k}{n}") == "assumed proved"


def test_a_line_may_rearrange_an_equation(last):
    equation = r"\frac{1}{v} \sum_{i=1}^n w_i (u_i - m) = 0"
    line = r"\sum_{i=1}^n w_i u_i = %s m \sum_{i=1}^n w_i"
    assert last(equation, line % "") in ("proved", "tested")
    assert last(equation, line % "-") == "suspect"


def test_a_proportion_goes_on_when_its_head_is_repeated(last):
    first = r"p(r \mid k) \propto p(k \mid r) p(r) \propto r^k e^{-r} e^{-2 r}"
    assert last(first, r"p(r \mid k) \propto r^k e^{-3 r}") in ("proved", "tested")
    assert last(first, r"p(r \mid k) \propto r^k e^{-4 r}") in FLAGGED


def test_a_formula_for_a_random_variable_is_put_into_its_mean(last):
    model = "z = u + v", "y = z + w"
    assert last(*model, "E[u y] = E[u^2 + u v + u w]") == "proved"
    assert last(*model, "E[u y] = E[u^2 - u v + u w]") != "proved"


def test_a_chain_may_name_a_new_function_on_its_way(statuses):
    assert statuses(r"h = g(r) = \log r", r"g(r) + \log 2 = \log(2 r)") == "assumed assumed proved"


def test_a_law_that_is_repeated_with_another_sign_is_suspect(last):
    law = r"p(k \mid r) = \binom{n}{k} r^k (1 %s r)^{n - k}"
    assert last(law % "-", law % "-") == "proved"
    assert last(law % "-", law % "+") in FLAGGED


def test_a_named_density_is_written_out_on_its_support(last):
    step = r"\mathrm{Beta}(r; a, b) = \frac{r^{a - 1} (1 - r)^{b %s 1}}{B(a, b)}"
    assert last(step % "-") == "proved"
    assert last(step % "+") == "wrong"


def test_a_shifted_index_is_noticed(judged):
    law = r"k_i \sim \mathrm{Poisson}(r), \quad i = 1, \dots, n"
    step = r"\prod_{i=1}^n p(k_i \mid r) = \prod_{i=1}^n \frac{r^{k_{%s}} e^{-r}}{k_i!}"
    assert judged(law, step % "i")[-1].status == "proved"
    slip = judged(law, step % "i-1")[-1]
    assert slip.status in FLAGGED and "k_i" in slip.message


def test_bold_capitals_never_commute(last):
    shape = r" Let $u \in \mathbb{R}^d$."
    product = r"\mathbf{A} \mathbf{B} u + u = %s u + u"
    assert last(shape, product % r"\mathbf{B} \mathbf{A}") not in ("proved", "tested")
    assert last(r"u^\top A v = v^\top A u") not in ("proved", "tested")
    assert last(r"u^\top A v = v^\top A^\top u") == "proved"


def test_a_variance_is_not_taken_for_that_of_a_constant(last):
    step = r"\mathrm{Var}(\mathbf{R} \mathbf{V} \mathbf{u}) = 2 \mathbf{R} \mathrm{Var}(\mathbf{V} \mathbf{u}) \mathbf{R}^\top"  # noqa: E501
    assert last(step) not in ("proved", "tested")


def test_a_constant_is_free_of_the_variable_of_the_density(last):
    step = (
        r"-\log N(u \mid m, 1) - \log N(u \mid c, 1) = \frac{(u - m)^2}{2} + \frac{(u %s c)^2}{2}"
    )
    assert last(step % "-" + r" + \text{const}") == "proved"
    assert last(step % "+" + r" + \text{const}") == "suspect"


def test_a_rounded_logarithm_may_be_to_base_ten(last):
    assert last(r"100 \log 2 \approx 30.1") == "tested"
    assert last(r"100 \log 2 \approx 40.1") == "loose"


def test_a_factorization_that_is_a_letter_from_the_model_is_a_claim(last):
    model = r"u \perp v", r"t \perp (v, w) \mid u"
    step = r"p(u, v, w, t) = p(w \mid u, v) p(u) p(v) p(t \mid %s)"
    assert last(*model, step % "u") == "proved"
    assert last(*model, step % "v") == "wrong"


def test_a_step_past_the_limit_is_refused_at_once(judged):
    (finding,) = judged("u = " + "v + " * 1000 + "v")
    assert finding.status == "unchecked" and "3000 characters" in finding.message


def test_a_declared_shape_holds_from_the_first_attempt(last):
    shapes = r" Let $U, V \in \mathbb{R}^{n \times n}$."
    assert last(shapes, "(U + V)^2 = U^2 + U V + V U + V^2") == "proved"
    assert last(shapes, "(U + V)^2 = U^2 + 2 U V + V^2") not in ("proved", "tested")


@pytest.mark.parametrize(
    ("definition", "step"),
    [
        ("m = e^r", r"\frac{\partial}{\partial r} (r m) = m"),
        ("w = 1 / u_i", r"\sum_{i=1}^n w u_i = w \sum_{i=1}^n u_i"),
        ("w = u^2", r"\int_0^1 w u \, du = \frac{w}{2}"),
    ],
)
def test_a_symbol_is_not_held_fixed_against_its_definition(judged, last, definition, step):
    assert last(step) in ("proved", "tested")
    (finding,) = judged(f" Let ${definition}$.", step)
    assert finding.status == "conditional" and "held fixed" in finding.message


def test_a_sign_is_noticed_where_its_term_happens_to_vanish(last):
    context = r" If $\mathrm{Cov}(U, V) = 0$, the last term vanishes."
    step = r"\mathrm{Var}(U + V) = \mathrm{Var}(U) + \mathrm{Var}(V) %s 2 \mathrm{Cov}(U, V)"
    assert last(context, step % "+") == "proved"
    assert last(context, step % "-") == "suspect"


def test_a_constant_is_free_of_every_variable_of_the_density(statuses):
    chain = r"\log q(m, t) = a \log t - t (u - m)^2 + \text{const} = %s + \text{const}"
    assert statuses(chain % r"a \log t - t (m - u)^2") == "assumed proved"
    assert statuses(chain % r"- t (u - m)^2") != "assumed proved"


def test_a_number_that_the_stated_ones_settle_is_a_claim(last):
    stated = r"P(U = 1) = 0.3, \quad P(V = 1 \mid U = 1) = 0.8, \quad P(V = 1 \mid U = 0) = 0.1"
    assert last(stated, "P(V = 1) = 0.31") == "proved"
    assert last(stated, "P(V = 1) = 0.37") == "wrong"


def test_a_prime_on_a_defined_function_is_a_claim(last):
    defined = r"g(r) = n \log r - r s"
    assert last(defined, r"g'(r) = \frac{n}{r} - s") == "proved"
    assert last(defined, r"g'(r) = \frac{n}{r} + s") in FLAGGED


def test_kernels_multiply(last):
    prior, data = r"p(t) \propto t^a e^{-t}", r"p(u \mid t) \propto t e^{-t u}"
    step = r"p(t \mid u) \propto p(u \mid t) p(t) \propto t^{a + %s} e^{-t (u + 1)}"
    assert last(prior, data, step % 1) == "proved"
    assert last(prior, data, step % 2) in FLAGGED


def test_a_new_formula_for_an_estimate_is_no_slip(last):
    estimate = r"\hat{v} = \frac{1}{%s} \sum_{i=1}^n (u_i - m)^2"
    assert last(estimate % "n", " In practice one takes", estimate % "n - 1") not in FLAGGED
    assert last(estimate % "n", " Hence", estimate % "n - 1") == "suspect"


def test_a_solved_equation_is_not_held_against_the_next_example(last):
    solved = r"\frac{s}{r} - n = 0", r"\hat{r} = \frac{s}{n}"
    assert last(*solved, " For waiting times,", r"\hat{r} = \frac{n}{s}") not in FLAGGED


def test_a_worked_example_may_set_a_symbol_to_zero(last):
    page = r"c = \frac{k m + n u}{k + n}", " With $k = 1$, $m = 0$, $n = 9$ and $u = 2$,"
    assert last(*page, "c = 1.8") == "proved"
    assert last(*page, r"c = \frac{0 + 17}{10}") != "proved"


def test_an_approximate_decimal_is_right_to_its_last_digit(last):
    assert last(r"\frac{5}{6} \approx 0.833") == "tested"
    assert last(r"\frac{5}{6} \approx 0.866") == "loose"


def test_a_matrix_that_is_inverted_may_be_symmetric(judged):
    left = r"(\mathbf{u} - \mathbf{m})^\top \mathbf{R}^{-1} (\mathbf{u} - \mathbf{m})"
    squares = (
        r"\mathbf{u}^\top \mathbf{R}^{-1} \mathbf{u} + \mathbf{m}^\top \mathbf{R}^{-1} \mathbf{m}"
    )
    step = rf"{left} = {squares} %s 2 \mathbf{{u}}^\top \mathbf{{R}}^{{-1}} \mathbf{{m}}"
    assert judged(step % "-")[0].status == "tested"
    assert judged(step % "+")[0].status not in ("proved", "tested")


def test_dropping_factors_excuses_no_exponent(last):
    chain = r"p(\theta \mid k) \propto 3 \theta^k \theta^{a - 1} \propto \theta^{k + a %s}"
    assert last(" Dropping constants,", chain % "- 1") == "proved"
    assert last(" Dropping constants,", chain % "- 2") == "wrong"


def test_a_claim_that_was_not_shown_is_named_as_such(judged):
    found = judged(r"|u - m| = u - m", r"2 |u - m| + m = 2 u - m")
    assert "which was not shown" in found[1].message


def test_a_normalizer_is_not_carried_into_the_next_update(last):
    assert last(r"\eta = 1 / 0.55", r"\eta \cdot 0.9 \cdot 0.6 = 0.88") == "unchecked"
    assert last(r"g = 1 / 0.55", r"g \cdot 0.9 \cdot 0.6 = 0.88") == "wrong"


def test_the_entries_of_a_matrix_may_be_rounded(last):
    chain = r"T = \begin{pmatrix} 0.9 & 0.1 \\ 0.5 & 0.5 \end{pmatrix}"
    cube = r"T^3 = \begin{pmatrix} %s & 0.16 \\ 0.78 & 0.22 \end{pmatrix}"
    assert last(chain, cube % "0.84") == "tested"
    assert last(chain, cube % "0.82") == "wrong"


def test_a_log_likelihood_may_drop_its_constant(last):
    likelihood = r"L(r) = \binom{n}{k} r^k (1 - r)^{n - k}"
    step = r"\log L(r) = k \log r + (n %s k) \log(1 - r)"
    assert last(likelihood, step % "-") == "loose"
    assert last(likelihood, step % "+") not in ("loose", "proved", "tested")


def test_a_later_line_starts_from_the_end_of_a_chain(last):
    chain = r"g = w (r + c) = r + c"
    assert last(" Since w is binary,", chain, r"\frac{\partial g}{\partial r} = 1") == "proved"


def test_a_special_case_excuses_only_its_own_sentence(judged):
    slip = r"\log \frac{p(u \mid v)}{p(u)} = \log p(u \mid v) + \log p(u)"
    flat = r"p(v \mid u) \propto p(u \mid v)"
    found = judged(" Under a flat prior,", flat, " In general,", slip)
    assert [finding.status for finding in found] == ["conditional", "wrong"]


def test_a_law_excuses_no_slip_in_algebra(last):
    law = r"u_i \sim N(m, 1), \quad i = 1, \dots, n"
    step = r"\sum_{i=1}^n (u_i - m) = \left( \sum_{i=1}^n u_i \right) - %s m"
    assert last(law, "g = " + step % "n") == "proved"
    assert last(law, "g = " + step % "") == "wrong"


def test_a_short_formula_may_be_given_again_with_a_new_symbol(last):
    assert last(r"t_1 = t + t_0", " With n observations,", r"t_1 = n t + t_0") not in FLAGGED


def test_an_assignment_is_no_equation(statuses):
    found = statuses("w = 1.0", r"w = w \times 0.5 = 0.5", r"w = w \times 0.9 = 0.45")
    assert "wrong" not in found and "tested" not in found


def test_a_display_without_a_relation_gives_no_finding(statuses):
    assert statuses("u + v", "1 + 1 = 2") == "proved"


def test_an_equation_may_be_solved_for_a_square(statuses):
    equation = r"0 = -\frac{n}{2 \hat{\sigma}^2} + \frac{s}{2 \hat{\sigma}^4}"
    assert statuses(equation, r"\hat{\sigma}^2 = \frac{s}{n}") == "assumed proved"
    assert statuses(equation, r"\hat{\sigma}^2 = \frac{2 s}{n}") == "assumed suspect"


def test_a_condition_is_dropped_beside_a_block_of_unknown_length(last):
    sides = [
        rf"\sum_{{h_t}} p(v_t \mid h_t{more}) p(h_t \mid v_{{1:u}})" for more in (", v_{1:u}", "")
    ]
    assert last("g = " + " = ".join(sides)) == "conditional"
    assert last(rf"p(v_t \mid v_{{1:u}}) = {sides[1]}") == "conditional"
