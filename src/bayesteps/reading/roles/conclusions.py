"""From the uses of the symbols, in text and in terms, to what each one is."""

import re
from collections.abc import Iterable

from bayesteps.families import FAMILIES
from bayesteps.reading.grammar.syntax import Node, is_set, parts, root
from bayesteps.reading.roles.glossary import (
    COEFFICIENTS,
    Glossary,
    is_capital,
    script_indices,
    unbarred,
)
from bayesteps.reading.roles.letters import sort_letters
from bayesteps.reading.roles.limits import lists_values, settle_ends, settle_limits
from bayesteps.reading.roles.survey import Survey
from bayesteps.terms import (
    Apply,
    Definition,
    Density,
    Distributed,
    Indexed,
    Kind,
    Named,
    Random,
    Relation,
    Space,
    Takes,
    Term,
    Variable,
    base_of,
)
from bayesteps.terms.names import stem

_NOISE = re.compile(r"(?:(?:var)?epsilon|e)(?:bold)?(?:_.*)?|\w+hat(?:_.*)?|[A-Z]bar(?:_.*)?")


def glossary_of(statements: list[Node], assumed: list[Node], terms: Iterable[Term]) -> Glossary:
    glossary = Glossary(statements=statements)
    survey = Survey(glossary)
    for term in terms:
        _learn(glossary, term)
    own = set(glossary.random)
    for statement in statements:
        sort_letters(glossary, statement)
    glossary.roles = {}
    coefficients = _visit(survey)
    for statement in assumed:
        survey.formula(statement)
    _settle_sequences(survey)
    _settle_hypotheses(survey)
    # X_1, …, X_n are variables, where A_1, …, A_n are events.
    glossary.quantities |= {
        x for x in glossary.sequences & {*"XYZ"} if f"{x}bar_" not in glossary.plain
    }
    settle_limits(glossary, survey.all_series)
    settle_ends(glossary, survey.gapped)
    _settle_variables(survey, own, coefficients)
    glossary.sampled |= survey.gapped
    return glossary


def _visit(survey: Survey) -> set[str]:
    """Survey the statements, and return the capitals that stand as the A of A E[x] or y := A x."""
    varying: set[str] = set()  # the η of E[η] = 0
    beside: set[str] = set()
    for statement in survey.glossary.statements:
        outside, averages = survey.outside, len(survey.averaged)
        survey.outside, survey.alone = set(), []
        survey.visit(statement)
        varying |= {root(node).text for node in survey.alone} - survey.outside
        beside |= survey.outside if survey.averaged[averages:] else set()
        survey.outside |= outside
    survey.outside -= varying
    defined = [s.args[1] for s in survey.glossary.statements if survey.averaged and s.kind == "≔"]
    for row in (node for body in defined for node in body.walk() if node.kind == "row"):
        if (name := root(row.args[0]).text) in COEFFICIENTS:
            beside.add(name)
            survey.outside.discard(root(row.args[-1]).text)
    return beside & COEFFICIENTS - varying


def _learn(glossary: Glossary, term: Term) -> None:
    """A term's symbols keep their kinds."""
    if isinstance(term, Variable) and term.style != "parameter":
        glossary.random.add(stem(term.name))
    for node in term.walk():
        match node:
            case Variable(name):
                glossary.quantities.add(name)
                glossary.squares.update([name[:-2]] if name.endswith("^2") else [])
                if node.style == "parameter" or name in ("e", "pi"):
                    glossary.declared.add(name)
                    glossary.plain.add(name)
                    glossary.parameters.add(name)
            case Random(name):
                glossary.quantities.add(name)
                glossary.random.add(name)
                glossary.plain.add(name)
                glossary.separate.update([stem(name)] if stem(name) != name else [])
            case Indexed():
                glossary.sequences.add(stem(node.base.head))
            case Takes(variable, value):
                glossary.subjects.add(name := base_of(variable).head)
                if isinstance(value, Variable) and value.name.startswith(name.lower() + "_"):
                    glossary.values.add(name.lower())
                if is_capital(name) and base_of(value).head == name.lower():
                    glossary.capitals[name.lower()] = name
            case Distributed(density, law):
                found = {base_of(item.args[0]).head for item in density.targets}
                glossary.lawful |= found
                glossary.continuous |= set() if FAMILIES[law.head].discrete else found
            case Kind(head="continuous"):
                glossary.continuous.add(base_of(node.variable).head)
            case Relation("∈", left, Space(_, shape)):
                glossary.declared.add(name := base_of(left).head)
                glossary.plain.add(name)
                glossary.arrays.update([name] if shape else [])
            case Definition(Apply() as use) | Named(Apply() as use):
                name = base_of(use.function).head
                indexed = isinstance(use.function, Indexed) or "_" in name
                glossary.defined_functions.add(name.partition("_")[0] + "_" * indexed)
            case Definition(label) | Named(label):
                glossary.defined.add(base_of(label).head)
            case Density() if node.style in ("f", "pi"):
                glossary.densities.setdefault(node.style, "")


