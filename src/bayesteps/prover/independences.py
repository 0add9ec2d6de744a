"""Independence statements as claims."""

from collections.abc import Iterator
from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.independence import certificate, pieces
from bayesteps.independence.oracle import Inferred, Separated
from bayesteps.independence.semigraphoid import Inference, Triple
from bayesteps.independence.statements import Stated, is_variable
from bayesteps.kernel import Refusal
from bayesteps.kernel.abstract.independence import as_equation, factorizing, independent
from bayesteps.proof import Proof, Step, Undecided, chained, folded
from bayesteps.prover import claims
from bayesteps.prover.equality import prove_equal
from bayesteps.prover.sequences.blocks import equation
from bayesteps.rules.named.dependence import together_reason
from bayesteps.rules.named.marginals import summing
from bayesteps.terms import (
    Density,
    Every,
    Group,
    Independent,
    Message,
    Takes,
    Term,
    Times,
    equal,
    own_value,
)


def prove(claim: Term, scope: Scope) -> Proof | None:
    if not isinstance(claim, Independent):
        return None
    found = certificate(claim, scope)
    if found is None:
        try:
            return _from_lines(claim, scope, None, conditional=False)
        except (Undecided, Refusal):
            raise Undecided(Message("{0} was not shown to follow", claim)) from None
    fact = independent(claim, scope)
    if isinstance(found, Separated):
        step = Step(fact, "d_separation", found.paths, concludes=True)
        return Proof(_written(found.model.statements[0]), (step,), fact)
    if not isinstance(found, Inferred):
        reason = Message("one side is empty, or is given")
        return Proof(claim, (Step(fact, "trivial", reason, concludes=True),), fact)
    argument = _Argument(claim, found, scope)
    if not argument.is_expressible():
        source = found.sources[0]
        start = source.source if isinstance(source, Stated) else source.statements[0]
        return Proof(
            _written(start), (Step(fact, "semigraphoid", found.reason, concludes=True),), fact
        )
    return argument.derived() or argument.cited()


def _written(statement: Term) -> Term:
    return statement.body if isinstance(statement, Every) else statement


