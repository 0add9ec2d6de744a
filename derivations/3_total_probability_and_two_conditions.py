from bayesteps import Chapter, derive, independent, p, variables
from bayesteps.rules import (
    bayes,
    bayes_with_normalizer,
    cancel,
    definition,
    independence,
    product_rule,
    total_probability,
)

chapter = Chapter("Total probability, and Bayes' theorem with two conditions")
x, y, z = variables("x y z")

chapter.section("Joint and conditional probability")
chapter.text("When neither variable says anything about the other, their probabilities multiply.")
chapter.show(derive(p(x, y), assume=independent(x, y)).apply(independence))
chapter.text("Otherwise we need the share of the outcomes with $y$ that also have $x$.")
chapter.show(derive(p(x | y)).apply(definition))

chapter.section("Total probability")
chapter.text("A probability that is hard to find at once can be put together from cases.")
of_x = derive(p(x)).eq(r"\sum_{y_i} p(x \mid y_i) p(y_i)", by=total_probability).tag(1)
of_y = derive(p(y)).eq(r"\sum_{x_i} p(y \mid x_i) p(x_i)", by=total_probability).tag(2)
chapter.show(of_x).show(of_y)

chapter.section("Bayes' theorem")
chapter.text("Either variable can be the condition in the product rule.")
chapter.show(derive(p(x, y)).apply(product_rule).eq(p(y | x) * p(x), by=product_rule))
chapter.text("Solve for each conditional in turn, and take its denominator from the cases above.")
chapter.show(derive(p(x | y)).apply(bayes).substitute(of_y, at=p(y)))
chapter.show(derive(p(y | x)).apply(bayes).substitute(of_x, at=p(x)))
chapter.text(
    """Suppose that $x$ is a robot's distance from a wall, and $y$ is what its sensor reads. One
    reading is weighed against many distances, and all of them share the same denominator. Books on
    robotics therefore write it as a normalizing constant."""
)
chapter.show(derive(p(x | y)).apply(bayes_with_normalizer))

chapter.section("Two conditions")
chapter.text("With a second observation $z$, the theorem keeps its form, given $z$ throughout.")
chapter.show(
    derive(p(x | y, z))
    .apply(definition)
    .eq(p(y | x, z) * p(x, z) / (p(y | z) * p(z)), by=product_rule)
    .apply(product_rule, at=p(x, z))
    .apply(cancel)
)
chapter.text("The product rule can be conditioned in the same way.")
chapter.show(
    derive(p(x, y | z))
    .apply(definition)
    .apply(product_rule, on=[x, z])
    .apply(product_rule, at=p(x, z))
    .apply(cancel)
)
