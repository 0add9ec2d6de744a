"""The printing of densities, events, averages and the operators that bind a symbol."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

from bayesteps.errors import TermError
from bayesteps.terms.abbreviations import (
    Average,
    Entropy,
    Expectation,
    Information,
    Named,
    Variance,
)
from bayesteps.terms.binders import (
    Counted,
    Derivative,
    Extreme,
    Integral,
    Optimum,
    Product,
    Sum,
    Total,
)
from bayesteps.terms.names import is_value_name, spelling, stem
from bayesteps.terms.printing.arithmetic import ArithmeticPrinter, Level, Printed
from bayesteps.terms.probability import LABEL, Density, Event, LawDensity, Takes
from bayesteps.terms.sequences import Block, Indexed, Member, base_of
from bayesteps.terms.statements import Independent
from bayesteps.terms.substitution import substitute
from bayesteps.terms.term import (
    INFINITY,
    ONE,
    And,
    Not,
    Number,
    Or,
    Relation,
    Term,
    Times,
    Variable,
    conjuncts,
)

_LETTERS = {"p": ("P", "Pr", "f"), "q": ("Q",)}  # what an author may write for each distribution


class ProbabilityPrinter(ArithmeticPrinter):
    def is_bare(self, takes: Takes) -> bool:
        """Whether the value alone says which variable it belongs to."""
        variable, value = takes.args
        if isinstance(variable, Indexed) and variable.args[1:] != value.args[1:]:
            return False
        base = base_of(value)
        if not isinstance(base, Variable) or not isinstance(name := base_of(variable).head, str):
            return False
        if isinstance(value, Indexed) and not isinstance(variable, Indexed):
            return isinstance(value, Member) and is_value_name(base.name, name)
        # Outside its sum, and with no X to belong to, x_i would be a variable of its own.
        subscripted = stem(base.name) != stem(name) and base.name[0] == name[0].lower() == name[0]
        return is_value_name(base.name, name) and (not subscripted or value in self.bound)

    def equation(self, takes: Takes) -> Printed:
        variable = replace(self, bound={}).show(takes.variable).source
        value = self.at(takes.value, Level.SUM).source
        return Printed(f"{variable} = {value}", Level.RELATION)

    def _takes(self, term: Takes) -> Printed:
        variable, value = self.show(term.variable), self.show(term.value)
        if variable == value or (term.style != "equation" and self.is_bare(term)):
            return value
        return self.equation(term)

    def items(self, items: Sequence[Term], joint: str = ", ") -> str:
        """The arguments on one side of a bar."""
        variables = [item.variable for item in items if isinstance(item, Takes)]
        printed: list[str] = []
        rest = list(items)
        while rest:
            item = rest.pop(0)
            shown = item.value if isinstance(item, Takes) and self.is_bare(item) else item
            if isinstance(item, Takes) and variables.count(item.variable) > 1:
                printed.append(self.equation(item).source)
            elif isinstance(shown, Block) and rest and (gap := _gap(item, rest[0])) is not None:
                printed.append(self.indexed(shown, "-" + self.script(gap)).source)
                rest.pop(0)
            elif isinstance(shown, Block) and shown.style == "dots":
                first, last = (self.show(Member(shown.base, end)).source for end in shown.args[1:])
                printed.append(f"{first}, {self.notation['dots']}, {last}")
            else:
                event = self.event(item)
                loose = joint != ", " and isinstance(item, And | Or)
                printed.append(self.notation.fenced(event.source) if loose else event.source)
        return joint.join(printed)

    def conditioned(self, targets: str, given: str) -> str:
        return targets + self.notation["bar"] + given if given else targets

    def event(self, term: Term) -> Printed:
        if not isinstance(term, And | Or):
            return self.show(term)
        if not term.args:
            nothing = r"\emptyset" if self.notation.is_latex else "∅"
            sure = isinstance(term, And)
            return Printed(self.notation.name("Omega") if sure else nothing, Level.ATOM)
        if term.style == "chain" and isinstance(term, And) and (chain := self.chain(term.args)):
            return Printed(chain, Level.RELATION)
        sign, level = ("cup", Level.UNION) if isinstance(term, Or) else ("cap", Level.INTERSECTION)
        parts = map(self.event, term.args)
        sources = [
            part.source if part.level > Level.INTERSECTION else self.notation.fenced(part.source)
            for part in parts
        ]
        return Printed(self.notation[sign].join(sources), level)

    _or = event

    def _not(self, term: Not) -> Printed:
        notation, operand = self.notation, self.event(term.operand)
        if isinstance(term.operand, Independent):
            return operand._replace(
                source=operand.source.replace(notation["⊥"], notation["dependent"])
            )
        closed = operand.source if operand.level == Level.ATOM else notation.fenced(operand.source)
        if term.style == "c":
            return Printed(closed + notation.raised("c"), Level.POWER)
        if term.style == "neg" or Event not in term.kinds:
            return Printed(notation["neg"] % closed, Level.PREFIX)
        short = isinstance(term.operand, Event) and len(term.operand.head) == 1
        short |= not notation.is_latex and operand.level == Level.ATOM
        sign = notation["complement" if short else "long complement"]
        return Printed(sign % operand.source, Level.POWER)

    def chain(self, links: Sequence[Term]) -> str:
        """a ≤ b < c, or nothing if the statements do not link up."""
        if not all(isinstance(link, Relation) for link in links) or any(
            left.args[1] != right.args[0] for left, right in pairwise(links)
        ):
            return ""
        sides = [self.at(link.args[1], Level.UNION).source for link in links]
        signs = [
            self.notation.signs.get(link.head) or self.notation.word(link.head) for link in links
        ]
        rest = "".join(f" {sign} {side}" for sign, side in zip(signs, sides, strict=True))
        return self.at(links[0].args[0], Level.UNION).source + rest

    def _density(self, term: Density) -> Printed:
        notation, targets, given = self.notation, term.targets, term.given
        letter = term.style if term.style in _LETTERS.get(term.head, ()) else term.head
        name = notation["Pr"] if letter == "Pr" else notation.name(letter)
        labelled = targets and not _without_tail(term.arguments, "subscript")
        stated = term.args[1].style == "labelled"  # P_X(X = x)
        stated &= all(item.style == "equation" for item in term.arguments)
        if (labelled or stated) and all(
            self.show(base_of(item.args[0])).source.istitle() for item in term.arguments
        ):  # p_{X|Y}(x | y)
            sides = (targets, given)
            variables = [self.listed(item.args[0] for item in side) for side in sides]
            values = [self.listed(item.args[1] for item in side) for side in sides]
            if stated:
                joint = notation["cap"] if term.args[0].style == "cap" else ", "
                variables = [side.replace(", ", joint) for side in variables]
                values = [self.items(side, joint) for side in sides]
            name = (
                notation.name(letter, self.conditioned(*variables))
                if letter != "Pr"
                else (name + notation.lowered(self.conditioned(*variables)))
            )
            return self.applied(name, self.conditioned(*values))
        below = given[len(_without_tail(given, "subscript")) :]
        if len(below) == 1 and below[0].args[0] == LABEL:  # p_{t-1}(x)
            name, given = name + notation.lowered(self.script(below[0].args[1])), given[:-1]
        elif below and all(self.is_bare(cast(Takes, item)) for item in below):  # p_θ(x)
            name, given = name + notation.lowered(self.items(below)), given[: -len(below)]
        conditions = _without_tail(given, "parameter")
        joints = [notation["cap"] if group.style == "cap" else ", " for group in term.args]
        inside = self.conditioned(self.items(targets, joints[0]), self.items(conditions, joints[1]))
        if parameters := given[len(conditions) :]:
            inside += "; " + self.items(parameters)
        return self.applied(name, inside)

    def _law(self, term: Term, value: str = "") -> Printed:
        normal = term.head == "Normal"
        name = self.notation["Normal"] if normal else self.notation.operator(str(term.head))
        return self.applied(name, value + self.listed(term.args))

    def _lawdensity(self, term: LawDensity) -> Printed:
        bar = "; " if term.style == "semicolon" else self.notation["bar"]
        return self._law(term.law, self.show(term.value).source + bar)

    def _apply(self, term: Term) -> Printed:
        function, arguments, given = term.args
        if term.style == "indices" and isinstance(function, Variable) and not given.args:
            return self._variable(function, ",".join(map(self.script, arguments.args)))
        rows = [row for row in given.args if isinstance(row, Member)]
        if term.style == "entry" and [row.index for row in rows] == [*arguments.args[:1]]:
            return self.indexed(rows[0], ",".join(map(self.script, arguments.args)))
        inside = self.items(arguments.args)
        if given.args:
            inside += "; " if term.style == "semicolon" else self.notation["bar"]
        return self.applied(self.at(function, Level.POWER).source, inside + self.items(given.args))

    def _named(self, term: Term) -> Printed:
        return self.show(term.args[0])

    # Averages

    def _expectation(self, term: Average) -> Printed:
        notation, weight = self.notation, term.weight
        if isinstance(term, Expectation):
            name, pair = notation["expectation"], "[]"
        else:
            name, pair = notation.operator("Var" if isinstance(term, Variance) else "Cov"), "()"
        variables = [takes.variable for takes in term.over]
        free = {symbol.name for symbol in term.symbols.difference(map(base_of, term.bound))}
        clash = any(base_of(variable).head in free for variable in variables)
        # In E[p(x | z)], nothing says which of x and z is averaged over.
        values = {node.value for node in term.body.walk() if isinstance(node, Takes)}
        values = {value for value in values if value.symbols <= term.body.symbols}
        clash |= bool(values - {node.value for node in weight.walk() if isinstance(node, Takes)})
        if term.over and (term.style == "subscript" or weight.head != "p" or clash):
            inner = self.binding(term.bound)
            name += notation.lowered(inner.show(weight).source)
            return self.applied(name, inner.listed(term.args[1:]), pair)
        inside = self.binding(term.bound, variables).listed(term.args[1:])
        return self.applied(name, self.conditioned(inside, self.items(weight.given)), pair)

    _variance = _covariance = _expectation

    def _divergence(self, term: Average) -> Printed:
        sides = [self.binding(term.bound).show(side).source for side in term.args]
        return self.applied(self.notation.operator("KL"), self.notation["against"].join(sides))

    def _entropy(self, term: Entropy | Information) -> Printed:
        weight, *parts = cast(tuple[Density, ...], term.args)
        if parts == [weight] and (term.style == "density" or weight.head != "p"):
            return self.applied("H", self.binding(term.bound).show(weight).source, "[]")
        if not all(isinstance(part, Density) and part.head == "p" for part in term.args) or (
            {item for part in parts for item in part.arguments} != set(weight.arguments)
            or any(set(part.given) != set(parts[0].given) for part in parts)
            or any(item in weight.given for part in parts for item in part.targets)
        ):
            return self.show(term.meaning)
        inner = self.binding(term.bound, [takes.variable for takes in term.over])
        given = [
            self.equation(item)
            if item in weight.given and isinstance(item, Takes)
            else inner.event(item)
            for item in parts[0].given
        ]
        inside = "; ".join(inner.items(part.targets) for part in parts)
        inside = self.conditioned(inside, ", ".join(item.source for item in given))
        return self.applied("H" if isinstance(term, Entropy) else "I", inside)

    _information = _entropy

    # Operators that bind

    def _operator(
        self, sign: str, body: Term, reach: Level = Level.PRODUCT, loosest: Level = Level.QUOTIENT
    ) -> Printed:
        printed = self.show(body)
        if printed.level < loosest:
            pair = "[]" if "(" in printed.source and printed.level == Level.SUM else "()"
            printed = Printed(self.notation.fenced(printed.source, pair))
        return Printed(f"{sign} {printed.source}", Level.PREFIX, min(reach, printed.reach))

    def _limits(self, sign: str, below: str, above: str = "") -> str:
        if self.notation.is_latex:
            return f"{self.notation[sign]}_{{{below}}}" + (f"^{{{above}}}" if above else "")
        source = self.notation[sign] + self.notation.lowered(below)
        return source + ("^" + self.notation.grouped(above) if above else "")

    def _integrated(self, sign: str, body: Term, symbol: Term) -> Printed:
        differential = self.notation["differential"] % self.show(symbol).source
        source = self._operator(sign, body).source + self.notation["thin"] + differential
        return Printed(source, Level.PREFIX, Level.PRODUCT)

    def _total(self, term: Total) -> Printed:
        inner, value = self.binding(term.bound), term.takes.value
        if term.style == "line":
            sign = self._limits("integral", self.script(-INFINITY), self.script(INFINITY))
            return inner._integrated(sign, term.body, value)
        if term.style == "integral":
            return inner._integrated(self.notation["integral"], term.body, value)
        if counted := _listing(term):
            index, first, last = counted
            sign = self._limits("sum", f"{index}={first}", last)
            return inner._operator(sign, term.body)
        return inner._operator(self._limits("sum", inner.script(value)), term.body)

    def _integral(self, term: Integral) -> Printed:
        sign = self._limits("integral", self.script(term.first), self.script(term.last))
        return self.binding(term.bound)._integrated(sign, term.body, term.index)

    def _sum(self, term: Counted) -> Printed:
        if term.style == "dots" and (dotted := self._dotted(term)):
            return dotted
        inner = self.binding(term.bound)
        below = f"{inner.script(term.index)}={self.script(term.first)}"
        sign = self._limits(
            "sum" if isinstance(term, Sum) else "product", below, self.script(term.last)
        )
        # ∏ p(x_i | θ) p(θ) is read with its last factor outside.
        loose = isinstance(term.body, Times) and term.index not in term.body.args[-1].symbols
        loosest = Level.PREFIX if loose and isinstance(term, Product) else Level.QUOTIENT
        return inner._operator(sign, term.body, loosest=loosest)

    _product = _sum

    def _dotted(self, term: Counted) -> Printed | None:
        if term.index not in term.body.symbols or not isinstance(term.first, Number):
            return None
        try:
            ends = [substitute(term.body, {term.index: end}) for end in (term.first, term.last)]
        except TermError:
            return None
        first, last = (self.show(_with_single_members(end)) for end in ends)
        if min(first.level, first.reach) < (
            Level.PRODUCT if isinstance(term, Sum) else Level.POWER
        ):
            return None
        if isinstance(term, Sum):
            return Printed(f"{first.source} + {self.notation['cdots']} + {last.source}", Level.SUM)
        return Printed(f"{first.source} {self.notation['cdots']} {last.source}", Level.PREFIX)

    def _extreme(self, term: Extreme) -> Printed:
        inner = replace(self.binding(term.bound), small=True)
        below = inner.chain([term.first <= term.index, term.index <= term.last])
        sign = self._limits("max" if term.head == "max" else "min", below)
        return self.binding(term.bound)._operator(sign, term.body, Level.SUM)

    def _optimum(self, term: Optimum) -> Printed:
        if term.head not in ("argmax", "argmin", "max", "min"):
            return self._unknown(term)
        inner = self.binding(term.bound)
        small = replace(inner, small=True)
        below = small.listed(term.bound)
        if links := [link for constraint in term.constraints for link in conjuncts(constraint)]:
            chain = small.chain(links)
            # 0 ≤ θ ≤ 1 and θ > 0 name their variable themselves.
            obvious = chain and len(links) <= 2 and term.bound == links[-1].args[:1]
            below = chain if obvious else f"{below} : {chain or small.listed(links)}"
        if not term.head.startswith("arg"):
            return inner._operator(self._limits(term.head, below), term.body, Level.SUM)
        below = below if self.notation.is_latex else self.notation.grouped(below)
        return inner._operator(self.notation[term.head] % below, term.body, Level.SUM)

    def _derivative(self, term: Derivative) -> Printed:
        inner = self.binding(term.bound)
        symbol = inner.show(term.symbol).source
        sign = self.notation["derivative" if term.style == "d" else "partial"] % symbol
        printed = inner._operator(sign, term.body)
        if isinstance(term.body, Named) and not term.body.label.args and term.style != "d":
            name = inner.show(term.body).source
            printed = Printed(self.notation["partial of"] % (name, symbol), Level.QUOTIENT)
        if term.at == term.symbol:
            return printed
        point = self.notation.lowered(f"{symbol} = {self.script(term.at)}")
        return Printed(self.notation["evaluated"] % printed.source + point, Level.POWER)


def _with_single_members(term: Term) -> Term:
    single = isinstance(term, Block) and term.first == term.last
    return Member(*term.args[:2]) if single else term.map(_with_single_members)


def _without_tail(items: tuple[Term, ...], style: str) -> tuple[Term, ...]:
    while items and isinstance(items[-1], Takes) and items[-1].style == style:
        items = items[:-1]
    return items


def _gap(left: Term, right: Term) -> Term | None:
    """The i for which two neighbours are the halves of x_{-i}."""
    left, right = (item.value if isinstance(item, Takes) else item for item in (left, right))
    if not (isinstance(left, Block) and isinstance(right, Block)):
        return None
    gap = Member(left.base, left.last + 1).index
    halves = left.style == right.style == "except" and left.first == ONE
    adjacent = right == Block(left.base, gap + 1, right.last)
    return gap if halves and adjacent and not gap.args else None


def _listing(total: Total) -> tuple[str, str, str] | None:
    """The index and limits of a sum that lists the values x_i, if its last limit is only a name."""
    limits = re.fullmatch(r"sum:([01]):([A-Za-z])", total.style)
    value = total.takes.value
    parts = spelling(value.name) if isinstance(value, Variable) else None
    index = (parts.subscript or value.head) if parts else ""
    if not (limits and re.fullmatch("[a-z]", index)):
        return None
    taken = {symbol.name for symbol in total.symbols}
    if taken & {index, limits[2]} or value not in total.body.symbols:
        return None
    return index, limits[1], limits[2]
