"""Figures for `Chapter.figure`, computed from the same statements and tables as the derivations."""

from bayesteps.figures.densities import joint_density, posterior
from bayesteps.figures.graphs import graph
from bayesteps.figures.masses import joint_table, venn
