from bayesteps import Chapter, derive

chapter = Chapter("The forward–backward algorithm")
chain = r"p(x_{0:T}, z_{1:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1}) p(z_t \mid x_t)"
forward, backward = r"\alpha_t(x_t) := p(x_t, z_{1:t})", r"\beta_t(x_t) := p(z_{t+1:T} \mid x_t)"
model = [chain, forward, backward, r"1 \le t < T"]
chapter.text(
    f"""A hidden Markov model has discrete states $x_t$ and observations $z_t$. Summing over all its
    paths would take exponential time; two recursions take linear time. Let ${model[-1]}$ and"""
)
chapter.show(chain)

chapter.section("Forward")
chapter.text(f"Write ${forward}$ for the state together with its past.")
chapter.show(
    derive(r"\alpha_t(x_t)", model)
    .eq(r"p(x_t, z_{1:t})")
    .eq(r"p(z_t \mid x_t) p(x_t, z_{1:t-1})")
    .eq(r"p(z_t \mid x_t) \sum_{x_{t-1}} p(x_t \mid x_{t-1}) p(x_{t-1}, z_{1:t-1})")
    .eq(r"p(z_t \mid x_t) \sum_{x_{t-1}} p(x_t \mid x_{t-1}) \alpha_{t-1}(x_{t-1})")
    .tag(1)
)

chapter.section("Backward")
chapter.text(f"Write ${backward}$ for the future, given the state.")
step = r"\sum_{x_{t+1}} p(x_{t+1} \mid x_t)"
chapter.show(
    derive(r"\beta_t(x_t)", model)
    .eq(r"p(z_{t+1:T} \mid x_t)")
    .eq(rf"{step} p(z_{{t+1:T}} \mid x_{{t+1}})")
    .eq(rf"{step} p(z_{{t+1}} \mid x_{{t+1}}) p(z_{{t+2:T}} \mid x_{{t+1}})")
    .eq(rf"{step} p(z_{{t+1}} \mid x_{{t+1}}) \beta_{{t+1}}(x_{{t+1}})")
    .tag(2)
)

chapter.section("Smoothing")
chapter.text("The state separates past from future, so its posterior is the product of the two.")
chapter.show(
    derive(r"p(x_t \mid z_{1:T})", model)
    .propto(r"p(x_t, z_{1:T})")
    .eq(r"p(x_t, z_{1:t}) p(z_{t+1:T} \mid x_t)")
    .eq(r"\alpha_t(x_t) \beta_t(x_t)")
    .tag(3)
)
