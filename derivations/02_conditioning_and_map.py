from bayesteps import Chapter, Translated, argmax, derive, figures, p, prove, solve, variables
from bayesteps.rules import bayes, definition, drop_constant, product_rule


def t(english, japanese):
    return Translated(english, ja=japanese)


chapter = Chapter(
    t("Conditioning, Bayes' theorem and MAP estimates", "条件付け、ベイズの定理、MAP 推定")
)

chapter.section(t("Conditional probability", "条件付き確率"))
chapter.text(
    t(
        "To condition on an event is to keep its outcomes alone, and rescale them.",
        "ある事象で条件付けるとは、その事象に属する結果だけを残し、"
        "合計が 1 になるように直すことである。",
    )
)
chapter.show(derive(r"P(X \mid Y)").apply(definition))
cells = {"X, Y": "0.1", r"X, \bar{Y}": "0.4", r"\bar{X}, Y": "0.3", r"\bar{X}, \bar{Y}": "0.2"}
table = [f"P({cell}) = {number}" for cell, number in cells.items()]


def probability(event):
    return solve(f"P({event})", assume=table).derivation.result


chapter.text(
    t(
        "Two events make a table of four cells. Its margins are the sums of those cells.",
        "二つの事象から四つのマスの表ができる。周辺の値はマスの和である。",
    )
)
chapter.table(
    ["", "$Y$", r"$\bar{Y}$", t("Total", "計")],
    [
        *[
            [f"${row}$", *map(probability, (f"{row}, Y", rf"{row}, \bar{{Y}}", row))]
            for row in ("X", r"\bar{X}")
        ],
        [t("Total", "計"), probability("Y"), probability(r"\bar{Y}"), ""],
    ],
)
chapter.text(
    t(
        "A conditional probability is a cell as a share of its margin.",
        "条件付き確率は、周辺の値に占めるマスの割合である。",
    )
)
chapter.show(
    derive(r"P(X \mid Y)", assume=table)
    .apply(definition)
    .eq(r"\frac{0.1}{0.4}", because=t("from the table", "表より"))
    .eq("0.25")
)
chapter.figure(
    figures.venn(r"P(X \mid Y)", table),
    t(
        "The table as areas. A quarter of $Y$ lies in $X$.",
        "表を面積で表した図。$Y$ の四分の一が $X$ に含まれる。",
    ),
)
chapter.text(t("That margin is the total of a column.", "この周辺の値は、列の合計である。"))
chapter.show(derive("P(Y)", assume=table).eq(r"P(X, Y) + P(\bar{X}, Y)").eq("0.1 + 0.3").eq("0.4"))
chapter.text(
    t("Multiplying the two gives the cell back.", "両者を掛ければ、もとのマスの値に戻る。")
)
chapter.show(
    derive("P(X, Y)", assume=table)
    .apply(product_rule)
    .eq(r"0.25 \times 0.4", because=t("as found above", "上の結果より"))
    .eq("0.1")
)

x, y = variables("x y")
chapter.section(t("Bayes' theorem", "ベイズの定理"))
chapter.text(
    t(
        "From here on we speak of variables. A joint density factors in either order.",
        "ここからは確率変数を扱う。同時密度はどちらの順にも分解できる。",
    )
)
both_ways = derive(p(x, y)).apply(product_rule).eq(p(y | x) * p(x), by=product_rule)
chapter.show(both_ways)
chapter.text(
    t(
        "Dividing the last two lines by $p(x)$ turns one conditional into the other.",
        "最後の二行を $p(x)$ で割ると、一方の条件付き密度から他方が得られる。",
    )
)
chapter.show(prove(r"p(y \mid x) = \frac{p(x \mid y) p(y)}{p(x)}"))
chapter.text(
    t(
        "Once $x$ is observed, the denominator is a fixed number.",
        "$x$ を観測してしまえば、分母は定数である。",
    )
)
chapter.show(derive(p(y | x)).apply(bayes).apply(drop_constant, varying=y), braces="bayes")
chapter.table(
    [t("Term", "項"), t("Name", "名称"), t("What it describes", "表すもの")],
    [
        [
            p(y),
            t("prior", "事前分布"),
            t("$y$, before anything is seen", "何も観測していないときの $y$"),
        ],
        [
            p(x | y),
            t("likelihood", "尤度"),
            t("the data, if $y$ were known", "$y$ が既知の場合のデータ"),
        ],
        [
            p(y | x),
            t("posterior", "事後分布"),
            t("$y$, in the light of the data", "データを踏まえた $y$"),
        ],
        [
            p(x),
            t("evidence", "エビデンス"),
            t("the data, averaged over $y$", "$y$ について平均したデータ"),
        ],
    ],
)

