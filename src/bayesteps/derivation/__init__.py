"""The derivations that authors write."""

from bayesteps.derivation.builder import Derivation
