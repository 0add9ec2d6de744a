from bayesteps import Chapter, Translated, derive, figures, independent, p, variables
from bayesteps.rules import (
    bayes,
    bayes_with_normalizer,
    cancel,
    definition,
    independence,
    product_rule,
    total_probability,
)


def t(english, chinese):
    return Translated(english, zh_Hant=chinese)


chapter = Chapter(
    t(
        "Total probability, and Bayes' theorem with two conditions",
        "全機率公式與兩個條件下的貝氏定理",
    )
)
x, y, z = variables("x y z")

chapter.section(t("Joint and conditional probability", "聯合機率與條件機率"))
chapter.text(
    t(
        "When neither variable says anything about the other, their probabilities multiply.",
        "若兩個變數彼此不提供任何資訊，它們的機率就直接相乘。",
    )
)
chapter.show(derive(p(x, y), assume=independent(x, y)).apply(independence))
chapter.text(
    t(
        "Otherwise we need the share of the outcomes with $y$ that also have $x$.",
        "否則，我們得知道在 $y$ 發生的結果之中，$x$ 也發生的佔多少。",
    )
)
chapter.show(derive(p(x | y)).apply(definition))
chapter.figure(
    figures.venn(p(x | y)),
    t(
        "{0} is the share of the right circle that the overlap takes up.",
        "{0}是重疊部分在右邊圓中所佔的比例。",
    ),
    p(x | y),
)

chapter.section(t("Total probability", "全機率公式"))
chapter.text(
    t(
        "A probability that is hard to find at once can be put together from cases.",
        "不容易直接求出的機率，可以分情況算出再加總。",
    )
)
of_x = derive(p(x)).eq(r"\sum_{y_i} p(x \mid y_i) p(y_i)", by=total_probability).tag(1)
of_y = derive(p(y)).eq(r"\sum_{x_i} p(y \mid x_i) p(x_i)", by=total_probability).tag(2)
chapter.show(of_x).show(of_y)

chapter.section(t("Bayes' theorem", "貝氏定理"))
chapter.text(
    t(
        "Either variable can be the condition in the product rule.",
        "在乘法公式中，任一個變數都可以當作條件。",
    )
)
chapter.show(derive(p(x, y)).apply(product_rule).eq(p(y | x) * p(x), by=product_rule))
chapter.text(
    t(
        "Solve for each conditional in turn, and take its denominator from the cases above.",
        "依序解出兩個條件機率，分母則用上面分情況的結果代入。",
    )
)
chapter.show(derive(p(x | y)).apply(bayes).substitute(of_y, at=p(y)))
chapter.show(derive(p(y | x)).apply(bayes).substitute(of_x, at=p(x)))
chapter.text(
    t(
        "Suppose that $x$ is a robot's distance from a wall, and $y$ is what its sensor reads."
        " One reading is weighed against many distances, and all of them share the same "
        "denominator. Books on robotics therefore write it as a normalizing constant.",
        "設 $x$ 是機器人與牆的距離，$y$ 是感測器的讀數。同一筆讀數要拿來衡量許多可能的距離，"
        "而它們的分母都相同。因此，機器人學的書常把它寫成一個正規化常數。",
    )
)
chapter.show(derive(p(x | y)).apply(bayes_with_normalizer))

chapter.section(t("Two conditions", "兩個條件"))
chapter.text(
    t(
        "With a second observation $z$, the theorem keeps its form, given $z$ throughout.",
        "多了第二個觀測值 $z$，定理的形式不變，只是每一項都以 $z$ 為條件。",
    )
)
chapter.show(
    derive(p(x | y, z))
    .apply(definition)
    .eq(p(y | x, z) * p(x, z) / (p(y | z) * p(z)), by=product_rule)
    .apply(product_rule, at=p(x, z))
    .apply(cancel)
)
chapter.text(
    t("The product rule can be conditioned in the same way.", "乘法公式也能用同樣的方式加上條件。")
)
chapter.show(
    derive(p(x, y | z))
    .apply(definition)
    .apply(product_rule, on=[x, z])
    .apply(product_rule, at=p(x, z))
    .apply(cancel)
)
