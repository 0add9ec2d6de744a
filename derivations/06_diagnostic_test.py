from bayesteps import Chapter, derive, figures, solve
from bayesteps.rules import bayes

chapter = Chapter("A diagnostic test, and the odds form")

chapter.section("A positive result")
chapter.text(
    """Let $D$ be the event that a patient has a disease, and $T$ that a test for it is positive.
    The disease is rare, and the test is seldom wrong. How much does a positive result mean?"""
)
test = ["P(D) = 0.01", r"P(T \mid D) = 0.99", r"P(T \mid \bar{D}) = 0.05"]
chapter.show(solve(r"P(D \mid T)", assume=test), braces="bayes")
chapter.text(
    """Five in six positive results are false. The healthy are so many that their few errors
    outnumber the true cases, as Figure 1 shows."""
)
chapter.figure(figures.venn(r"P(D \mid T)", test), "The two events, with their areas to scale.")

chapter.section("The odds form")
chapter.text("In the ratio of two posteriors, the evidence cancels.")
odds = (
    derive(r"\frac{P(D \mid T)}{P(\bar{D} \mid T)}")
    .eq(r"\frac{P(T \mid D) P(D) / P(T)}{P(T \mid \bar{D}) P(\bar{D}) / P(T)}", by=bayes)
    .eq(r"\frac{P(T \mid D)}{P(T \mid \bar{D})} \cdot \frac{P(D)}{P(\bar{D})}")
    .tag(1)
)
chapter.show(odds)
chapter.text(
    """So the posterior odds are the likelihood ratio times the prior odds. Here {0} multiplies odds
    of 1 to 99 by 19.8, and gives odds of 1 to 5.""",
    odds,
)
chapter.show(solve(r"\frac{P(D \mid T)}{P(\bar{D} \mid T)}", assume=test), compact=True)
