"""The status of each step. Beside each right page stands its twin with a slip."""

import pytest

from bayesteps.documents.judging import verdicts


def test_one_slip_in_a_chain_gives_one_report_with_its_correction(judged, statuses):
    chain = r"(u + v)^2 - v^2 &= u^2 %s 2 u v \\ &= u (u + 2 v)"
    assert statuses(chain % "+") == "proved proved"
    slip, after = judged(chain % "-")
    assert (slip.status, after.status) == ("wrong", "proved")
    assert slip.correction is not None and slip.correction.endswith("u^2 + 2 u v")
    assert "the left side is" in slip.message


def test_a_chain_goes_on_in_the_next_display(statuses):
    start = r"p(w \mid d) = \frac{p(w, d)}{p(d)}"
    assert statuses(start, " So", r"\propto p(d \mid w) p(w)") == "proved proved"
    assert statuses(start, " So", r"\propto p(w \mid d) p(w)") == "proved wrong"


def test_the_first_form_is_a_definition_and_later_ones_are_claims(statuses):
    assert statuses("g(u) = (u + 1)^2", "g(u) = u^2 + 2u + 1") == "assumed proved"
    assert statuses("g(u) = (u + 1)^2", "g(u) = u^2 - 2u + 1") == "assumed wrong"


def test_a_symbol_may_be_defined_just_after_its_use(statuses):
    step, where = (
        r"\sum_{i=1}^n (u_i + c) = n (m %s c)",
        r" where $m = \frac{1}{n} \sum_{i=1}^n u_i$.",
    )
    assert statuses(step % "+", where) == "proved"
    assert statuses(step % "-", where) == "wrong"


def test_a_dropped_condition_is_an_assumption_alone_and_conditional_in_a_chain(judged, statuses):
    assert statuses(r"p(u \mid v, w) = p(u \mid v)") == "assumed"
    chain = r"p(u, v, w) = p(u \mid v, w) p(v, w) = p(u \mid v) p(v, w)"
    found = judged(" The links are independent.", chain, chain)
    assert [finding.status for finding in found] == ["proved", "conditional", "proved", "proved"]
    assert "u ⊥ w | v" in found[1].message and "The links are independent." in found[1].message


def test_a_repair_that_empties_the_result_is_refused(statuses):
    odds = r"\frac{P(G \mid E)}{P(K)} = \frac{P(G)}{P(K)} \frac{P(E \mid G)}{P(E \mid K)}"
    assert statuses(odds) == "wrong"


def test_prose_softens_a_verdict_and_never_proves(statuses):
    assert statuses(" They are disjoint.", r"P(U \cup V) = P(U) + P(V)") == "conditional"


def test_an_assumption_ends_with_its_section(statuses):
    chain = r"p(u, v) = p(u \mid v) p(v) = p(u) p(v)"
    page = " # One", r" <!-- bayesteps: assume u \perp v -->", chain, " # Two", chain
    assert statuses(*page) == "proved proved proved conditional"


def test_a_comment_silences_one_display(statuses):
    assert statuses(" <!-- bayesteps: ignore -->", "1 + 1 = 3", "1 + 1 = 3") == "unchecked wrong"


def test_an_equation_being_solved_is_compared_by_its_solution(statuses):
    start = r"\frac{k}{\theta} - \frac{m}{1 - \theta} = 0"
    assert statuses(start, r"k (1 - \theta) = m \theta") == "assumed proved"
    assert statuses(start, r"k (1 + \theta) = m \theta") == "assumed suspect"


@pytest.mark.parametrize(
    ("decimal", "status"), [("0.667", "tested"), ("0.668", "loose"), ("0.76", "wrong")]
)
def test_a_computed_decimal_stands_for_what_rounds_to_it(statuses, decimal, status):
    assert statuses(rf"\frac{{2}}{{3}} = {decimal}") == status


def test_a_table_states_probabilities(statuses):
    table = " | $U$ | $P(U)$ |\n|---|---|\n| 0 | 0.25 |\n| 1 | 0.75 |"
    assert statuses(table, r"P(U = 1) - P(U = 0) = 0.5") == "proved"
    assert statuses(table, r"P(U = 1) + P(U = 0) = 0.5") == "wrong"


def test_a_claim_about_a_stated_model_is_not_a_definition(statuses):
    model = r"r \sim \mathrm{Gamma}(a, b)", r"k \mid r \sim \mathrm{Poisson}(r)"
    posterior = r"r \mid k \sim \mathrm{Gamma}(a + k, b + %d)"
    assert statuses(*model, posterior % 1) == "assumed assumed proved"
    assert statuses(*model, posterior % 2) == "assumed assumed wrong"


