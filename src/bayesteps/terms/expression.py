"""What SymPy asks of an expression. Each answer imports what it needs, which builds on terms."""

# pyright: reportIncompatibleMethodOverride=false, reportIncompatibleVariableOverride=false

from typing import TYPE_CHECKING, Any, cast

import sympy

from bayesteps.errors import TermError

if TYPE_CHECKING:
    from bayesteps.terms.term import Term


class Expression(sympy.Expr):
    """The base of `Term`, and of nothing else."""

    is_commutative = True
    _op_priority = 100.0

    @property
    def _term(self) -> "Term":
        return cast("Term", self)

    @property
    def free_symbols(self) -> set[Any]:
        return set(self._term.symbols)

    @property
    def is_number(self) -> bool:
        """SymPy would take p(A), which has no free symbol, for one."""
        return False

    def _hashable_content(self) -> tuple[Any, ...]:
        return (str(self._term.head), *self.args)

    def extract_multiplicatively(self, c: object) -> None:
        """SymPy's functions ask this of their arguments. A term is opaque to them."""

    def doit(self, **hints: object) -> Any:
        """The term as a plain SymPy expression, evaluated, if it can be one."""
        from bayesteps.terms.conversion import to_sympy

        try:
            return to_sympy(self._term).doit(**hints)
        except TermError:  # it holds a density, which SymPy cannot evaluate
            return self

    def evalf(self, *args: Any, **options: Any) -> Any:
        value = self.doit()
        return self if value is self else value.evalf(*args, **options)

    def __float__(self) -> float:
        if (value := self.doit()) is self or value.free_symbols:
            raise TermError(f"{self} is not a number")
        return float(value)

    def subs(self, *args: Any, simultaneous: bool = False, **options: Any) -> Any:
        if simultaneous:
            return self.xreplace(dict(args[0] if len(args) == 1 else [args]))
        return super().subs(*args, **options)

    def _subs(self, old: object, new: object, **_: object) -> Any:
        return self._xreplace({old: new})[0]

    def _xreplace(self, rule: Any) -> tuple[Any, bool]:
        from bayesteps.terms.substitution import rename_or_substitute

        result = rename_or_substitute(self._term, rule)
        return result, result is not self

    def _latex(self, printer: object = None) -> str:
        from bayesteps.terms.printing import LATEX, for_sympy

        return for_sympy(self._term, LATEX, printer)

    def _sympystr(self, printer: object = None) -> str:
        from bayesteps.terms.printing import TEXT, for_sympy

        return for_sympy(self._term, TEXT, printer)

    __str__ = __repr__ = _sympystr

    def _pretty(self, printer: object = None) -> Any:
        from sympy.printing.pretty.stringpict import prettyForm

        return prettyForm(self._sympystr(printer))

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self._latex()}$"
