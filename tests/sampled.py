"""A problem in one row, `claim ;; assumption ;; …`, put to the numerical evaluator."""

from problems import problem

from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.numerical.model import Model
from bayesteps.semantics.numerical.points import Sampler


def read(row):
    return problem(*row.split(" ;; "))


def outcome(row, task):
    """What the task gives for the claim and its sampler, or the kind of its refusal."""
    claim, scope = read(row)
    try:
        return task(claim, Sampler(Model(scope, 100_000), scope, claim))
    except Unsure as error:
        return type(error)