def test_another_convention_is_no_slip(judged):
    (finding,) = judged(r"\mathcal{N}(u; 0, s) = \frac{1}{s \sqrt{2 \pi}} e^{-u^2 / (2 s^2)}")
    assert finding.status == "tested" and "standard deviation" in finding.message


def test_a_kernel_is_loose(statuses):
    assert statuses(r"p(w \mid d) = p(d \mid w) p(w)") == "loose"


def test_an_unused_index_is_suspect(statuses):
    assert statuses(r"p(s) = \prod_{j=1}^m p(u_m)") == "suspect"


def test_an_unexplained_symbol_is_no_slip(statuses):
    assert statuses(r"2 \sum_{i=1}^n u_i = 2 n m = 2 m n") == "unchecked proved"


def test_an_internal_error_costs_one_step(statuses, monkeypatch):
    attempts = verdicts.attempts
    monkeypatch.setattr(
        verdicts, "attempts", lambda s, c: 1 / 0 if "7" in s.text else attempts(s, c)
    )
    assert statuses("3 + 4 = 7", "1 + 1 = 2") == "unchecked proved"


def test_numbers_from_nowhere_are_no_slip(statuses):
    assert statuses(r"P(U \mid V) = \frac{P(U, V)}{P(V)} = \frac{0.2}{0.5}") == "proved unchecked"


def test_what_follows_a_premise_is_no_slip(statuses):
    assert "wrong" not in statuses(r"U \subseteq V \implies P(V \setminus U) = P(V) - P(U)")


def test_a_second_example_may_reuse_a_letter(statuses):
    assert statuses("g(u) = u^2", "g(u) = u^3") == "assumed unchecked"
    assert statuses(r"p(u) = r^u (1 - r)^{1 - u}", r"p(u) = r (1 - r)^{u - 1}") == "assumed assumed"


def test_an_indexed_definition_serves_at_other_indices(statuses):
    message = r"m(s_t) = p(s_t, o_t)"
    assert statuses(message, r"\sum_{s_{t-1}} m(s_{t-1}) = p(o_{t-1})") == "assumed proved"


def test_an_unnamed_constant_may_be_anything_free_of_the_variable(statuses):
    assert statuses(r"(u - c)^2 = u^2 - 2 u c + \text{const}") == "proved"
    assert statuses(r"(u - c)^2 = u^2 + 2 u c + \text{const}") == "suspect"


def test_a_table_of_cells_is_a_joint_distribution(statuses):
    table = " | | $V$ | $\\bar{V}$ |\n|-|-|-|\n| $U$ | 0.1 | 0.2 |\n| $\\bar{U}$ | 0.3 | 0.4 |"
    assert statuses(table, "P(U) = 0.3") == "proved"
    assert statuses(table, "P(U) = 0.4") == "wrong"


def test_a_mistake_that_the_text_points_out_is_not_reported(statuses):
    assert statuses(" This is wrong:", "1 + 1 = 3", " Next.", "1 + 1 = 3") == "unchecked wrong"


def test_values_may_have_been_given_in_words(statuses):
    assert statuses(r"g = \frac{1}{u + 4} = \frac{1}{5}") == "assumed unchecked"


def test_a_proportion_keeps_the_variable_of_its_head(statuses):
    belief = r"b(S) = \frac{P(S, o \mid u)}{P(o \mid u)}"
    assert "wrong" not in statuses(belief, r"b(S) \propto P(S, o \mid u)")


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (" The labels are $\\pm 1$, so", r"(u - v)^2 = u^2 - 2 u v + v^2 = 1 - 2 u v + v^2"),
        (" By symmetry,", r"P(U > c) + P(U < -c) = 2 P(U > c)"),
        (" Is it true that", r"\mathrm{Var}(2 U) = 2 \mathrm{Var}(U)"),
        (" 二値なので", r"(u + 1)^2 = u^2 + 2 u + 1 = 3 u + 1"),
    ],
)
def test_the_sentence_of_a_display_may_excuse_it(judged, words, step):
    excused = judged(words, step)[-1]
    assert excused.status == "suspect" and "The text says" in excused.message
    assert judged(f"{words} and so on. Next,", step)[-1].status == "wrong"


def test_a_special_case_excuses_no_sign(statuses):
    assert statuses(" As u is binary,", r"(u + v)^2 - v^2 = u^2 - 2 u v") == "wrong"


