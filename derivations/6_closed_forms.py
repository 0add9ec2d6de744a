from bayesteps import Chapter, prove, solve

chapter = Chapter("Posteriors and estimates in closed form")
chapter.text(
    """Each posterior below is found in the same way: multiply the likelihood by the prior, drop
    what does not depend on the unknown, and recognise what is left."""
)

chapter.section("A proportion")
trials = r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)"
coin = [r"\theta \sim \mathrm{Beta}(a, b)", trials]
chapter.show(solve(r"p(\theta \mid k)", assume=coin))
chapter.text("The second parameter grows by the failures. Adding all the trials is a common slip.")
chapter.show(prove(r"\theta \mid k \sim \mathrm{Beta}(a + k, b + n)", assume=coin))

chapter.section("A rate")
counts = [
    r"\lambda \sim \mathrm{Gamma}(a, b)",
    r"x_i \mid \lambda \sim \mathrm{Poisson}(\lambda), \quad i = 1, \dots, n",
]
chapter.show(solve(r"p(\lambda \mid x_{1:n})", assume=counts))

chapter.section("A normal mean")
mean = r"\bar{x} := \frac{1}{n} \sum_{i=1}^{n} x_i"
readings = [
    r"\mu \sim \mathcal{N}(\mu_0, \tau^2)",
    r"x_i \mid \mu \sim \mathcal{N}(\mu, \sigma^2), \quad i = 1, \dots, n",
    mean,
]
chapter.show(solve(r"p(\mu \mid x_{1:n})", assume=readings))
chapter.text("Precisions add, and each weighs its own estimate of the mean.")

chapter.section("Maximum likelihood")
chapter.text("Without a prior, the best proportion is the one observed.")
chapter.show(solve(r"\arg\max_\theta p(k \mid \theta)", assume=[trials, "0 < k < n"]))
chapter.text("For a normal sample, the mean and the variance are found together.")
sample = [
    r"x_i \mid \mu, \sigma^2 \sim \mathcal{N}(\mu, \sigma^2), \quad i = 1, \dots, n",
    mean,
    r"S := \sum_{i=1}^{n} (x_i - \bar{x})^2",
    "S > 0",
]
chapter.show(solve(r"\arg\max_{\mu, \sigma^2} \log p(x_{1:n} \mid \mu, \sigma^2)", assume=sample))