def _settle_sequences(survey: Survey) -> None:
    """x_i is a member of a sequence, a value of x, or a variable of its own."""
    glossary = survey.glossary
    glossary.sequences |= survey.sliced
    meeting: set[str] = set()
    for arguments in survey.together:
        if len({root(node).text[:1] for node in arguments}) == len(arguments):
            continue
        found = {one.name: one for one in map(glossary.spelled, arguments) if one}
        bases = [one.base for one in found.values()]
        meeting.update(base for base in bases if bases.count(base) > 1)
        stems = [stem(name) for name in found]
        for name, one in found.items():
            if stems.count(stem(name)) > 1:
                whole = stem(one.base) in glossary.sequences
                glossary.separate.add(stem(one.base) if whole else stem(name))
    _settle_entries(survey)
    masses = {use.args[0].text for node, use in survey.sums if lists_values(glossary, node, use)}
    glossary.values |= survey.stated_values - survey.sliced - meeting
    glossary.values |= (masses | survey.summed_values) - glossary.sequences - meeting
    glossary.values -= glossary.arrays
    glossary.quantities |= glossary.values
    for node, use in survey.sums:
        if use.args[0].text in glossary.values:
            glossary.listings[id(node)] = use
        else:
            survey.index(use.args[1], [use])
    for node in survey.scripted if survey.indices or survey.labels else ():
        found = glossary.spelled(node)
        if found and found.script and (base := stem(found.base)) not in glossary.values:
            script = found.script
            indexed = script.kind in ("symbol", "+") and any(map(script.mentions, survey.indices))
            if indexed or script.kind == "+" and _shifts_label(survey, base, script):
                glossary.sequences.add(base)


def _settle_entries(survey: Survey) -> None:
    """θ_1 is an entry of a vector θ, unless such names have their own declarations, as μ_0 may."""
    own = {root(node).text for node in survey.declared + survey.labels + survey.lawful if node.args}
    vectors = {node.text for node in survey.vectors if node.kind == "symbol"}
    survey.glossary.vectors |= vectors - own - survey.glossary.from_zero
    survey.glossary.sequences |= survey.glossary.vectors
    scripts = [(node.args[0].text, node.args[1]) for node in survey.scripted if node.args]
    rows = {(base, script.text) for base, script in scripts if script.is_symbol(*"ijkmnt")}
    for base, script in scripts if rows else ():
        first, *rest = script_indices(script)
        if rest and rest[0].is_symbol(*"ijkmnt") and (base, first.text) in rows:
            survey.glossary.sequences.add(base)  # z_{nk} is an entry of z_n


def _shifts_label(survey: Survey, base: str, script: Node) -> bool:
    """S_{n-1} beside S_n := … is the same definition, one step back."""
    labels = [label for label in survey.labels if label.kind == "_"]
    return any(root(one).text == base and script.mentions(one.args[1].text) for one in labels)


def _settle_variables(survey: Survey, own: set[str], coefficients: set[str]) -> None:
    """Which symbols are random, and which lower-case ones are values of capitals."""
    glossary = survey.glossary

    def keys(nodes: Iterable[Node]) -> set[str]:
        found: set[str] = set()
        for node in nodes:
            if key := node.text if node.kind == "symbol" else glossary.key(node):
                found.add(key if (plain := stem(key)) in glossary.separate else plain)
        return found

    # E[X | Y] conditions on a variable, unless Y is an event elsewhere.
    for node in survey.conditions:
        if root(node).text[0] not in survey.eventful or not glossary.is_event(node):
            glossary.quantities.add(root(node).text)
            survey.treated.append(node)
            survey.averaged.append([node])
    bodies = [keys(symbols) for symbols in survey.averaged]
    # What a definition mentions is averaged, or compared, wherever its label is.
    used = keys(survey.compared + survey.subjects).union(*bodies)
    for label, symbols in reversed(survey.meanings):
        if (key := glossary.key(label)) in used:
            used |= (inner := keys(symbols))
            survey.treated += symbols
            bodies = [body - {key} | inner if key in body else body for body in bodies]
    glossary.sampled |= keys(node for node in survey.lawful if node.args)
    glossary.sampled -= keys(node for node in survey.lawful if not node.args)
    glossary.declared |= keys(survey.declared)
    glossary.defined |= keys(survey.labels)
    glossary.subjects |= keys(survey.subjects)
    glossary.lawful |= keys(survey.lawful)
    _settle_independent(survey, glossary.subjects - keys(survey.probable))
    targets = [node for node in survey.targets if not glossary.is_event(node)]
    treated = [node for node in survey.treated if not glossary.is_event(node)]
    limits = survey.limits.difference(*[body for body in bodies if len(body) == 1])  # E[N]
    fixed = glossary.arrays | glossary.defined | limits | glossary.parameters
    fixed |= keys(survey.fixed) - keys(targets)
    if coefficients:
        probable = keys(targets + survey.compared) | glossary.subjects
        glossary.constants = {k for k in keys(treated) - probable - fixed if k[0] in coefficients}
        fixed |= glossary.constants
    capitals = {key for key in keys(treated + targets) - fixed if _is_named_by_capital(key)}
    capitals |= {key for key in glossary.random | glossary.lawful if _is_named_by_capital(key)}
    glossary.random |= keys(targets) | capitals
    if not glossary.lawful:  # Otherwise, what has no law is a parameter.
        glossary.random |= keys(n for n in survey.subjects if not glossary.is_event(n)) - fixed
    meetings = [keys(arguments) for arguments in survey.together if capitals]
    for capital in capitals - glossary.arrays:
        pair = {capital, (value := capital[0].lower() + capital[1:])}
        apart = pair <= glossary.lawful or value in own or value in glossary.arrays
        if not (apart or any(pair <= meeting for meeting in meetings)):
            glossary.capitals[value] = capital
    glossary.continuous |= {glossary.variable_name(key) for key in keys(survey.continuous)}
    glossary.random -= glossary.capitals.keys() - glossary.lawful
    if bodies:
        _settle_averaged(survey, bodies)