def test_a_part_that_is_struck_out_may_be_meant(statuses):
    assert statuses(r"p(w \mid d) \propto p(d \mid w) p(w) \propto p(d \mid w)") == "proved suspect"


def test_a_proportion_of_logarithms_may_drop_terms(statuses):
    assert statuses(r"k \log r - r - \log k! \propto k \log r - r") == "tested"
    assert statuses(r"k \log r - r - \log k! \propto k \log r + r") == "unchecked"


def test_a_fixed_parameter_may_be_left_out(statuses):
    rule = r"p(w \mid d) = \frac{p(%s) p(w \mid h)}{p(d)}"
    assert statuses(rule % r"d \mid w") == "conditional"
    assert statuses(rule % r"w \mid d") != "conditional"


def test_a_law_with_rival_definitions_gives_no_slip(statuses):
    assert statuses(r"K \sim \mathrm{Geometric}(r)", r"E[K] = \frac{1}{r}") == "assumed unchecked"


@pytest.mark.parametrize(
    ("step", "right", "slip"),
    [
        (r"\frac{200}{7} = %s", "29", "27"),
        (r"3^{12} = %s \times 10^5", "5.31", "5.71"),
        (r"\frac{2}{3} \times 100 = %s\%%", "66.7", "76.7"),
        (r"\frac{9}{4} = %s\frac{1}{4}", "2", "3"),
        (r"\frac{0.0021}{0.0058} = %s", "0.3655", "0.4655"),
    ],
)
def test_numbers_are_read_as_people_write_them(statuses, step, right, slip):
    assert statuses(step % right) in ("proved", "tested", "loose")
    assert statuses(step % slip) == "wrong"


def test_a_square_may_be_inside_its_expectation(statuses):
    assert statuses(r"\mathrm{Var}(U) = E[U - E[U]]^2") == "tested"


def test_an_inequality_that_points_the_wrong_way_is_a_slip(statuses):
    chain = r"E[U^2] = \mathrm{Var}(U) + E[U]^2 \%s E[U]^2"
    assert statuses(chain % "ge") == "proved proved"
    assert statuses(chain % "le") == "proved wrong"


def test_a_wrong_digit_is_shown_in_its_place(judged):
    (slip,) = judged(r"r^k r^{a - 4} r = r^{k + a - 4}")
    assert slip.status == "wrong" and slip.message.startswith("4 should be 3 in k + a - 4")
    (slip,) = judged(r"r^k r^a = r^{k + a - 1}")
    assert slip.message.startswith("k + a - 1 should be k + a:")


@pytest.mark.parametrize(("power", "status"), [("T", "wrong"), ("{-1}", "suspect")])
def test_plain_capitals_that_may_be_matrices_are_not_taken_to_commute(statuses, power, status):
    assert statuses(f"(U V)^{power} = U^{power} V^{power}") == status
    assert statuses(f"(U V)^{power} = V^{power} U^{power}") == "proved"


def test_rounded_shares_need_not_add_up_to_one(statuses):
    assert statuses("0.17 + 0.17 + 0.67 = 1") == "loose"
    assert statuses("0.17 + 0.27 + 0.67 = 1") == "wrong"


def test_the_logarithm_of_a_kernel_is_loose(statuses):
    law, step = r"u \sim N(0, s^2)", r"\log p(u) = %s\frac{u^2}{2 s^2}"
    assert statuses(law, step % "-") == "assumed loose"
    assert statuses(law, step % "") == "assumed wrong"


def test_an_equation_after_where_is_a_condition(statuses):
    assert statuses(" The lines cross where", "2 u + 1 = u + 3") == "assumed"


def test_a_special_case_excuses_no_swapped_symbol(statuses):
    assert statuses(" As u is binary,", r"g = (u + v)^2 = u^2 + 2 u v + u^2") == "assumed wrong"


def test_a_variable_and_its_value_have_one_index(statuses):
    joint = r"g = P(U_1 = u_1, \ldots, U_%s = u_m)"
    assert statuses(joint % "m") == "assumed"
    assert statuses(joint % "M") == "suspect"


def test_a_remark_excuses_only_its_own_row(statuses):
    chain = r"(u + 1)^2 &= u^2 + 2 u + 1 %s \\ &= 3 u + 1 %s"
    remark = r"&& \text{as u is binary}"
    assert statuses(chain % ("", remark)) == "proved suspect"
    assert statuses(chain % (remark, "")) == "proved wrong"
