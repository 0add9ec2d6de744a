"""How a vector or a matrix shows in notation, before any shape is known."""

from collections.abc import Iterator

from bayesteps.terms import (
    Apply,
    Binder,
    Call,
    Covariance,
    Law,
    Matrix,
    Member,
    Minus,
    Named,
    Over,
    Plus,
    Power,
    Product,
    Random,
    Relation,
    Space,
    Term,
    Times,
    Variable,
)
from bayesteps.terms.names import spelling, stem

OF_ARRAYS = ("transpose", "det", "trace", "norm", "diag")
_LAWS = ("Dirichlet", "Multinomial", "Categorical", "Wishart", "InvWishart")
_SIGNS_OF_ARRAYS = {*OF_ARRAYS, *_LAWS, "identity", "≻"}
NOT_ENTRYWISE = (Covariance, Power, Call, Product)
Name = tuple[str, bool]  # and whether it is the members of the sequence that have the shape


def name_of(term: Term) -> Name | None:
    base = term.base if isinstance(term, Member) else term
    if isinstance(base, Apply):
        return (found[0] + "()", found[1]) if (found := name_of(base.function)) else None
    return (stem(base.head), base is not term) if isinstance(base, Variable | Random) else None


def shows_arrays(term: Term) -> bool:
    if term.head in _SIGNS_OF_ARRAYS and isinstance(term, Law | Call | Relation):
        return True
    if isinstance(term, Matrix | Space):
        return bool(term.args)
    return not term.kinds.isdisjoint([Law, Call, Matrix, Space]) and any(
        map(shows_arrays, term.args)
    )


def shows_bold_arrays(term: Term) -> bool:
    if not any("bold" in symbol.name for symbol in term.find(Variable)):
        return False
    return any(map(bold_factors, term.find(Times))) or any(
        map(bold_operands, term.find(*NOT_ENTRYWISE))
    )


def bold_operands(node: Term) -> list[Term]:
    """Those of Cov(𝐱, 𝐲), e^𝐀 and ∏ 𝐀_i, where the laws of numbers would fail of arrays."""
    match node:
        case Covariance():
            parts = [part for arg in node.args[1:] for part in operands(arg)]
        case Power(_, inner) | Call("exp", (inner,)) | Product(body=inner):
            parts = [part for part in operands(inner) if is_capital(part)]
        case _:
            parts = []
    return [part for part in parts if (name := name_of(part)) and "bold" in name[0]]


def bold_factors(product: Term) -> list[Term]:
    """A bold capital beside another bold symbol makes a product one of matrices."""
    parts = [part for arg in product.args for part in operands(arg)]
    bold = [part for part in parts if (name := name_of(part)) and "bold" in name[0]]
    return bold if len(bold) > 1 and any(map(is_capital, bold)) else []


def is_capital(term: Term) -> bool:
    name = name_of(term)
    parts = name and spelling(name[0])
    return bool(parts and parts.letter[0].isupper())


def operands(term: Term) -> Iterator[Term]:
    """The symbols that would make a term an array. Numbers are written first in a product."""
    match term:
        case Times(args=(*leading, last)):
            yield from (part for arg in leading for part in operands(arg) if is_capital(part))
            yield from operands(last)
        case Plus():
            for arg in term.args:
                yield from operands(arg)
        case Minus(inner) | Named(_, inner) | Over(inner, _) | Power(inner, _):
            yield from operands(inner)
        case Binder():
            yield from operands(term.body)
        case _:
            yield term
