from bayesteps import Chapter, figures, solve

chapter = Chapter("Maximum likelihood and MAP estimates")

chapter.section("A proportion")
chapter.text("With no prior, the best proportion is the one observed.")
trials = r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)"
chapter.show(solve(r"\arg\max_\theta p(k \mid \theta)", assume=[trials, "0 < k < n"]), tag=1)
chapter.text("A beta prior acts as if $a - 1$ more successes and $b - 1$ more failures were seen.")
coin = [r"\theta \sim \mathrm{Beta}(a, b)", trials, "a > 1", "b > 1"]
chapter.show(solve(r"\arg\max_\theta p(\theta \mid k)", assume=coin), tag=2)

chapter.section("A rate")
chapter.text("For counts, the prior draws the estimate from the sample mean towards its own mode.")
counts = r"x_i \mid \lambda \sim \mathrm{Poisson}(\lambda), \quad i = 1, \dots, n"
model = [r"\lambda \sim \mathrm{Gamma}(a, b)", counts, "a > 1"]
chapter.show(solve(r"\arg\max_\lambda p(\lambda \mid x_{1:n})", assume=model), tag=3, compact=True)
chapter.figure(
    figures.posterior(r"p(\lambda \mid x_{1:n})", model, (0, 10), a=4, b=2, x=[4, 7, 4]),
    """The counts 4, 7 and 4, under a prior with $a = 4$ and $b = 2$. The likelihood is scaled to
    have area 1.""",
)
chapter.text("As $n$ grows, the sum outweighs $a$ and $b$, and the two estimates meet.")
