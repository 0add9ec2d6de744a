"""The named rules. Each rewrites a term, or a part of it, in either direction."""

from bayesteps.rules.named.conditionals import chain_rule, definition, product_rule
from bayesteps.rules.named.dependence import independence
from bayesteps.rules.named.equations import assumption
from bayesteps.rules.named.events import (
    arithmetic,
    by_cases,
    complement,
    inclusion_exclusion,
    numbers,
    splitting,
)
from bayesteps.rules.named.inversion import (
    bayes,
    bayes_proportional,
    bayes_with_integral,
    bayes_with_normalizer,
    bayes_with_sum,
    multi_condition_bayes,
)
from bayesteps.rules.named.marginals import marginalization, normalization, total_probability
from bayesteps.rules.named.optima import drop_constant, negate, take_logs
from bayesteps.rules.named.simplification import algebra, cancel, linearity, logarithms, unfold
from bayesteps.rules.rule import Move, Place, Rule

__all__ = [
    "Move",
    "Place",
    "Rule",
    "algebra",
    "arithmetic",
    "assumption",
    "bayes",
    "bayes_proportional",
    "bayes_with_integral",
    "bayes_with_normalizer",
    "bayes_with_sum",
    "by_cases",
    "cancel",
    "chain_rule",
    "complement",
    "definition",
    "drop_constant",
    "inclusion_exclusion",
    "independence",
    "linearity",
    "logarithms",
    "marginalization",
    "multi_condition_bayes",
    "negate",
    "normalization",
    "numbers",
    "product_rule",
    "splitting",
    "take_logs",
    "total_probability",
    "unfold",
]
