from bayesteps import Chapter, derive, prove
from bayesteps.rules import bayes, definition, normalization, total_probability, unfold

chapter = Chapter("Joint, marginal and conditional distributions")

chapter.section("One variable")
chapter.text(
    """A discrete variable takes one of a list of values. Its mass function says how probable each
    of them is, and goes by several names."""
)
mass = r"f(x_i) := P(X = x_i)"
chapter.show(derive("f(x_i)", assume=mass).eq("P(X = x_i)", by=unfold).tag("1.1"))
chapter.show(
    derive("P(X = x_i)", assume="p_i := P_X(x_i)").eq("P_X(x_i)").eq("p_i", by=unfold).tag("1.2")
)
chapter.text("Each mass lies in the unit interval, and together they account for everything.")
chapter.show(prove(r"0 \le P_X(x_i) \le 1"), tag="1.3")
chapter.show(derive(r"\sum_{i=1}^m P_X(x_i)").eq(1, by=normalization).tag("1.4"))

continuous = r"X \text{ is continuous}"
chapter.text("For a continuous variable the masses tell us nothing, since all of them vanish.")
chapter.show(prove("P(X = x) = 0", assume=continuous))
chapter.text("Probability belongs to intervals instead, and a density gives it by integration.")
chapter.show(prove(r"\int_a^b f(x) \, dx = P(a \le X \le b)", assume=r"a \le b"), tag="1.5")
chapter.show(derive("p(X = x)").eq("p_X(x)").tag("1.6"))
chapter.text("A density may exceed 1. It is bound only by these two conditions.")
chapter.show(prove(r"p_X(x) \ge 0"), tag="1.7")
chapter.show(derive(r"\int_{-\infty}^{\infty} p_X(x) \, dx").eq(1, by=normalization).tag("1.8"))

chapter.section("Two discrete variables")
chapter.text("The subscript that names a variable can be left out wherever its value names it.")
chapter.show(derive("P_X(X = x_i)").eq("P_X(x_i)").tag("2.1"), compact=True)
chapter.show(derive("P_Y(Y = y_j)").eq("P_Y(y_j)").tag("2.2"), compact=True)
joint = derive(r"P_{X \cap Y}(X = x_i \cap Y = y_j)").eq(r"P(X = x_i \cap Y = y_j)").tag("2.3")
chapter.text("The joint mass is the probability that both variables take the values given.")
chapter.show(joint, compact=True)
chapter.text("It is a mass function of the pair.")
chapter.show(prove(r"P(x_i, y_j) \ge 0"), tag="2.4")
chapter.show(derive(r"\sum_{i=1}^m \sum_{j=1}^n P(x_i, y_j)").eq(1, by=normalization).tag("2.5"))
chapter.text("Adding along a row or a column of its table leaves the mass of one variable.")
chapter.show(derive(r"\sum_{j=1}^n P(x_i, y_j)").eq("P(X = x_i)").tag("2.6"))
chapter.show(derive(r"\sum_{i=1}^m P(x_i, y_j)").eq("P(Y = y_j)").tag("2.7"))

chapter.section("Two continuous variables")
chapter.text("All of this carries over to densities, with integrals in place of sums.")
chapter.show(derive("p(x, y)").eq(r"p(X = x \cap Y = y)").tag("3.1"))
chapter.show(prove(r"p(x, y) \ge 0"), tag="3.2")
line = r"\int_{-\infty}^{\infty}"
chapter.show(derive(rf"{line} {line} p(x, y) \, dx \, dy").eq(1, by=normalization).tag("3.3"))
chapter.show(derive(rf"{line} p(X, Y) \, dY").eq("p(X)").tag("3.4"))
chapter.show(derive(rf"{line} p(X, Y) \, dX").eq("p(Y)").tag("3.5"))
chapter.text("A conditional density is a slice of the joint one, rescaled to have area 1.")
chapter.show(derive(r"p(X \mid Y = y)").apply(definition).tag("3.6"))
chapter.show(derive(r"p(Y \mid X = x)").apply(definition).tag("3.7"))

chapter.section("Independence")
product = r"P(X = x_i \cap Y = y_j) = P(X = x_i) \cdot P(Y = y_j)"
chapter.text("It is tempting to read {0} as a product of masses. In general it is not one.", joint)
chapter.show(prove(product))
chapter.text("Variables for which the product rule takes this short form are called independent.")
chapter.show(prove(product, assume=r"X \perp Y"), tag="4.1")
chapter.text("Knowing one of them then leaves the distribution of the other as it was.")
chapter.show(derive(r"p(X \mid Y)", assume=r"X \perp Y").eq("p(X)").tag("4.2"))
chapter.show(derive(r"p(Y \mid X)", assume=r"X \perp Y").eq("p(Y)").tag("4.3"))

chapter.section("Bayes' theorem")
chapter.text("Write the conditional both ways round.")
of_x = derive(r"p(x \mid y)").apply(definition).tag("5.1")
of_y = derive(r"p(y \mid x)").apply(definition).tag("5.2")
chapter.show(of_x).show(of_y)
chapter.text("The two numerators are the same density. Solve {0} for it.", of_x)
solved = (
    derive("p(y, x)").eq(r"\frac{p(x, y)}{p(y)} p(y)").eq(r"p(x \mid y) p(y)", by=of_x).tag("*")
)
chapter.show(solved)
chapter.text("Put the result into {0}, and expand the denominator in the same terms.", of_y)
theorem = (
    derive(r"p(y \mid x)")
    .eq(r"\frac{p(y, x)}{p(x)}", by=of_y)
    .substitute(solved)
    .apply(total_probability, at="p(x)", over="y", integral=True)
    .tag("5.3")
)
chapter.show(theorem)
chapter.text(
    r"""In inference the unknown is a parameter $\theta$ and the known value is the data $x$. With
    those letters, {0} takes a prior to a posterior.""",
    theorem,
)
posterior = (
    derive(r"p(\theta \mid x)", assume=r"f(x \mid \theta) := p(x \mid \theta)")
    .apply(bayes)
    .apply(total_probability, at="p(x)", over=r"\theta", integral=True)
    .tag("5.4")
)
chapter.show(posterior)
chapter.text(
    r"""With the data held fixed, $p(x \mid \theta)$ is a function of the parameter, called the
    likelihood. It is often given a letter of its own."""
)
chapter.show(
    derive(r"p(\theta \mid x)", assume=posterior.assumptions)
    .eq(r"\frac{f(x \mid \theta) p(\theta)}{p(x)}")
    .eq(r"\frac{f(x \mid \theta) p(\theta)}{\int f(x \mid \theta) p(\theta) \, d\theta}")
    .tag("5.5")
)
chapter.text(
    """The denominator is the marginal likelihood. The parameter has been integrated out of it, so
    the posterior is proportional to the likelihood times the prior."""
)
chapter.show(derive(r"p(\theta \mid x)").propto(r"p(x \mid \theta) p(\theta)"))
