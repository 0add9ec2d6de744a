from bayesteps import Chapter, P, derive, events, prove, solve
from bayesteps.rules import bayes, logarithms, product_rule, take_logs, unfold

chapter = Chapter("Likelihood and maximum likelihood")

chapter.section("The likelihood")
chapter.text(
    r"""Fix the data, and read their probability as a function of the parameter $\theta$. For a
    discrete variable, all of these are ways to write that function."""
)
chapter.show(
    derive(r"\mathcal{L}(\theta \mid x)", assume=r"\mathcal{L}(\theta \mid x) := P(x \mid \theta)")
    .eq(r"P(x \mid \theta)", by=unfold)
    .eq(r"p_\theta(x)")
    .eq(r"P_\theta(X = x)")
    .eq(r"P(X = x; \theta)")
)
chapter.text("For a continuous variable, the density takes the place of the mass.")
likelihood = r"\mathcal{L}(\theta \mid x) := f(x \mid \theta)"
chapter.show(derive(r"\mathcal{L}(\theta \mid x)", assume=likelihood).eq(r"f_\theta(x)"))
chapter.text("In spite of its bar, it is no density of the parameter: its area need not be 1.")
chapter.show(prove(r"\int \mathcal{L}(\theta \mid x) \, d\theta = 1", assume=likelihood))

chapter.section("Finding the maximum")
chapter.text(
    r"""Let $\theta$ stand for all the parameters, and let the observations be independent once it
    is known. The likelihood is then a product, of masses or of densities."""
)
for letter in "Pf":
    sample = [
        rf"{letter}(x_{{1:n}} \mid \theta) = \prod_{{i=1}}^{{n}} {letter}(x_i \mid \theta)",
        rf"L(\theta \mid x_{{1:n}}) := {letter}(x_{{1:n}} \mid \theta)",
    ]
    product = (
        derive(r"L(\theta \mid x_{1:n})", assume=sample)
        .apply(unfold)
        .eq(rf"\prod_{{i=1}}^{{n}} {letter}(x_i \mid \theta)", because="independent observations")
    )
    chapter.show(product.tag(1 if letter == "P" else 2))
chapter.text("A sum is easier to differentiate, and the logarithm makes one.")
chapter.show(
    derive(r"\ln L(\theta \mid x_{1:n})", assume=sample)
    .substitute(product.tag(2))
    .apply(logarithms)
)
chapter.text("It leaves the best parameter where it was.")
chapter.show(
    derive(r"\arg\max_\theta L(\theta \mid x_{1:n})", assume=sample).apply(take_logs, ln=True)
)
chapter.text(
    """Now set each partial derivative to zero. That makes one equation for each parameter: $k$
    parameters give $k$ equations, whatever the number $n$ of observations. A normal sample has two
    parameters, and so two equations."""
)
normal = [
    r"x_i \mid \mu, \sigma^2 \sim \mathcal{N}(\mu, \sigma^2), \quad i = 1, \dots, n",
    r"\bar{x} := \frac{1}{n} \sum_{i=1}^{n} x_i",
    r"S := \sum_{i=1}^{n} (x_i - \bar{x})^2",
    "S > 0",
]
chapter.show(solve(r"\arg\max_{\mu, \sigma^2} \ln p(x_{1:n} \mid \mu, \sigma^2)", assume=normal))
chapter.text("Where no derivative vanishes, the maximum has to be found in another way.")
uniform = [
    r"x_i \mid \theta \sim \mathrm{Uniform}(0, \theta), \quad i = 1, \dots, n",
    r"x_i > 0, \quad i = 1, \dots, n",
]
chapter.show(solve(r"\arg\max_\theta p(x_{1:n} \mid \theta)", assume=uniform))

A, B = events("A B")
chapter.section("From likelihood to posterior")
chapter.text("The probability that two events both happen can start from either of them.")
chapter.show(derive(P(A & B)).eq(P(A) * P(B | A)).eq(P(B) * P(A | B), by=product_rule))
chapter.text("So each conditional probability determines the other.")
chapter.show(derive(P(B | A)).apply(bayes))
chapter.show(derive(P(A | B)).apply(bayes))
chapter.text(
    """If the parameter is itself treated as random, this gives its distribution after the data:
    likelihood times prior, up to a normalizing constant."""
)
chapter.show(derive(r"p(\theta \mid x)").apply(bayes).propto(r"p(x \mid \theta) p(\theta)"))
