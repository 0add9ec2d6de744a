"""The named families of distributions."""

from bayesteps.families.family import Family

FAMILIES: dict[str, Family] = {}
