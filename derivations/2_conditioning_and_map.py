from bayesteps import Chapter, argmax, derive, p, prove, solve, variables
from bayesteps.rules import bayes, definition, drop_constant, product_rule

chapter = Chapter("Conditioning, Bayes' theorem and MAP estimates")

chapter.section("Conditional probability")
chapter.text("To condition on an event is to keep its outcomes alone, and rescale them.")
chapter.show(derive(r"P(X \mid Y)").apply(definition))
cells = {"X, Y": "0.1", r"X, \bar{Y}": "0.4", r"\bar{X}, Y": "0.3", r"\bar{X}, \bar{Y}": "0.2"}
table = [f"P({cell}) = {number}" for cell, number in cells.items()]


def probability(event):
    return solve(f"P({event})", assume=table).derivation.result


chapter.text("Two events make a table of four cells. Its margins are the sums of those cells.")
chapter.table(
    ["", "$Y$", r"$\bar{Y}$", "Total"],
    [
        *[
            [f"${row}$", *map(probability, (f"{row}, Y", rf"{row}, \bar{{Y}}", row))]
            for row in ("X", r"\bar{X}")
        ],
        ["Total", probability("Y"), probability(r"\bar{Y}"), ""],
    ],
)
chapter.text("A conditional probability is a cell as a share of its margin.")
chapter.show(
    derive(r"P(X \mid Y)", assume=table)
    .apply(definition)
    .eq(r"\frac{0.1}{0.4}", because="from the table")
    .eq("0.25")
)
chapter.text("That margin is the total of a column.")
chapter.show(derive("P(Y)", assume=table).eq(r"P(X, Y) + P(\bar{X}, Y)").eq("0.1 + 0.3").eq("0.4"))
chapter.text("Multiplying the two gives the cell back.")
chapter.show(
    derive("P(X, Y)", assume=table)
    .apply(product_rule)
    .eq(r"0.25 \times 0.4", because="as found above")
    .eq("0.1")
)

x, y = variables("x y")
chapter.section("Bayes' theorem")
chapter.text("From here on we speak of variables. A joint density factors in either order.")
both_ways = derive(p(x, y)).apply(product_rule).eq(p(y | x) * p(x), by=product_rule)
chapter.show(both_ways)
chapter.text("Dividing the last two lines by $p(x)$ turns one conditional into the other.")
chapter.show(prove(r"p(y \mid x) = \frac{p(x \mid y) p(y)}{p(x)}"))
chapter.text("Once $x$ is observed, the denominator is a fixed number.")
chapter.show(derive(p(y | x)).apply(bayes).apply(drop_constant, varying=y))
chapter.table(
    ["Term", "Name", "What it describes"],
    [
        [p(y), "prior", "$y$, before anything is seen"],
        [p(x | y), "likelihood", "the data, if $y$ were known"],
        [p(y | x), "posterior", "$y$, in the light of the data"],
        [p(x), "evidence", "the data, averaged over $y$"],
    ],
)

chapter.section("Maximum likelihood and maximum a posteriori")
chapter.text("The maximum likelihood estimate (MLE) uses no prior.")
chapter.show(r"\hat{y}_{\mathrm{MLE}} := \arg\max_y p(x \mid y)")
chapter.text("The MAP estimate is the peak of the posterior. Finding it needs no evidence.")
chapter.show(
    derive(r"\hat{y}_{\mathrm{MAP}}", assume=r"\hat{y}_{\mathrm{MAP}} := \arg\max_y p(y \mid x)")
    .eq(argmax(p(y | x), y))
    .apply(bayes)
    .apply(drop_constant)
)
chapter.text("If the prior is the same at every value, the two estimates agree.")
chapter.show(prove(r"\arg\max_y p(x \mid y) p(y) = \arg\max_y p(x \mid y)", assume="p(y) = p(y')"))
chapter.text(
    r"""Take care with a prior that is uniform on a bounded range. It is zero outside that range,
    so the MAP estimate equals the MLE only if the MLE lies in the range. Let $k$ count the
    successes in $n$ trials. The MLE of the rate $\theta$ is the observed frequency."""
)
trials = [r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)", "0 < k < n"]
chapter.show(solve(r"\arg\max_\theta p(k \mid \theta)", assume=trials), compact=True)
chapter.text("A uniform prior on the lower half of the unit interval cuts that estimate off.")
bounded = [r"\theta \sim \mathrm{Uniform}(0, 1/2)", *trials]
chapter.show(solve(r"\arg\max_\theta p(\theta \mid k)", assume=bounded), compact=True)
chapter.text("So the claim that a uniform prior never moves the estimate is false.")
chapter.show(prove(r"\arg\max_\theta p(\theta \mid k) = \frac{k}{n}", assume=bounded))
