"""Writing a form as a book would. Nothing here is trusted: the kernel checks what comes of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations

from bayesteps.algebra.context import Context
from bayesteps.algebra.forms import (
    E_ATOM,
    PI_ATOM,
    Atom,
    Exponent,
    Form,
    Rational,
    Unsupported,
    as_exponent,
    as_form,
    constant_part,
    of_atom,
)
from bayesteps.algebra.rational import expanded, operand, reduced, replaced
from bayesteps.algebra.sign import NONZERO, POSITIVE
from bayesteps.algebra.sums import count, regrouped, with_body
from bayesteps.terms import (
    EULER,
    HALF,
    ONE,
    ZERO,
    Apply,
    Binder,
    Call,
    Density,
    Extreme,
    Group,
    Integral,
    Law,
    LawDensity,
    Member,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    base_of,
    fraction,
    plus,
    times,
)

_HALF = Fraction(1, 2)
Powers = list[tuple[Term, Exponent]]


def size(term: Term) -> int:
    """Roughly, how much ink it takes."""
    if isinstance(term, Named | Member | Density):
        return 1
    own = 0 if isinstance(term, Times | Plus | Minus) else 1
    return own + sum(map(size, term.args)) + (len(term.args) - 1) * isinstance(term, Plus)


class Writer:
    """Terms and factors come in the order in which `like` first shows their symbols."""

    def __init__(self, context: Context, like: Term, keep: Iterable[Term] = ()) -> None:
        self.context, self.like, self.keep = context, like, tuple(keep)
        self.order = {node: at for at, node in enumerate(dict.fromkeys(like.walk()))}
        self.written: dict[Form, Term] = {}
        self.folds: list[dict[Atom, Form]] = []
        for named in sorted(self.keep, key=lambda term: sum(1 for _ in term.walk())):
            self._learn(named)

    def _learn(self, named: Term) -> None:
        """Solve a definition for its largest atom, as Σ x_i = n x̄."""
        context = self.context
        if not context.is_scalar(named):
            return
        form, label = context.normal(named), Atom("~" + context.keys.of(named), named)
        for fold in self.folds:
            form = self._folded(form, fold)
        for atom in sorted(form.atoms(), key=lambda a: (a.startswith("~"), -len(a))):
            parts = form.by_powers(atom)
            rest = parts.pop(None, Form())
            if parts.keys() == {1} and not atom.solid and context.shows(parts[1], NONZERO):
                value = (of_atom(label) - rest) * context.factor(parts[1]) ** -1
                return self.folds.append({atom: expanded(value, context)})

    def _folded(self, form: Form, fold: dict[Atom, Form]) -> Form:
        return reduced(expanded(replaced(form, fold, self.context), self.context), self.context)

    def term(self, term: Term) -> Term:
        if term in self.keep or type(term) is Variable:
            return term
        if isinstance(term, Group | Law | Relation):
            return term.map(self.term)
        try:
            single = isinstance(term, Times | Over | Power) and self.context.factored(term)
            if single and not all(type(e) is int for _, e in single.powers()):
                return self.form(single)
            return self.form(self.context.normal(term))
        except Unsupported:
            return term

    def form(self, form: Form) -> Term:
        """The shortest of the ways to write it, with a name wherever that is no longer."""
        if form not in self.written:
            self.written[form] = best = self._unfolded(form)
            current = form
            for fold in self.folds:
                if not fold.keys().isdisjoint(current.atoms()):
                    folded = self._folded(current, fold)
                    # A sum is always worth a name, and a later name may need this one.
                    always = any(isinstance(atom.term, Binder) for atom in fold)
                    if size(other := self._unfolded(folded)) <= size(best):
                        best, current = other, folded
                    elif always:
                        current = folded
            self.written[form] = best
        return self.written[form]

    def _unfolded(self, form: Form) -> Term:
        if not form:
            return ZERO
        ways = [self._product(form)] if len(form) == 1 else [self._sum(form)]
        single = self.context.factor(form)
        if len(single) == 1 and single != form:
            bare = [(a.inner, e) for a, e in single.powers()] in ([(form, 1)], [(-form, 1)])
            ways += [] if bare and abs(single.single[1]) == 1 else [self._product(single)]
        return min(ways, key=size)

    # Sums.

    def _sum(self, form: Form) -> Term:
        ways = [self._terms(form), *self._regrouped(form), *self._squares(form)]
        return min(map(self._joined, ways), key=size)

    def _terms(self, form: Form) -> list[Term]:
        """Logarithms with one coefficient join, and what has a denominator is taken together."""
        terms, form = self._logarithms(form)
        apart = Form()
        for atom in form.atoms():
            parts = form.by_powers(atom)
            if parts.keys() == {None, 1} and len(slope := reduced(parts[1], self.context)) == 1:
                if all(a.inner is None for a in slope.atoms()):
                    apart, form = apart + slope * of_atom(atom), parts[None]
        if (apart or terms) and len(form) > 1:
            terms.append(self.form(form))
        else:
            apart += form
        return terms + [self._product(Form([item])) for item in apart.items()]

    def _logarithms(self, form: Form) -> tuple[list[Term], Form]:
        groups: dict[Form, Powers] = {}
        for atom in form.atoms():
            parts, inner = form.by_powers(atom), operand(atom, "log")
            if inner is None or not parts.keys() <= {None, 1} or not self.context.holds(inner > 0):
                continue
            slope, form = reduced(parts[1], self.context), parts.get(None, Form())
            if isinstance(inner, Call) and inner.head == "abs":
                inner, slope = inner.args[0] ** 2, slope * _HALF
            flipped = -slope in groups
            groups.setdefault(-slope if flipped else slope, []).append(
                (inner, -1 if flipped else 1)
            )
        terms = []
        for slope, powers in groups.items():
            if slope and _is_negative(slope) and any(e == -1 for _, e in powers):
                slope, powers = -slope, [(base, -e) for base, e in powers]
            inner = self.term(times(*[Power(base, self.form(as_form(e))) for base, e in powers]))
            terms.append(_scaled(self.form(slope), Call("log", inner)))
        return terms, form

    def _regrouped(self, form: Form) -> Iterator[list[Term]]:
        """Σ x_i² - 2μ Σ x_i + n μ² as Σ (x_i - μ)²."""
        context = self.context
        if sum(isinstance(atom.term, Sum) for atom in form.atoms()) < 2:
            return
        for binder, body, rest in regrouped(form, context):
            if isinstance(binder, Sum) and len(body) > 1:
                if length := count(binder, context).lone:
                    parts = rest.by_powers(length)
                    shared = parts.get(1, Form())
                    body, rest = body + shared, rest - shared * of_atom(length)
                inner = self._under(binder)
                monomial, c = inner.context.factor(body).single
                free = tuple(p for p in monomial if context.is_free(p[0].term, binder))
                free = tuple(p for p in free if not isinstance(p[1], Form))
                bound = Form({tuple(p for p in monomial if p not in free): 1})
                whole = with_body(binder, inner._product(bound))
                others = [self.form(rest)] if rest else []
                yield [*others, _scaled(self._product(Form({free: c})), whole)]

    def _squares(self, form: Form) -> Iterator[list[Term]]:
        context = self.context
        for atom in sorted(form.atoms(), key=self._rank) if len(form) > 3 else ():
            parts = form.by_powers(atom)
            if parts.keys() == {None, 1, 2} and len(a := parts[2]) == 1 == len(b := parts[1]):
                last = expanded(b * b * a**-1 * Fraction(1, 4), context)
                if len(rest := parts[None] - last) < len(parts[None]):
                    yield [self._product(context.factor(form - rest)), self.form(rest)]
                    return

    def _joined(self, terms: list[Term]) -> Term:
        flat = plus(*[term for term in terms if term != ZERO])
        if not isinstance(flat, Plus):
            return flat

        def place(term: Term) -> tuple[bool, bool, bool, int]:
            late = not term.kinds.isdisjoint([Sum, Total, Integral]) and Named not in term.kinds
            return not term.symbols, isinstance(term, Minus), late, self._first_seen(term)

        ordered = sorted(flat.args, key=place)
        lead = next((term for term in ordered if not isinstance(term, Minus)), ordered[0])
        ordered.remove(lead)
        return Plus(lead, *ordered)

    def _first_seen(self, term: Term) -> int:
        if isinstance(term, Density | Named) and term in self.order:
            return self.order[term]
        seen = [self.order[symbol] for symbol in term.symbols if symbol in self.order]
        return min(seen, default=len(self.order))

    # Products.

    def _rank(self, atom: Atom) -> tuple[int, int, str]:
        term = atom.term
        if type(term) is Number or atom == PI_ATOM:
            kind = int(atom == PI_ATOM)
        elif isinstance(base_of(term), Variable):
            kind = 2 if self.context.is_integer(of_atom(atom)) and not term.args else 3
        else:
            kind = 7 if isinstance(term, Binder) else 6 if atom == E_ATOM else 5
            kind = 4 if isinstance(term, Named | Plus) else kind
        return kind, self._first_seen(term), atom

    def _product(self, single: Form) -> Term:
        monomial, c = single.single
        powers = dict(sorted(monomial, key=lambda power: self._rank(power[0])))
        c = _with_roots_below(powers, c)
        found: Powers = self._gammas(powers)
        for atom in list(powers):
            if atom in powers:
                found += self._powers(atom, powers.pop(atom), powers)
        above, below = self._sides(found)
        number = Fraction(abs(c))
        above = [Number(number.numerator)] * (number.numerator != 1) + above
        below = [Number(number.denominator)] * (number.denominator != 1) + below
        tail = [f for f in above if below and (f.style == "exp" or isinstance(f, Sum | Product))]
        if len(above) == 1 and tail and any(isinstance(f, Binder | Plus) for f in below):
            tail = []
        whole = fraction([f for f in above if f not in tail], below)
        if tail:
            whole = times(whole, *tail)
        elif not above and len(below) == 1 == number.numerator and not monomial:
            whole = Over(ONE, below[0])
        return Minus(whole) if c < 0 else whole

    def _powers(self, atom: Atom, e: Exponent, others: dict[Atom, Exponent]) -> Powers:
        context = self.context
        if atom == E_ATOM:
            return self._exponential(as_form(e))
        base = self._atom(atom)
        if not e:
            return [(base, 1), (base, -1)]
        guard = isinstance(e, Form) and not atom.solid and not context.shows(e, NONZERO)
        guard = guard and not context.shows(of_atom(atom), NONZERO)
        return [(base, e)] + [(base, 1), (base, -1)] * guard

    def _exponential(self, exponent: Form) -> Powers:
        """exp(c Σ log x_i) is the product of x_i^c."""
        found: Powers = []
        for atom in exponent.atoms():
            parts, term = exponent.by_powers(atom), atom.term
            if isinstance(term, Sum) and parts.keys() <= {None, 1} and 1 in parts:
                inner, c = self._under(term), parts[1]
                match term.body:
                    case Call("log", (x,)) if inner.context.holds(x > ZERO):
                        side = -1 if _is_negative(c) else 1
                        if c.is_number or term.index not in self.form(c).symbols:
                            body = _raised(inner.term(x), self.form(c * side))
                            found.append((Product(*term.args[:3], body), side))
                            exponent = parts.get(None, Form())
        if exponent:
            written = self.form(exponent)
            tall = size(written) > 6 or not written.kinds.isdisjoint([Over, Sum])
            power = Power(EULER, written, style="exp" if tall else "")
            found.insert(0, (EULER if written == ONE else power, 1))
        return found

    def _gammas(self, powers: dict[Atom, Exponent]) -> Powers:
        """Take the binomial coefficients and beta functions out of the powers."""
        context, found = self.context, []
        points = {a: context.normal(x) for a in powers if (x := operand(a, "gamma")) is not None}
        points = {atom: x for atom, x in points.items() if context.shows(x, POSITIVE)}
        for head, shift in (("binomial", 1), ("beta", 0)):
            for a, b, c in permutations(points, 3) if len(points) < 13 else ():
                e = powers.get(a)
                if e in (1, -1) and powers.get(b) == e and powers.get(c) == -e:
                    if points[a] + points[b] - shift != points[c]:
                        continue
                    if shift and not all(context.is_integer(points[x]) for x in (a, b)):
                        continue
                    low, high = sorted((a, b), key=lambda x: len(points[x]))
                    args = [points[c] - 1, points[low] - 1] if shift else [points[a], points[b]]
                    found.append((Call(head, *map(self.form, args)), -e if shift else e))
                    del powers[a], powers[b], powers[c]
        return found

    def _sides(self, powers: Powers) -> tuple[list[Term], list[Term]]:
        """Above and below the line. Bases with one fractional or symbolic exponent share it."""
        powers = _with_squares_whole(powers)
        groups: dict[object, tuple[Exponent, list[Term], list[Term]]] = {}
        for at, (base, e) in enumerate(powers):
            below = _is_negative(as_form(e))
            e = -e if below else e
            group = groups.setdefault(at if type(e) is int else (e,), (e, [], []))
            group[1 + below].append(base)
        sides: tuple[list[Term], list[Term]] = [], []
        for e, above, below in groups.values():
            base = fraction(_numbers_joined(above), _numbers_joined(below))
            base = base if above else times(*_numbers_joined(below))
            sides[not above].append(_raised(base, self.form(as_form(e))))
        return sides

    def _atom(self, atom: Atom) -> Term:
        term, context = atom.term, self.context
        if atom.inner is not None:
            return self._bracket(atom.inner)
        if isinstance(term, Total | Sum | Integral | Product | Extreme):
            if named := [n for n in self.keep if "~" + atom == "~" + context.keys.of(n)]:
                return named[0]
            body = self._under(term).term(term.body)
            limits = map(self.term, term.args[1:-1])
            return term.with_args(term.args[0], *limits, body)
        if (x := operand(atom, "gamma")) is not None and context.is_integer(context.normal(x)):
            if constant_part(context.normal(x)) > 0:
                return Call("factorial", self.term(x - 1))
        if isinstance(term, Apply):
            return term.with_args(term.args[0], *map(self.term, term.args[1:]))
        return term.map(self.term) if isinstance(term, Call | Power | LawDensity) else term

    def _bracket(self, form: Form) -> Term:
        if len(form) == 1 or not all(fold.keys().isdisjoint(form.atoms()) for fold in self.folds):
            return self.form(form)
        return self._sum(form)

    def _under(self, binder: Binder) -> Writer:
        keep = [named for named in self.keep if self.context.is_free(named, binder)]
        return Writer(self.context.under(binder), self.like, keep)


def _is_negative(form: Form) -> bool:
    return all(c < 0 for monomial, c in form.items() if monomial or form.is_number)


def _with_roots_below(powers: dict[Atom, Exponent], c: Rational) -> Rational:
    """1/√2 rather than √2/2. It changes the powers, and returns the new coefficient."""
    for atom, e in list(powers.items()):
        if type(atom.term) is Number and constant_part(e) and not c.denominator % atom.term.head:
            if len(powers) > 1 or c.numerator in (1, -1):
                powers[atom], c = as_exponent(e - 1), c * atom.term.head
    return c


def _with_squares_whole(powers: Powers) -> Powers:
    """|σ|^(-n) σ^(-2) as a power of σ², and |σ| beside another root as √(σ²)."""
    roots = any(isinstance(e, Fraction) for _, e in powers)
    result = list(powers)
    for base, e in powers:
        if isinstance(base, Call) and base.head == "abs" and e:
            plain = next((p for p in result if p[0] == base.args[0] and type(p[1]) is int), None)
            at, whole = result.index((base, e)), e
            if plain is not None and type(k := plain[1]) is int and k % 2 == 0:
                whole = as_exponent(e + k)
            squared = type(whole) is not int or roots
            result[at] = (
                (base.args[0] ** 2, as_exponent(whole * _HALF)) if squared else (base, whole)
            )
            if whole != e:
                result.remove(plain)  # pyright: ignore[reportArgumentType]
    return result


def _numbers_joined(bases: list[Term]) -> list[Term]:
    number = 1
    for base in bases:
        number *= base.head if type(base) is Number else 1
    return [Number(number)] * (number != 1) + [base for base in bases if type(base) is not Number]


def _raised(base: Term, exponent: Term) -> Term:
    if exponent == Over(1, 2):
        return Power(base, HALF, style="root")
    return base if exponent == ONE else Power(base, exponent)


def _scaled(coefficient: Term, term: Term) -> Term:
    if isinstance(coefficient, Minus):
        return Minus(_scaled(coefficient.operand, term))
    return term if coefficient == ONE else times(coefficient, term)
