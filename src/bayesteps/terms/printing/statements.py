"""The printing of statements, sets and tuples, which completes the printer."""

from bayesteps.terms.abbreviations import Apply
from bayesteps.terms.printing.arithmetic import Level, Printed
from bayesteps.terms.printing.probability import ProbabilityPrinter
from bayesteps.terms.probability import Density, Event, LawDensity, Random, Takes
from bayesteps.terms.statements import (
    Distributed,
    Every,
    ForEach,
    Implies,
    Independent,
    Proportional,
)
from bayesteps.terms.term import ZERO, And, Group, Relation, Term, Variable, equal


class Printer(ProbabilityPrinter):
    def _related(self, left: Term, sign: str, right: Term) -> Printed:
        sides = [self.at(side, Level.UNION).source for side in (left, right)]
        return Printed(f" {sign} ".join(sides), Level.RELATION)

    def _relation(self, term: Relation) -> Printed:
        if (
            isinstance(term.left, Apply)
            and term.left.style == "set"
            and term.head in (">", "≤")
            and term.right == ZERO
        ):
            function, point, given = term.left.args
            name = Variable(str(function.head).removesuffix("_set"))
            domain = Apply(name, given, Group()) if given.args else name
            sign = self.notation["∈" if term.head == ">" else "∉"]
            return self._related(point if point.args[1:] else point.args[0], sign, domain)
        return Printed(self.chain([term]), Level.RELATION)

    def _definition(self, term: Term) -> Printed:
        return self._related(term.args[0], self.notation[":="], term.args[1])

    def _implies(self, term: Term) -> Printed:
        sides = [self.at(side, Level.RELATION).source for side in term.args]
        return Printed(f" {self.notation['⟹']} ".join(sides), Level.LIST)

    def _proportional(self, term: Proportional) -> Printed:
        sign = self.notation["∝"]
        if term.varying and (term.style == "subscript" or not _goes_without_saying(term)):
            sign += self.notation.lowered(self.listed(term.varying))
        return self._related(term.left, sign, term.right)

    def _and(self, term: And) -> Printed:
        if term.style == "chain" and (chain := self.chain(term.args)):
            return Printed(chain, Level.RELATION)
        if (
            Density not in term.kinds
            and {Event, Random} & term.kinds
            and not ({Independent} & term.kinds)
        ):
            return self.event(term)
        parts = [self.at(part, Level.RELATION).source for part in term.args]
        return Printed(self.notation["and"].join(parts), Level.LIST)

    def _independent(self, term: Independent) -> Printed:
        def side(items: tuple[Term, ...], closed: bool) -> str:
            # A bare x stands for all its values here, so one value is always an equation.
            events = [equal(*item.args) if isinstance(item, Takes) else item for item in items]
            source = self.items(events)
            loose = len(events) > 1 or any(isinstance(item, Relation) for item in events)
            return self.notation.fenced(source) if closed and loose else source

        sign = self.notation["⊥"]
        if term.head != "p":
            sign += self.notation.lowered(self.notation.name(term.head))
        source = f"{side(term.left, True)} {sign} {side(term.right, True)}"
        return Printed(self.conditioned(source, side(term.given, False)), Level.RELATION)

    def _distributed(self, term: Distributed) -> Printed:
        density = term.density
        if density.head != "p" and len(density.targets) == 1:
            return self.show(equal(density, LawDensity(density.targets[0].args[1], term.law)))
        targets = [item.variable if isinstance(item, Takes) else item for item in density.targets]
        left = self.conditioned(self.items(targets), self.items(density.given))
        return Printed(f"{left} {self.notation['~']} {self.show(term.law).source}", Level.RELATION)

    def _opaque(self, term: Term) -> Printed:
        return Printed(term.head.latex if self.notation.is_latex else term.head.text, Level.LIST)

    def _tabulated(self, term: Term) -> Printed:
        words = self.notation.word(" as tabulated")
        return Printed(self.show(term.args[0]).source + words, Level.RELATION)

    def _kind(self, term: Term) -> Printed:
        words = self.notation.word(f" is {term.head}")
        return Printed(self.show(term.args[0]).source + words, Level.RELATION)

    def _ranged(self, statement: Term) -> str:
        """A statement that a range will follow, which would belong to the end of a longer one."""
        loose = isinstance(statement, Implies | And)
        return self.at(statement, Level.RELATION if loose else Level.LIST).source

    def _where(self, term: Term) -> Printed:
        source = self._ranged(term.args[0]) + self.notation["where"]
        return Printed(source + self.show(term.args[1]).source, Level.LIST)

    def _foreach(self, term: ForEach) -> Printed:
        index, first, last = (self.show(part).source for part in term.args[:3])
        indices = f"{index} = {first}, {self.notation['dots']}, {last}"
        return Printed(self._ranged(term.body) + self.notation["where"] + indices, Level.LIST)

    def _every(self, term: Every) -> Printed:
        if term.style != "said":
            return self.show(term.body)
        source = self._ranged(term.body) + self.notation["for all"] + self.listed(term.bound)
        return Printed(source, Level.LIST)

    def _space(self, term: Term) -> Printed:
        if term.head not in ("reals", "integers", "naturals"):
            return self._unknown(term)
        sizes = [self.at(size, Level.PRODUCT if term.args[1:] else Level.SUM) for size in term.args]
        shape = self.notation["times"].join(size.source for size in sizes)
        return Printed(self.notation[term.head] + (self.notation.raised(shape) if shape else ""))

    def _listed(self, term: Term) -> Printed:
        return self.applied("", self.listed(term.args), "{}")

    def _group(self, term: Term) -> Printed:
        return self.applied("", self.listed(term.args))

    def _bar(self, term: Term) -> Printed:
        return Printed(
            self.conditioned(*(self.listed([side]) for side in term.args)), Level.RELATION
        )

    def _matrix(self, term: Term) -> Printed:
        column, row = self.notation["next column"], self.notation["next row"]
        rows = [column.join(self.show(cell).source for cell in cells.args) for cells in term.args]
        return Printed(self.notation["matrix"] % row.join(rows))


def _goes_without_saying(statement: Proportional) -> bool:
    """Whether a bare ∝ after a density says no more than the statement: its targets vary, or
    it is a likelihood."""
    if not isinstance(density := statement.left, Density):
        return True
    targets, given = (
        {item.value for item in side if isinstance(item, Takes)}
        for side in (density.targets, density.given)
    )
    varying = set(statement.varying)
    return {value for value in targets if value.symbols} <= varying or varying <= given
