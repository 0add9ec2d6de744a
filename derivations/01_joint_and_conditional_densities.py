from bayesteps import Chapter, Table, Translated, derive, figures, prove
from bayesteps.rules import bayes, definition, normalization, total_probability, unfold


def t(english, japanese):
    return Translated(english, ja=japanese)


chapter = Chapter(
    t("Joint, marginal and conditional distributions", "同時分布・周辺分布・条件付き分布")
)

chapter.section(t("One variable", "一つの確率変数"))
chapter.text(
    t(
        "A discrete variable takes one of a list of values. Its mass function says how "
        "probable each of them is, and goes by several names.",
        "離散確率変数は、列挙できる値のどれか一つをとる。"
        "各値の起こりやすさを与えるのが確率質量関数であり、書き方は何通りかある。",
    )
)
mass = r"f(x_i) := P(X = x_i)"
chapter.show(derive("f(x_i)", assume=mass).eq("P(X = x_i)", by=unfold).tag("1.1"))
chapter.show(
    derive("P(X = x_i)", assume="p_i := P_X(x_i)").eq("P_X(x_i)").eq("p_i", by=unfold).tag("1.2")
)
chapter.text(
    t(
        "Each mass lies in the unit interval, and together they account for everything.",
        "どの質量も 0 以上 1 以下で、すべて合わせると 1 になる。",
    )
)
chapter.show(prove(r"0 \le P_X(x_i) \le 1"), tag="1.3", compact=True)
chapter.show(derive(r"\sum_{i=1}^m P_X(x_i)").eq(1, by=normalization).tag("1.4"))

continuous = r"X \text{ is continuous}"
chapter.text(
    t(
        "For a continuous variable the masses tell us nothing, since all of them vanish.",
        "連続確率変数では、一点の質量はすべて 0 なので、質量からは何も分からない。",
    )
)
chapter.show(prove("P(X = x) = 0", assume=continuous))
chapter.text(
    t(
        "Probability belongs to intervals instead, and a density gives it by integration.",
        "そのかわりに区間の確率を考える。これは密度を積分すれば得られる。",
    )
)
chapter.show(prove(r"\int_a^b f(x) \, dx = P(a \le X \le b)", assume=r"a \le b"), tag="1.5")
chapter.show(derive("p(X = x)").eq("p_X(x)").tag("1.6"))
chapter.text(
    t(
        "A density may exceed 1. It is bound only by these two conditions.",
        "密度は 1 を超えてもよい。制約は次の二つだけである。",
    )
)
chapter.show(prove(r"p_X(x) \ge 0"), tag="1.7")
chapter.show(derive(r"\int_{-\infty}^{\infty} p_X(x) \, dx").eq(1, by=normalization).tag("1.8"))

chapter.section(t("Two discrete variables", "二つの離散確率変数"))
chapter.text(
    t(
        "The subscript that names a variable can be left out wherever its value names it.",
        "値から変数が分かるときは、どの変数かを重ねて書く必要はない。",
    )
)
chapter.show(derive("P_X(X = x_i)").eq("P_X(x_i)").tag("2.1"), compact=True)
chapter.show(derive("P_Y(Y = y_j)").eq("P_Y(y_j)").tag("2.2"), compact=True)
joint = derive(r"P_{X \cap Y}(X = x_i \cap Y = y_j)").eq(r"P(X = x_i \cap Y = y_j)").tag("2.3")
chapter.text(
    t(
        "The joint mass is the probability that both variables take the values given.",
        "同時確率は、二つの変数がともに指定された値をとる確率である。",
    )
)
chapter.show(joint, compact=True)
chapter.text(t("It is a mass function of the pair.", "これは変数の組の確率質量関数になっている。"))
chapter.show(prove(r"P(x_i, y_j) \ge 0"), tag="2.4")
chapter.show(derive(r"\sum_{i=1}^m \sum_{j=1}^n P(x_i, y_j)").eq(1, by=normalization).tag("2.5"))
chapter.text(
    t(
        "Adding along a row or a column of its table leaves the mass of one variable.",
        "表を行または列に沿って足すと、一方の変数の確率が残る。",
    )
)
chapter.show(derive(r"\sum_{j=1}^n P(x_i, y_j)").eq("P(X = x_i)").tag("2.6"))
chapter.show(derive(r"\sum_{i=1}^m P(x_i, y_j)").eq("P(Y = y_j)").tag("2.7"))
masses = [[0.05, 0.10, 0.05], [0.10, 0.25, 0.15], [0.05, 0.10, 0.15]]
table = Table(["x", "y"], masses, states={"x": [1, 2, 3], "y": [1, 2, 3]})
chapter.figure(
    figures.joint_table(table),
    t("A joint mass function, with its two marginals.", "同時確率質量関数と、その二つの周辺分布。"),
)

