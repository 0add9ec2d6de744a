from bayesteps import Chapter, prove

chapter = Chapter("The evidence lower bound")

chapter.section("The decomposition")
chapter.text(
    r"""When the posterior $p(z \mid x)$ is out of reach, a simpler $q(z)$ stands in for it.
    Whatever $q(z)$ is, the log evidence falls into two parts."""
)
elbo = r"\mathbb{E}_{q(z)}\left[\log \frac{p(x, z)}{q(z)}\right]"
chapter.show(prove(rf"\log p(x) = {elbo} + \mathrm{{KL}}(q(z) \| p(z \mid x))"), tag=1)

chapter.section("The bound")
chapter.text(
    """A divergence is never negative, so the first part is a lower bound, the ELBO. Their sum is
    fixed: to raise the bound is to bring $q(z)$ closer to the posterior."""
)
chapter.show(prove(rf"\log p(x) \ge {elbo}"), tag=2, compact=True)
chapter.text("The bound rewards a fit to the data, and charges for leaving the prior.")
parts = r"\mathbb{E}_{q(z)}[\log p(x \mid z)] - \mathrm{KL}(q(z) \| p(z))"
chapter.show(prove(f"{elbo} = {parts}"), tag=3)
