from bayesteps import Chapter, prove

chapter = Chapter("Expectation maximization")

chapter.section("The two steps")
expected = r"Q(\theta, \theta') := \mathbb{E}_{p(z \mid x, \theta')}[\log p(x, z \mid \theta)]"
chapter.text(
    r"""The likelihood of the data $x$ is hard to maximize while $z$ is hidden. The E step averages
    the complete log likelihood over $z$, at the current parameter $\theta'$. The M step maximizes
    that average over $\theta$. It differs from the log likelihood by one term."""
)
rest = r"\mathbb{E}_{p(z \mid x, \theta')}[\log p(z \mid x, \theta)]"
chapter.show(prove(rf"\log p(x \mid \theta) = Q(\theta, \theta') - {rest}", expected), tag=1)

chapter.section("Why it climbs")
chapter.text("The log likelihood gains at least as much as the average does.")
gain = r"\log p(x \mid \theta) - \log p(x \mid \theta')"
chapter.show(prove(rf"{gain} \ge Q(\theta, \theta') - Q(\theta', \theta')", expected), tag=2)
chapter.text(
    """The M step makes the right side at least zero, so no round lowers the likelihood. That does
    not promise the highest peak: where the rounds end depends on where they start."""
)
