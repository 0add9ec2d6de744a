from bayesteps import Chapter, prove, solve

chapter = Chapter("The Kalman filter", vectors="bold")
chapter.text(
    """If motion and measurement are linear, with normal noise, every belief of the Bayes filter is
    normal. The filter then has only a mean and a covariance to carry."""
)
state = [r"m \in \mathbb{R}^{d}", r"P \in \mathbb{R}^{d \times d}", r"x \sim \mathcal{N}(m, P)"]

chapter.section("Predict")
chapter.text("The state $x$ moves to $u$. Its covariance is transformed, and the noise adds to it.")
motion = [r"A \in \mathbb{R}^{d \times d}", r"u \mid x \sim \mathcal{N}(A x, Q)"]
chapter.show(solve("p(u)", [*state, *motion]), tag=1)

chapter.section("Update")
chapter.text("Now let $x$ be the predicted state, and $y$ a measurement of it. Precisions add.")
sensor = [*state, r"H \in \mathbb{R}^{k \times d}", r"y \mid x \sim \mathcal{N}(H x, R)"]
chapter.show(solve(r"p(x \mid y)", [*sensor, r"V := (P^{-1} + H^\top R^{-1} H)^{-1}"]), tag=2)
chapter.text(
    """The same posterior can be written with a gain $K$, which says how far the mean follows the
    surprise in the measurement. This form inverts a matrix only as large as the measurement."""
)
gain = r"K := P H^\top (H P H^\top + R)^{-1}"
update = r"x \mid y \sim \mathcal{N}(m + K (y - H m), (I_d - K H) P)"
chapter.show(prove(update, [*sensor, gain]), tag=3, compact=True)
