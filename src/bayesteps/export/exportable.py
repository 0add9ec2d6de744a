"""Every format, for anything that can give its blocks. Each is imported on first use."""

from bayesteps.export.document import Block, Document, Figure
from bayesteps.export.formats import text
from bayesteps.export.options import Options


class Exportable:
    """Each method takes the choices of layout and notation in `Options` as keywords."""

    def blocks(self) -> tuple[Block, ...]:
        raise NotImplementedError

    def as_document(self) -> Document:
        return Document(tuple(self.blocks()))

    def prepared(self, **options: str) -> tuple[Document, Options]:
        return self.as_document().prepared(Options.of(**options))

    def pictures(self, form: str) -> dict[str, bytes]:
        """The files that go beside the LaTeX ("pdf") or the Markdown ("svg"), by their names."""
        figures = [block for block in self.blocks() if isinstance(block, Figure)]
        return {f"{figure.name}.{form}": figure.picture.file(form) for figure in figures}

    def plain(self, width: int = 100, **options: str) -> str:
        return text.render(*self.prepared(**options), width)

    def latex(self, document: bool = False, **options: str) -> str:
        """A fragment with labels, or a whole document."""
        from bayesteps.export.formats import latex

        return latex.render(*self.prepared(**options), whole=document)

    def mathml(self, **options: str) -> str:
        """One `math` element."""
        from bayesteps.export.formats import mathml

        return mathml.render(*self.prepared(**options))

    def html(self, document: bool = True, **options: str) -> str:
        """A self-contained page, or a fragment that carries its own style."""
        from bayesteps.export.formats import html

        return html.render(*self.prepared(**options), whole=document)

    def markdown(self, **options: str) -> str:
        from bayesteps.export.formats import markdown

        return markdown.render(*self.prepared(**options))

    def docx(self, **options: str) -> bytes:
        """A Word file with editable equations. It needs pandoc."""
        from bayesteps.export.formats import markdown, word

        return word.from_markdown(markdown.render(*self.prepared(**options), embedded=True))

    def __str__(self) -> str:
        return self.plain()

    def __repr__(self) -> str:
        return self.plain()

    def _repr_html_(self) -> str:
        return self.html(document=False)

    def _repr_latex_(self) -> str:
        return self.latex()
