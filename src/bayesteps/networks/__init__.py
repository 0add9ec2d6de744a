"""Tables, Bayesian networks made of them, and exact inference."""

from bayesteps.networks.network import Network, from_pgmpy
from bayesteps.networks.queries import answer, decide
from bayesteps.networks.table import Table

__all__ = ["Network", "Table", "answer", "decide", "from_pgmpy"]
