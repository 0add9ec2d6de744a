"""Laws of algebra that fail at zeros, signs or bound values, with random terms in their holes."""

import re
from random import Random

ATOMS = r"""p(x); p(y); p(x, y); p(x \mid y); p(y \mid x); p(y \mid x, z); p(x, z); q(x);
    q(x \mid y); p(x); p(y);
    p(x, y); p(x \mid y); f(x); f(y); x; y; a; b; 2; 1; 0; P(E); P(E \mid x)"""

SHAPES = r"""A B; A B; \frac{A}{B}; (A + B); (A - B); (1 - A); (\log A); (A)^2; \sqrt{A}; e^{A};
    (\sum_x A); (\sum_y A B); (\sum_x p(x) A); \mathbb{E}_{p(x)}[A]; \mathbb{E}_{q(x)}[A]"""

LAWS = r"""\frac{A}{A} = 1; \frac{A B}{A} = B; \frac{A B}{A C} = \frac{B}{C}; \frac{A A}{A} = A;
    \frac{A}{B} B = A; \frac{1}{\frac{1}{A}} = A; \frac{A}{\frac{B}{C}} = \frac{A C}{B};
    \frac{A}{B} + C = \frac{A + B C}{B}; \frac{1}{A} + \frac{1}{B} = \frac{A + B}{A B};
    \frac{A + B}{A + B} C = C; (A)^{-1} A = 1; (A)^{0} = 1; (A)^{a} (A)^{b} = (A)^{a + b};
    \log(A B) = \log(A) + \log(B); \log \frac{A}{B} = \log(A) - \log(B); \log((A)^2) = 2 \log(A);
    A \log(A B) = A \log(A) + A \log(B); A \log \frac{A}{B} = -A \log \frac{B}{A};
    C \log \frac{A}{B} = C \log(A) - C \log(B); e^{\log(A)} = A; \log(e^{A}) = A;
    \sqrt{(A)^2} = A; \sqrt{A B} = \sqrt{A} \sqrt{B}; (\sqrt{A})^2 = A;
    \sum_x A B = A \sum_x B; \sum_x (A + B) = (\sum_x A) + \sum_x B; \sum_x A = A;
    \sum_x \frac{A}{B} = \frac{\sum_x A}{B}; \sum_x \sum_y A B = \sum_y \sum_x A B;
    \sum_x \sum_y A B = (\sum_x A) \sum_y B; (\sum_x A) \sum_x B = \sum_x A B;
    \sum_x \frac{A B}{A} = \sum_x B; \sum_x A \frac{B}{B} = \sum_x A; \sum_x p(x \mid y) A = A;
    \sum_x q(x) \frac{p(x)}{q(x)} A = \sum_x p(x) A; \sum_y p(y) A B = A \sum_y p(y) B;
    \sum_x A \log(B C) = (\sum_x A \log(B)) + \sum_x A \log(C); \frac{\sum_x A}{\sum_x A} = 1;
    \mathbb{E}_{p(x)}[A B] = A \mathbb{E}_{p(x)}[B]; \mathbb{E}_{q(x)}[A] = A;
    \mathbb{E}_{q(x)}[\log(A)] \le \log(\mathbb{E}_{q(x)}[A]); \log(A) \le A - 1;
    A > 0; A \ge 0; A \ne 0; A \le 1; A B \le A; A + B \ge A; A + B > 0; \frac{A}{B} \ge A;
    \sum_x A > 0; \sum_x A \ge A; \log(A) \le 0; (A)^2 > 0; \frac{A}{A + B} \le 1; \frac{A}{A} > 0;
    A B \propto_x A; \frac{A}{B} \propto_x A; \sum_y A B \propto_x \sum_y A;
    \arg\max_x A B = \arg\max_x A; \arg\max_x \log(A) = \arg\max_x A;
    \arg\max_x (A + B) = \arg\max_x A; \arg\max_x \frac{1}{A} = \arg\min_x A;
    \arg\max_x \log(A B) = \arg\max_x (\log(A) + \log(B)); \arg\max_x (A)^2 = \arg\max_x A"""

FACTS = r"""a > 0; b \ne 0; a \ge 0; a < 0; p(x) > 0; q(x) > 0; p(x, y) > 0; x \perp y; f(x) > 0"""


def tempting_claim(seed: int) -> tuple[str, list[str]]:
    """A claim, true or false, and its assumptions."""
    rng = Random(seed)

    def filled(template: str, depth: int) -> str:
        terms = {hole: term(depth) for hole in "ABC"}
        return re.sub("[ABC]", lambda hole: "{" + terms[hole[0]] + "}", template)

    def term(depth: int) -> str:
        deeper = depth and rng.random() < 0.35
        return filled(_one_of(SHAPES, rng), depth - 1) if deeper else f"({_one_of(ATOMS, rng)})"

    return filled(_one_of(LAWS, rng), 2), [_one_of(FACTS, rng)] * (rng.random() < 0.4)


def _one_of(listed: str, rng: Random) -> str:
    return rng.choice(listed.split(";")).strip()
