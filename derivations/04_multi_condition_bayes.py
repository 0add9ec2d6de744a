from bayesteps import (
    Chapter,
    Translated,
    argmax,
    derive,
    events,
    figures,
    independent,
    p,
    prove,
    variables,
)
from bayesteps.rules import (
    cancel,
    definition,
    drop_constant,
    independence,
    product_rule,
    unfold,
)


def t(english, chinese):
    return Translated(english, zh_Hans=chinese)


chapter = Chapter(
    t(
        "Bayes' theorem with several conditions, and state estimation",
        "多条件的贝叶斯定理与状态估计",
    )
)
x, y, v = variables("x y v")
A, B, C, T = events("A B C T")

chapter.section(t("One condition", "一个条件"))
chapter.text(
    t(
        "A joint density is a conditional times a marginal, whichever variable comes first.",
        "无论先取哪个变量，联合密度都等于条件密度乘以边缘密度。",
    )
)
chapter.show(derive(p(x, y)).apply(product_rule).eq(p(y | x) * p(x), by=product_rule))
chapter.text(t("Bayes' theorem follows at once.", "由此立即得到贝叶斯定理。"))
chapter.show(prove(r"p(x \mid y) = \frac{p(y \mid x) p(x)}{p(y)}"))

chapter.section(t("Several conditions", "多个条件"))
chapter.text(
    t(
        r"Two conditions are one event, $T := B \cap C$, so the definition covers them.",
        r"两个条件可以合成一个事件 $T := B \cap C$，所以定义照样适用。",
    )
)
quotient = derive(p(A | B, C)).let(T, B & C).eq(p(A | T), by=unfold).apply(definition).apply(unfold)
chapter.show(quotient)
chapter.text(
    t(
        "Factor the numerator and the denominator, starting from the same event.",
        "从同一个事件出发，分别分解分子和分母。",
    )
)
joint = (
    derive(p(A, B, C))
    .eq(p(C, A, B))
    .apply(product_rule, on=[A, B])
    .apply(product_rule, at=p(A, B))
    .tag(1)
)
pair = derive(p(B, C)).apply(product_rule, on=B).tag(2)
chapter.show(joint).show(pair)
chapter.text(t("In their ratio, that event drops out.", "两式相除，该事件的概率就约去了。"))
ratio = (joint / pair).apply(cancel).tag(3)
chapter.show(ratio)

chapter.section(t("The MAP estimate of a state", "状态的 MAP 估计"))
chapter.text(
    t(
        "Let $x$ be the state of a system, $v$ its input and $y$ a measurement of it. Equation"
        " {0}, for these variables, makes a rule that rewrites the posterior.",
        "设 $x$ 是系统的状态，$v$ 是输入，$y$ 是对状态的测量。把式{0}用于这些变量，就能改写后验。",
    ),
    ratio,
)
two_conditions = (
    derive(p(A | B, C)).apply(definition).substitute(ratio).as_rule(t("equation (3)", "式 (3)"))
)
estimate = r"\hat{x} := \arg\max_x p(x \mid v, y)"
chapter.show(
    derive(r"\hat{x}", assume=[estimate, independent(y, v, given=x)])
    .eq(argmax(p(x | v, y), x), by=unfold)
    .apply(two_conditions)
    .apply(drop_constant)
    .apply(independence)
)
system = r"p(v, x, y) = p(v) p(x \mid v) p(y \mid x)"
chapter.figure(
    figures.graph(system, ["v", "y"]),
    t("The input reaches the measurement only through the state.", "输入只通过状态影响测量。"),
)
chapter.text(
    t(
        r"The last step is often explained by saying that the measurement is unrelated to the "
        r"input. What it needs is $y \perp v \mid x$: the input tells us nothing more about the"
        r" measurement once the state is known. Plain independence is not enough.",
        r"最后一步常被解释成“测量与输入无关”。它真正需要的是 $y \perp v \mid x$："
        r"一旦知道状态，输入就不再提供关于测量的信息。仅有无条件的独立性是不够的。",
    )
)
chapter.show(
    prove(
        r"\arg\max_x p(x \mid v, y) = \arg\max_x p(y \mid x) p(x \mid v)",
        assume=independent(y, v),
    )
)