def _settle_independent(survey: Survey, unseen: set[str]) -> None:
    """X ⊥ Y is about variables beside p(x, y), and beside E[Y] too. `unseen` are in no density."""
    glossary = survey.glossary
    found = {key for key in unseen if is_capital(key) and key.lower() in glossary.subjects}
    bare = {node.text for run in survey.independences for node in run if is_capital(node.text)}
    found |= {key for key in bare & unseen - survey.eventful if survey.several or key in "UVWXYZ"}
    while True:
        glossary.quantities |= found
        mixed = [run for run in survey.independences if not all(map(glossary.is_event, run))]
        more = {node.text for run in mixed for node in run if is_capital(node.text)} & unseen
        if not (more := more - survey.eventful - glossary.quantities):
            break
        found |= more
    survey.treated += [Node("symbol", key, (), 0) for key in sorted(found)]


def _settle_hypotheses(survey: Survey) -> None:
    """The H of P(H | D) ∝ … varies, so it is no event, unless it has a number or a complement."""
    glossary = survey.glossary
    for statement in glossary.statements:
        left = statement.args[0] if statement.text[:1] == "∝" else statement
        if left is not statement and left.kind == "call" and glossary.role(left) == "density":
            others = [
                n
                for n in glossary.nodes
                if is_set(n) or n.text == "=" and n.args and not n.args[1].free
            ]
            marked = {unbarred(name) for name in glossary.plain if unbarred(name) != name}
            for node in parts(left.args[1], "|;")[0][1]:
                name = root(node).text
                if is_capital(name) and name not in marked.union(*[n.free for n in others]):
                    glossary.quantities.add(name)
                    survey.treated.append(node)


def _is_named_by_capital(key: str) -> bool:
    return is_capital(key.partition("_")[0].partition("^")[0].rstrip("'"))


def _settle_averaged(survey: Survey, bodies: list[set[str]]) -> None:
    """In E[a x] = a E[x], only the averages say that x is random."""
    glossary = survey.glossary
    fixed = glossary.defined | glossary.capitals.keys() | {"e", "pi", "a", "b", "c"}
    fixed |= survey.indices | survey.limits | glossary.parameters | glossary.constants
    if glossary.lawful or glossary.capitals:
        fixed |= survey.outside
    fixed |= {glossary.key(node) for node in survey.fixed}
    # Noise and estimates are random even beside other variables, unless they are taken outside.
    noise = {key for body in bodies for key in body if _NOISE.fullmatch(key)}
    glossary.constants |= noise & survey.outside - glossary.random - glossary.defined - {"e"}
    noise -= survey.outside
    powers = [n.args[1] for n in glossary.nodes if n.kind == "^" and n.args[0].is_symbol("e")]
    noise -= glossary.random | (fixed if any(power.free for power in powers) else fixed - {"e"})
    bodies = [body - noise for body in bodies]
    glossary.guessed |= noise
    glossary.random |= noise
    for alone in (True, False):
        for body in bodies:
            if body & glossary.random or alone != (len(body - fixed) == 1):
                continue
            late = {key for key in body - fixed if key[0] in "uvwxyz" and key[1:2] in "_"}
            found = late or {key for key in body - fixed if alone and key not in survey.outside}
            glossary.guessed |= found
            glossary.random |= found
    if not glossary.guessed.isdisjoint("xyz"):  # then so is the y of Var[x + y]
        found = {*"xyz"}.intersection(set().union(*bodies)) - fixed - survey.outside
        glossary.guessed |= found - glossary.random
        glossary.random |= found
