"""Posteriors, evidence, moments and estimators of models whose laws are stated."""

from bayesteps.closed_form.claims import prove
from bayesteps.closed_form.consistency import check_model, hypotheses
from bayesteps.closed_form.queries import correction, solve
