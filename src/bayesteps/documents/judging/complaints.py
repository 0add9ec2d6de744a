"""The words for a slip: what should stand there, and the values that show it."""

from bayesteps import terms
from bayesteps.documents.evidence.mending import Mend
from bayesteps.documents.findings import Status
from bayesteps.documents.judging.steps import Verdict
from bayesteps.semantics import Counterexample


def near_miss(edit: Mend, unless: str = "") -> Verdict:
    return Verdict(Status.suspect, f"{edit.old} may be {edit.new}{unless}", None, edit.claim)


def complaint(found: Mend | None, example: Counterexample) -> str:
    if found is None:
        return f"the two sides differ: {values(example)}"
    if isinstance(found.old, terms.Relation) and found.old.args == found.new.args:
        return f"{found.old.head} should be {found.new.head}: {values(example)}"
    vague = not found.old.args and not isinstance(found.within, terms.Statement)
    return f"{found.old} should be {found.new}{f' in {found.within}' * vague}: {values(example)}"


def values(example: Counterexample) -> str:
    point = ", ".join(f"{symbol} = {value}" for symbol, value in example.at)
    tables = [
        f"{table.distribution}({', '.join(map(str, table.variables))}) is "
        + ", ".join(f"{mass} at ({', '.join(map(str, values))})" for values, mass in table.rows)
        for table in example.tables
    ]
    where = "".join(f"where {table}, " for table in tables) + (f"at {point}, " if point else "")
    about = "" if example.exact else "about "
    sides = f"the left side is {about}{example.left} and the right side is {about}{example.right}"
    remarks = "".join(f"; {remark}" for remark in example.remarks)
    return f"{where}{sides}{remarks}"
