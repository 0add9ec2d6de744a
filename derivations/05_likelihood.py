from bayesteps import Chapter, P, Translated, derive, events, figures, prove, solve
from bayesteps.rules import bayes, logarithms, product_rule, take_logs, unfold


def t(english, chinese):
    return Translated(english, zh_Hans=chinese)


chapter = Chapter(t("Likelihood and maximum likelihood", "似然与最大似然估计"))

chapter.section(t("The likelihood", "似然函数"))
chapter.text(
    t(
        r"Fix the data, and read their probability as a function of the parameter $\theta$. For"
        r" a discrete variable, all of these are ways to write that function.",
        r"固定数据，把它们的概率看成参数 $\theta$ 的函数。对于离散变量，"
        r"下面各式都是这个函数的写法。",
    )
)
chapter.show(
    derive(r"\mathcal{L}(\theta \mid x)", assume=r"\mathcal{L}(\theta \mid x) := P(x \mid \theta)")
    .eq(r"P(x \mid \theta)", by=unfold)
    .eq(r"p_\theta(x)")
    .eq(r"P_\theta(X = x)")
    .eq(r"P(X = x; \theta)")
)
chapter.text(
    t(
        "For a continuous variable, the density takes the place of the mass.",
        "对于连续变量，用密度代替概率质量。",
    )
)
likelihood = r"\mathcal{L}(\theta \mid x) := f(x \mid \theta)"
chapter.show(derive(r"\mathcal{L}(\theta \mid x)", assume=likelihood).eq(r"f_\theta(x)"))
chapter.text(
    t(
        "In spite of its bar, it is no density of the parameter: its area need not be 1.",
        "它虽然带有竖线，却不是参数的密度：曲线下的面积不一定是 1。",
    )
)
area = r"\int_0^1 \binom{n}{k} \theta^k (1 - \theta)^{n - k} \, d\theta = \frac{1}{n + 1}"
chapter.text(
    t(
        "With $k$ successes in $n$ trials, for example, the area is less than 1.",
        "例如 $n$ 次试验中成功 $k$ 次时，面积小于 1。",
    )
)
chapter.show(
    prove(area, assume=[r"k \in \mathbb{N}", r"n \in \mathbb{N}", "0 < k < n"]), compact=True
)

chapter.section(t("Finding the maximum", "求最大值"))
chapter.text(
    t(
        r"Let $\theta$ stand for all the parameters, and let the observations be independent "
        r"once it is known: $x_i \perp x_{1:i-1} \mid \theta, \; i = 1, \dots, n$. "
        r"The likelihood is then a product, of masses or of densities.",
        r"用 $\theta$ 表示全部参数，并设给定它之后各观测值相互独立："
        r"$x_i \perp x_{1:i-1} \mid \theta, \; i = 1, \dots, n$。"
        r"于是似然是概率质量或密度的乘积。",
    )
)
for letter in "Pf":
    sample = [
        rf"{letter}(x_{{1:n}} \mid \theta) = \prod_{{i=1}}^{{n}} {letter}(x_i \mid \theta)",
        rf"L(\theta \mid x_{{1:n}}) := {letter}(x_{{1:n}} \mid \theta)",
    ]
    product = (
        derive(r"L(\theta \mid x_{1:n})", assume=sample)
        .apply(unfold)
        .eq(
            rf"\prod_{{i=1}}^{{n}} {letter}(x_i \mid \theta)",
            because=t("independent observations", "观测值相互独立"),
        )
    )
    chapter.show(product.tag(1 if letter == "P" else 2))
chapter.text(
    t(
        "A sum is easier to differentiate, and the logarithm makes one.",
        "和式更便于求导，而取对数正好把乘积变成和。",
    )
)
chapter.show(
    derive(r"\ln L(\theta \mid x_{1:n})", assume=sample)
    .substitute(product.tag(2))
    .apply(logarithms)
)
chapter.text(t("It leaves the best parameter where it was.", "取对数不会改变最优参数的位置。"))
chapter.show(
    derive(r"\arg\max_\theta L(\theta \mid x_{1:n})", assume=sample).apply(take_logs, ln=True)
)
chapter.text(
    t(
        "Now set each partial derivative to zero. That makes one equation for each parameter: "
        "$k$ parameters give $k$ equations, whatever the number $n$ of observations. A normal "
        "sample has two parameters, and so two equations.",
        "再令各偏导数为零。每个参数对应一个方程：$k$ 个参数给出 $k$ 个方程，"
        "与观测值的个数 $n$ 无关。正态样本有两个参数，因此有两个方程。",
    )
)
normal = [
    r"x_i \mid \mu, \sigma^2 \sim \mathcal{N}(\mu, \sigma^2), \quad i = 1, \dots, n",
    r"\bar{x} := \frac{1}{n} \sum_{i=1}^{n} x_i",
    r"S := \sum_{i=1}^{n} (x_i - \bar{x})^2",
    "S > 0",
]
chapter.show(solve(r"\arg\max_{\mu, \sigma^2} \ln p(x_{1:n} \mid \mu, \sigma^2)", assume=normal))
chapter.text(
    t(
        "Where no derivative vanishes, the maximum has to be found in another way.",
        "如果导数处处不为零，就得用别的办法求最大值。",
    )
)
uniform = [
    r"x_i \mid \theta \sim \mathrm{Uniform}(0, \theta), \quad i = 1, \dots, n",
    r"x_i > 0, \quad i = 1, \dots, n",
]
chapter.show(solve(r"\arg\max_\theta p(x_{1:n} \mid \theta)", assume=uniform))

A, B = events("A B")
chapter.section(t("From likelihood to posterior", "从似然到后验"))
chapter.text(
    t(
        "The probability that two events both happen can start from either of them.",
        "两个事件同时发生的概率，可以从其中任意一个算起。",
    )
)
chapter.show(derive(P(A & B)).eq(P(A) * P(B | A)).eq(P(B) * P(A | B), by=product_rule))
chapter.text(
    t("So each conditional probability determines the other.", "因此，两个条件概率可以互相推出。")
)
chapter.show(derive(P(B | A)).apply(bayes))
chapter.show(derive(P(A | B)).apply(bayes))
chapter.text(
    t(
        "If the parameter is itself treated as random, this gives its distribution after the "
        "data: likelihood times prior, up to a normalizing constant.",
        "若把参数本身也看作随机变量，就得到它在观测数据之后的分布：除去一个归一化常数，"
        "它等于似然乘以先验。",
    )
)
chapter.show(
    derive(r"p(\theta \mid x)").apply(bayes).propto(r"p(x \mid \theta) p(\theta)"), braces="bayes"
)
coin = [r"\theta \sim \mathrm{Beta}(4, 4)", r"x \mid \theta \sim \mathrm{Binomial}(10, \theta)"]
chapter.figure(
    figures.posterior(r"p(\theta \mid x)", coin, (0, 1), x=8),
    t(
        "Eight successes in ten trials. The posterior lies between the prior and the "
        "likelihood, which is scaled here to have area 1.",
        "十次试验中有八次成功。后验介于先验与似然之间；图中似然的面积已缩放为 1。",
    ),
)
