from bayesteps import Chapter, figures, prove

chapter = Chapter("Naive Bayes")

chapter.section("The model")
chapter.text(
    """An item has a class $c$ and features $x_{1:n}$. The naive assumption is that the features are
    independent once the class is known, so that each needs only a small table of its own."""
)
model = r"p(c, x_{1:n}) = p(c) \prod_{i=1}^{n} p(x_i \mid c)"
chapter.figure(figures.graph(model, observed=["x"]), "The class is the one parent of each feature.")
chapter.show(prove(r"p(c \mid x_{1:n}) \propto p(c) \prod_{i=1}^{n} p(x_i \mid c)", model), tag=1)

chapter.section("The classifier")
chapter.text("To pick the most probable class, there is no need to normalize.")
best = r"\arg\max_c p(c \mid x_{1:n}) = \arg\max_c p(c) \prod_{i=1}^{n} p(x_i \mid c)"
chapter.show(prove(best, model), tag=2)

chapter.section("What it does not assume")
chapter.text("Without the class, the features are dependent: each is a clue to the others.")
pair = r"p(c, x_1, x_2) = p(c) p(x_1 \mid c) p(x_2 \mid c)"
chapter.show(prove("p(x_1, x_2) = p(x_1) p(x_2)", pair))
