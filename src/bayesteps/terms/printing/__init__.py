"""Terms as LaTeX and as Unicode text. The two share one printer, and differ in their signs."""

from bayesteps.terms.printing.arithmetic import Level, Marked
from bayesteps.terms.printing.notation import LATEX, TEXT, Notation, escaped, printable, unescaped
from bayesteps.terms.printing.statements import Printer
from bayesteps.terms.term import Term


def latex(term: Term, notation: Notation = LATEX) -> str:
    """LaTeX that needs only amsmath and amssymb, and that the reader takes for the same term."""
    return Printer(notation).show(term).source


def text(term: Term, notation: Notation = TEXT) -> str:
    return Printer(notation).show(term).source


def for_sympy(term: Term, notation: Notation, printer: object) -> str:
    """For SymPy's printers, which take a term for an atom: inside an expression it is bracketed."""
    nested = getattr(printer, "_print_level", 1) > 1
    return Printer(notation).at(term, Level.ATOM if nested else Level.LIST).source
