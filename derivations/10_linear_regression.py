from bayesteps import Chapter, prove, solve

chapter = Chapter("Linear regression", vectors="bold")
shapes = [r"w \in \mathbb{R}^{d}", r"X \in \mathbb{R}^{m \times d}"]
noise = r"y \mid w \sim \mathcal{N}(X w, \sigma^2 I_m)"
prior = r"w \sim \mathcal{N}(0, \tau^2 I_d)"

chapter.section("Least squares")
chapter.text(
    """Each row of $X$ holds the inputs of one example, and $y$ holds the outputs. With normal
    noise, the most likely weights $w$ are those with the least squared error."""
)
chapter.show(solve(r"\arg\max_w p(y \mid w)", [*shapes, noise, r"X^\top X \succ 0"]), tag=1)

chapter.section("The posterior")
chapter.text("A normal prior on the weights gives a normal posterior.")
model = [*shapes, prior, noise, r"V := (\sigma^{-2} X^\top X + \tau^{-2} I_d)^{-1}"]
chapter.show(solve(r"p(w \mid y)", model), tag=2)
chapter.text("Its peak is the ridge estimate, which exists even if the inputs are collinear.")
ridge = r"\arg\max_w p(w \mid y) = (X^\top X + \frac{\sigma^2}{\tau^2} I_d)^{-1} X^\top y"
chapter.show(prove(ridge, model), tag=3, compact=True)

chapter.section("Prediction")
chapter.text("At a new input $u$, doubt about the weights adds to the variance of the noise.")
new = [r"u \in \mathbb{R}^{d}", r"\tilde{y} \mid w \sim \mathcal{N}(u^\top w, \sigma^2)"]
chapter.show(solve(r"p(\tilde{y} \mid y)", [*model, *new]), tag=4, compact=True)
