"""A figure's drawing, as the bytes of a file. matplotlib is imported only when one is asked for."""

import base64
import io
import logging
import threading
import warnings
from collections.abc import Callable
from typing import Any

from bayesteps.errors import ExportError

_STYLE = {
    "font.family": ["STIXGeneral"],
    "font.size": 11,
    "mathtext.fontset": "cm",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "bayesteps",  # the same figure gives the same bytes
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_CJK = ("Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Sans", "Microsoft YaHei")
_DRAWING = threading.Lock()  # matplotlib's settings are global


class Picture:
    """`draw` is given an empty `matplotlib.figure.Figure`, `size` inches large."""

    def __init__(self, draw: Callable[[Any], object], size: tuple[float, float] = (5, 3)) -> None:
        self.draw, self.size = draw, size
        self._files: dict[str, bytes] = {}

    def file(self, form: str) -> bytes:
        """As "pdf", "svg" or "png"."""
        if form not in self._files:
            self._files[form] = self._drawn(form)
        return self._files[form]

    def address(self, form: str = "svg") -> str:
        """A data URI."""
        kind = "svg+xml" if form == "svg" else form
        return f"data:image/{kind};base64,{base64.b64encode(self.file(form)).decode()}"

    def _drawn(self, form: str) -> bytes:
        try:
            from matplotlib import figure, font_manager, style
        except ImportError:
            raise ExportError("figures need matplotlib: pip install matplotlib") from None
        logging.getLogger("fontTools").setLevel(logging.ERROR)  # it frets at the fonts' dates
        installed = font_manager.get_font_names()
        fonts = [*_STYLE["font.family"], *(font for font in _CJK if font in installed)]
        settings = ["default", _STYLE, {"font.family": fonts}]
        with _DRAWING, style.context(settings), warnings.catch_warnings():
            warnings.filterwarnings("error", "Glyph .* missing")
            self.draw(canvas := figure.Figure(self.size, layout="constrained"))
            try:
                canvas.savefig(out := io.BytesIO(), format=form, dpi=160, metadata=_UNDATED[form])
            except UserWarning as lack:
                raise ExportError(f"{lack} Install the Noto CJK fonts.") from None
        return out.getvalue()

    def _repr_svg_(self) -> str:
        return self.file("svg").decode()
