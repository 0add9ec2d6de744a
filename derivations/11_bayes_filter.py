from bayesteps import Chapter, derive, figures

chapter = Chapter("The Bayes filter")
model = [
    r"p(x_{0:T}, z_{1:T}) = p(x_0) \prod_{t=1}^{T} p(x_t \mid x_{t-1}) p(z_t \mid x_t)",
    r"1 \le t \le T",
]
chapter.text(
    f"""A hidden state $x_t$ depends on the past only through the state before it, and a measurement
    $z_t$ depends only on the present state. Throughout, ${model[1]}$ and"""
)
chapter.show(model[0])
chapter.figure(figures.graph(model, observed=["z"]), "States above, and measurements below.")

chapter.section("Predict")
chapter.text("Carry the last belief one step forward, through every state that it allows.")
predict = (
    derive(r"p(x_t \mid z_{1:t-1})", model)
    .eq(r"\int p(x_t \mid x_{t-1}, z_{1:t-1}) p(x_{t-1} \mid z_{1:t-1}) \, dx_{t-1}")
    .eq(r"\int p(x_t \mid x_{t-1}) p(x_{t-1} \mid z_{1:t-1}) \, dx_{t-1}")
    .tag(1)
)
chapter.show(predict, highlight="changes")

chapter.section("Update")
chapter.text("The prediction is the prior for the new measurement.")
update = (
    derive(r"p(x_t \mid z_{1:t})", model)
    .eq(r"\frac{p(z_t \mid x_t, z_{1:t-1}) p(x_t \mid z_{1:t-1})}{p(z_t \mid z_{1:t-1})}")
    .eq(r"\frac{p(z_t \mid x_t) p(x_t \mid z_{1:t-1})}{p(z_t \mid z_{1:t-1})}")
    .tag(2)
)
chapter.show(update, highlight="changes")
chapter.text(
    """Together, {0} and {1} turn each belief into the next. No earlier measurement has to be kept,
    so the work for a step does not grow with time.""",
    predict,
    update,
)
