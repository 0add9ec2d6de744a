from bayesteps import Chapter, parse, prove, solve

chapter = Chapter("Conjugate priors")
chapter.text(
    """A prior is conjugate if the posterior is of the same family. Each posterior below is found in
    one way: multiply the likelihood by the prior, drop what is free of the unknown, and recognize
    what is left."""
)

chapter.section("A proportion")
coin = [r"\theta \sim \mathrm{Beta}(a, b)", r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)"]
chapter.show(solve(r"p(\theta \mid k)", assume=coin))
chapter.text("The second parameter grows by the failures. Adding all the trials is a common slip.")
chapter.show(prove(r"\theta \mid k \sim \mathrm{Beta}(a + k, b + n)", assume=coin))


def posterior(prior, observation, *names):
    each = rf"x_i \mid \theta \sim {observation}, \quad i = 1, \dots, n"
    return solve(r"p(\theta \mid x_{1:n})", assume=[rf"\theta \sim {prior}", each, *names])


def named(law):
    return parse(rf"x \sim {law}").law


chapter.section("A rate")
chapter.show(posterior(r"\mathrm{Gamma}(a, b)", r"\mathrm{Poisson}(\theta)"))
chapter.text("The shape gains the total count, and the rate gains the number of observations.")

chapter.section("A normal mean")
mean = r"\bar{x} := \frac{1}{n} \sum_{i=1}^{n} x_i"
spread = r"v := (\frac{1}{\tau^2} + \frac{n}{\sigma^2})^{-1}"
centre = r"m := v (\frac{\mu}{\tau^2} + \frac{n \bar{x}}{\sigma^2})"
normals = r"\mathcal{N}(\mu, \tau^2)", r"\mathcal{N}(\theta, \sigma^2)"
chapter.show(posterior(*normals, mean, spread, centre))
chapter.text("Precisions add, and each weighs its own estimate of the mean.")

chapter.section("A table")
total, largest = r"s := \sum_{i=1}^{n} x_i", r"M := \max_{1 \le i \le n} x_i"
chapter.text(f"For $n$ independent observations, write ${total}$ and ${largest}$.")
beta, gamma = r"\mathrm{Beta}(a, b)", r"\mathrm{Gamma}(a, b)"
pairs = [
    (beta, r"\mathrm{Bernoulli}(\theta)"),
    (beta, r"\mathrm{Geometric}(\theta)"),
    (beta, r"\mathrm{NegBinomial}(r, \theta)"),
    (gamma, r"\mathrm{Poisson}(\theta)"),
    (gamma, r"\mathrm{Exponential}(\theta)"),
    (gamma, r"\mathrm{Gamma}(r, \theta)"),
    (r"\mathrm{Pareto}(m, a)", r"\mathrm{Uniform}(0, \theta)"),
]
chapter.table(
    ["Observation", "Prior", "Posterior"],
    [
        [named(law), named(prior), posterior(prior, law, total, largest).claim.law]
        for prior, law in pairs
    ],
)
