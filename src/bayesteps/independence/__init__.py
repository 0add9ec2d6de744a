"""Which independences follow from the assumptions."""

from bayesteps.independence.blocks import pieces
from bayesteps.independence.factorization import factorizations
from bayesteps.independence.graphs import from_graph, markov_blanket, parents
from bayesteps.independence.oracle import Certificate, certificate
