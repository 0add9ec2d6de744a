"""Maximum likelihood, posterior modes, and the best point of any other formula."""

from bayesteps.closed_form.estimators.planning import correction, prove, solve
