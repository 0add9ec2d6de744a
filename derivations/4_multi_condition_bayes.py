from bayesteps import Chapter, argmax, derive, events, independent, p, prove, variables
from bayesteps.rules import (
    cancel,
    definition,
    drop_constant,
    independence,
    product_rule,
    unfold,
)

chapter = Chapter("Bayes' theorem with several conditions, and state estimation")
x, y, v = variables("x y v")
A, B, C, T = events("A B C T")

chapter.section("One condition")
chapter.text("A joint density is a conditional times a marginal, whichever variable comes first.")
chapter.show(derive(p(x, y)).apply(product_rule).eq(p(y | x) * p(x), by=product_rule))
chapter.text("Bayes' theorem follows at once.")
chapter.show(prove(r"p(x \mid y) = \frac{p(y \mid x) p(x)}{p(y)}"))

chapter.section("Several conditions")
chapter.text(r"Two conditions are one event, $T := B \cap C$, so the definition covers them.")
quotient = derive(p(A | B, C)).let(T, B & C).eq(p(A | T), by=unfold).apply(definition).apply(unfold)
chapter.show(quotient)
chapter.text("Factor the numerator and the denominator, starting from the same event.")
joint = (
    derive(p(A, B, C))
    .eq(p(C, A, B))
    .apply(product_rule, on=[A, B])
    .apply(product_rule, at=p(A, B))
    .tag(1)
)
pair = derive(p(B, C)).apply(product_rule, on=B).tag(2)
chapter.show(joint).show(pair)
chapter.text("In their ratio, that event drops out.")
ratio = (joint / pair).apply(cancel).tag(3)
chapter.show(ratio)

chapter.section("The MAP estimate of a state")
chapter.text(
    """Let $x$ be the state of a system, $v$ its input and $y$ a measurement of it. Equation {0},
    for these variables, makes a rule that rewrites the posterior.""",
    ratio,
)
two_conditions = derive(p(A | B, C)).apply(definition).substitute(ratio).as_rule("equation (3)")
estimate = r"\hat{x} := \arg\max_x p(x \mid v, y)"
chapter.show(
    derive(r"\hat{x}", assume=[estimate, independent(y, v, given=x)])
    .eq(argmax(p(x | v, y), x), by=unfold)
    .apply(two_conditions)
    .apply(drop_constant)
    .apply(independence)
)
chapter.text(
    r"""The last step is often explained by saying that the measurement is unrelated to the input.
    What it needs is $y \perp v \mid x$: the input tells us nothing more about the measurement once
    the state is known. Plain independence is not enough."""
)
chapter.show(
    prove(
        r"\arg\max_x p(x \mid v, y) = \arg\max_x p(y \mid x) p(x \mid v)",
        assume=independent(y, v),
    )
)