chapter.section(t("Two continuous variables", "二つの連続確率変数"))
chapter.text(
    t(
        "All of this carries over to densities, with integrals in place of sums.",
        "和を積分に置き換えれば、同じことが密度についても成り立つ。",
    )
)
chapter.show(derive("p(x, y)").eq(r"p(X = x \cap Y = y)").tag("3.1"))
chapter.show(prove(r"p(x, y) \ge 0"), tag="3.2")
line = r"\int_{-\infty}^{\infty}"
chapter.show(derive(rf"{line} {line} p(x, y) \, dx \, dy").eq(1, by=normalization).tag("3.3"))
chapter.show(derive(rf"{line} p(X, Y) \, dY").eq("p(X)").tag("3.4"))
chapter.show(derive(rf"{line} p(X, Y) \, dX").eq("p(Y)").tag("3.5"))
chapter.text(
    t(
        "A conditional density is a slice of the joint one, rescaled to have area 1.",
        "条件付き密度は、同時密度の断面を、面積が 1 になるように拡大縮小したものである。",
    )
)
chapter.show(derive(r"p(X \mid Y = y)").apply(definition).tag("3.6"))
chapter.show(derive(r"p(Y \mid X = x)").apply(definition).tag("3.7"))
chapter.text(
    t(
        "In Figure 2 the slices differ from one another, and from the marginal.",
        "図 2 では、断面どうしが互いに異なり、周辺密度とも異なる。",
    )
)
normal = [r"y \sim \mathcal{N}(0, 1)", r"x \mid y \sim \mathcal{N}(0.7 y, 0.5)"]
chapter.figure(
    figures.joint_density("p(x, y)", normal, (-4.5, 4.5), (-3, 3), slices=[-1.5, 0, 1.5]),
    t(
        "Above, a joint density, and its contours and marginals. Below, the conditional "
        "densities along the three dashed lines, and along all such lines at once.",
        "上段は同時密度と、その等高線および周辺密度。下段は三本の破線に沿った条件付き密度と、"
        "それをすべての高さについて並べた曲面。",
    ),
)

chapter.section(t("Independence", "独立性"))
product = r"P(X = x_i \cap Y = y_j) = P(X = x_i) \cdot P(Y = y_j)"
chapter.text(
    t(
        "It is tempting to read {0} as a product of masses. In general it is not one.",
        "式{0}は各変数の確率の積だと思いたくなるが、一般にはそうならない。",
    ),
    joint,
)
chapter.show(prove(product))
chapter.text(
    t(
        "Variables for which the product rule takes this short form are called independent.",
        "乗法定理がこの簡単な形になるとき、二つの変数は独立であるという。",
    )
)
chapter.show(prove(product, assume=r"X \perp Y"), tag="4.1")
chapter.text(
    t(
        "Knowing one of them then leaves the distribution of the other as it was.",
        "このとき、一方の値を知っても他方の分布は変わらない。",
    )
)
chapter.show(derive(r"p(X \mid Y)", assume=r"X \perp Y").eq("p(X)").tag("4.2"))
chapter.show(derive(r"p(Y \mid X)", assume=r"X \perp Y").eq("p(Y)").tag("4.3"))

chapter.section(t("Bayes' theorem", "ベイズの定理"))
chapter.text(t("Write the conditional both ways round.", "条件付き密度を両方の向きで書く。"))
of_x = derive(r"p(x \mid y)").apply(definition).tag("5.1")
of_y = derive(r"p(y \mid x)").apply(definition).tag("5.2")
chapter.show(of_x).show(of_y)
chapter.text(
    t(
        "The two numerators are the same density. Solve {0} for it.",
        "二つの分子は同じ密度である。式{0}をこれについて解く。",
    ),
    of_x,
)
solved = (
    derive("p(y, x)").eq(r"\frac{p(x, y)}{p(y)} p(y)").eq(r"p(x \mid y) p(y)", by=of_x).tag("*")
)
chapter.show(solved)
chapter.text(
    t(
        "Put the result into {0}, and expand the denominator in the same terms.",
        "これを式{0}に代入し、分母も同じ量で表す。",
    ),
    of_y,
)
theorem = (
    derive(r"p(y \mid x)")
    .eq(r"\frac{p(y, x)}{p(x)}", by=of_y)
    .substitute(solved)
    .apply(total_probability, at="p(x)", over="y", integral=True)
    .tag("5.3")
)
chapter.show(theorem)
chapter.text(
    t(
        r"In inference the unknown is a parameter $\theta$ and the known value is the data $x$."
        r" With those letters, {0} takes a prior to a posterior.",
        r"推論では、未知のものはパラメータ $\theta$、既知のものはデータ $x$ である。"
        r"この記号で書けば、式{0}は事前分布を事後分布に更新する式になる。",
    ),
    theorem,
)
posterior = (
    derive(r"p(\theta \mid x)", assume=r"f(x \mid \theta) := p(x \mid \theta)")
    .apply(bayes)
    .apply(total_probability, at="p(x)", over=r"\theta", integral=True)
    .tag("5.4")
)
chapter.show(posterior, braces="bayes")
chapter.text(
    t(
        r"With the data held fixed, $p(x \mid \theta)$ is a function of the parameter, called "
        r"the likelihood. It is often given a letter of its own.",
        r"データを固定すると、$p(x \mid \theta)$ はパラメータの関数になる。これを尤度といい、"
        r"別の文字で表すことも多い。",
    )
)
chapter.show(
    derive(r"p(\theta \mid x)", assume=posterior.assumptions)
    .eq(r"\frac{f(x \mid \theta) p(\theta)}{p(x)}")
    .eq(r"\frac{f(x \mid \theta) p(\theta)}{\int f(x \mid \theta) p(\theta) \, d\theta}")
    .tag("5.5")
)
chapter.text(
    t(
        "The denominator is the marginal likelihood. The parameter has been integrated out of "
        "it, so the posterior is proportional to the likelihood times the prior.",
        "分母は周辺尤度である。パラメータは積分で消えているので、"
        "事後分布は尤度と事前分布の積に比例する。",
    )
)
chapter.show(derive(r"p(\theta \mid x)").propto(r"p(x \mid \theta) p(\theta)"), braces="bayes")