class _Argument:
    """The inferences of a certificate, as statements."""

    def __init__(self, claim: Independent, found: Inferred, scope: Scope) -> None:
        self.claim, self.found, self.scope = claim, found, scope
        stated = [source.statement for source in found.sources if isinstance(source, Stated)]
        items = [item for s in (claim, *stated) for side in s.args for item in side.args]
        items += [piece for parts in pieces(items, scope).values() for piece in parts]
        masks = {item: found.basis.mask_of(item) for item in items if is_variable(item)}
        self.masks = {item: mask for item, mask in masks.items() if mask}
        self.plain = all(map(is_variable, items))

    def items(self, mask: int) -> list[Term] | None:
        """Variables and blocks, as they were written, that make up a set."""
        chosen: list[Term] = []
        for item in sorted(self.masks, key=lambda item: -self.masks[item].bit_count()):
            if not self.masks[item] & ~mask:
                chosen.append(item)
                mask &= ~self.masks[item]
        return None if mask else [item for item in self.masks if item in chosen]

    def statement(self, triple: Triple) -> Independent:
        if triple == self.found.goal:
            return self.claim
        return Independent(self.claim.head, *[Group(*self.items(m) or ()) for m in triple])

    def is_expressible(self) -> bool:
        triples = [triple for triple, *_ in self.lines()]
        return self.plain and all(self.items(m) is not None for triple in triples for m in triple)

    def lines(self) -> list[tuple[Triple, str, Inference | Triple]]:
        """Each triple once, with its rule and what that rule is applied to."""
        found: dict[Triple, tuple[Triple, str, Inference | Triple]] = {}
        for line in self._lines(self.found.inference, self.found.goal, set()):
            found.setdefault(line[0], line)
        return list(found.values())

    def _lines(
        self, inference: Inference, wanted: Triple, seen: set[Triple]
    ) -> Iterator[tuple[Triple, str, Inference | Triple]]:
        have = inference.triple
        if have not in seen:
            seen.add(have)
            for premise, needed in zip(inference.premises, inference.needed(), strict=False):
                yield from self._lines(premise, needed, seen)
            yield have, inference.rule or "assumption", inference
        turned = wanted.left & ~have.left or wanted.right & ~have.right
        a, b, c = have.turned if turned else have
        narrowed = Triple(a & wanted.whole, b & wanted.whole, c)
        for rule, triple in ("decomposition", narrowed), ("weak_union", wanted):
            if triple != (a, b, c):
                yield triple, rule, have
                have = a, b, c = triple
        if have != wanted:
            yield wanted, "symmetry", have

    def cited(self) -> Proof:
        """One line for each use of a rule, from the first assumption that it needs."""
        lines = self.lines()
        shown = {triple: self.statement(triple) for triple, *_ in lines}
        steps: list[Step] = []
        start, above = None, None
        for triple, rule, basis in lines:
            source = basis.source if isinstance(basis, Inference) else None
            if isinstance(source, Stated) and source.plate is None and len(lines) > 1:
                shown[triple] = source.statement
                start, above = (start, above) if start is not None else (source.statement, triple)
                continue
            if source is not None:
                origin = source.source if isinstance(source, Stated) else source.statements[0]
                start = _written(origin) if start is None else start
                rule = rule if isinstance(source, Stated) else "d_separation"
            used = (
                [basis] if isinstance(basis, Triple) else basis.needed() if basis.premises else []
            )
            cited = tuple(shown[t] for t in used if t != above)
            reason = _NAMES[rule]
            if len(cited) == 1:
                template = Message("{0}, with {1}", reason, cited[0])
                reason = template if len(used) == 2 else Message("{0} of {1}", reason, cited[0])
            elif cited:
                reason = Message("{0} of {1} and {2}", reason, *cited)
            steps.append(Step(independent(shown[triple], self.scope), rule, reason, concludes=True))
            above = triple
        assert start is not None
        return Proof(start, tuple(steps), independent(self.claim, self.scope))

    def derived(self) -> Proof | None:
        """A claim that is one of the rules is derived from densities, not cited."""
        uses = [line for line in self.lines() if line[1] not in ("assumption", "symmetry")]
        sources = self.found.sources
        if len(uses) != 1 or not all(isinstance(s, Stated) and s.plate is None for s in sources):
            return None
        triple, rule, basis = uses[0]
        if triple != self.found.goal:
            return None

        def values(mask: int) -> list[Takes]:
            return [*map(own_value, self.items(mask) or ())]

        a, b, c = triple
        p = Density(self.claim.head, Group(*values(a)), Group(*values(c)))
        try:
            if isinstance(basis, Triple):
                have = basis if not a & ~basis.left else basis.turned
                if have.left != a:
                    return None
                if rule == "weak_union":
                    return _from_lines(
                        self.claim, self.scope, [p.of(p.targets, values(have.given))]
                    )
                gone, rest = values(have.right & ~b), values(have.right)
                bodies = [p.of([*p.targets, *rest], p.given), Times(p, p.of(rest, p.given))]
                lines = [summing((*gone,), body, self.scope) for body in bodies]
                return _from_lines(self.claim, self.scope, lines, conditional=False)
            first, second = values(b & basis.first), values(b & ~basis.first)
            lines: list[Term] = [near := p.of(p.targets, [*first, *p.given])]
            if rule == "intersection":
                weight, far = p.of(second, p.given), p.of(p.targets, [*second, *p.given])
                full = p.of(p.targets, [*first, *second, *p.given])
                bodies = [Times(factor, weight) for factor in (near, full, far)]
                lines += [summing((*second,), body, self.scope) for body in bodies]
            return _from_lines(self.claim, self.scope, lines)
        except (Undecided, Refusal):
            return None


_NAMES = {
    "assumption": Message("by assumption"),
    "d_separation": Message("d-separation in the model"),
    "symmetry": Message("symmetry"),
    "decomposition": Message("decomposition"),
    "weak_union": Message("weak union"),
    "contraction": Message("contraction"),
    "intersection": Message("intersection, as the density is positive"),
}


def _from_lines(
    claim: Independent, scope: Scope, between: list[Term] | None, conditional: bool = True
) -> Proof:
    """The equation that defines the claim, through the given lines or by any route."""
    wanted, inner = as_equation(claim, scope, conditional)
    if between is None:
        proof = equation(wanted.args[0], wanted.args[1], inner, claims.prove)
    else:
        lines = [wanted.args[0], *between, wanted.args[1]]
        links = [
            prove_equal(one, other, inner) for one, other in zip(lines, lines[1:], strict=False)
        ]
        steps = [folded(s, inner, s[0].rule, together_reason([*s])) for s in links]
        proof = chained(steps, inner, equal(lines[0], lines[-1]))
    fact = factorizing(claim, scope, proof.fact)
    last = Step(fact, "independence", Message("definition of independence"), concludes=True)
    return replace(proof, steps=(*proof.steps, last), fact=fact)