chapter.section(t("Maximum likelihood and maximum a posteriori", "最尤推定と最大事後確率推定"))
chapter.text(
    t(
        "The maximum likelihood estimate (MLE) uses no prior.",
        "最尤推定値（MLE）は事前分布を使わない。",
    )
)
chapter.show(r"\hat{y}_{\mathrm{MLE}} := \arg\max_y p(x \mid y)")
chapter.text(
    t(
        "The MAP estimate is the peak of the posterior. Finding it needs no evidence.",
        "MAP 推定値は事後分布の頂点である。これを求めるのにエビデンスは要らない。",
    )
)
chapter.show(
    derive(r"\hat{y}_{\mathrm{MAP}}", assume=r"\hat{y}_{\mathrm{MAP}} := \arg\max_y p(y \mid x)")
    .eq(argmax(p(y | x), y))
    .apply(bayes)
    .apply(drop_constant)
)
chapter.table(
    [t("Estimate", "推定値"), t("Maximizes", "最大化する量"), t("Prior", "事前分布")],
    [["MLE", p(x | y), t("not used", "使わない")], ["MAP", p(x | y) * p(y), t("used", "使う")]],
)
chapter.text(
    t(
        "If the prior is the same at every value, the two estimates agree.",
        "事前分布がどの値でも等しければ、二つの推定値は一致する。",
    )
)
chapter.show(prove(r"\arg\max_y p(x \mid y) p(y) = \arg\max_y p(x \mid y)", assume="p(y) = p(y')"))
chapter.text(
    t(
        r"Take care with a prior that is uniform on a bounded range. It is zero outside that "
        r"range, so the MAP estimate equals the MLE only if the MLE lies in the range. Let $k$ "
        r"count the successes in $n$ trials. The MLE of the rate $\theta$ is the observed "
        r"frequency.",
        r"有界な範囲の一様分布を事前分布にするときは注意が要る。範囲の外では 0 なので、"
        r"MAP 推定値が MLE に等しいのは、MLE がその範囲に入るときだけである。"
        r"$n$ 回の試行での成功回数を $k$ とする。成功率 $\theta$ の MLE は観測された頻度である。",
    )
)
trials = [r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)", "0 < k < n"]
chapter.show(solve(r"\arg\max_\theta p(k \mid \theta)", assume=trials), compact=True)
chapter.text(
    t(
        "A uniform prior on the lower half of the unit interval cuts that estimate off.",
        "単位区間の下半分で一様な事前分布は、この推定値を頭打ちにする。",
    )
)
bounded = [r"\theta \sim \mathrm{Uniform}(0, 1/2)", *trials]
chapter.show(solve(r"\arg\max_\theta p(\theta \mid k)", assume=bounded), compact=True)
chapter.text(
    t(
        "So the claim that a uniform prior never moves the estimate is false.",
        "したがって、一様な事前分布なら推定値は変わらない、という主張は誤りである。",
    )
)
chapter.show(prove(r"\arg\max_\theta p(\theta \mid k) = \frac{k}{n}", assume=bounded))
