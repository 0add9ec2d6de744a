"""Every format, for anything that can give its blocks."""

from bayesteps.export import latex, markdown, mathml, text, word
from bayesteps.export.document import Block, Document
from bayesteps.export.options import Options


class Exportable:
    """Each method takes the choices of layout and notation in `Options` as keywords."""

    def blocks(self) -> tuple[Block, ...]:
        raise NotImplementedError

    def as_document(self) -> Document:
        return Document(tuple(self.blocks()))

    def plain(self, width: int = 100, **options: str) -> str:
        return text.render(self.as_document(), Options.of(**options), width)

    def latex(self, document: bool = False, **options: str) -> str:
        """A fragment with labels, or a whole document."""
        return latex.render(self.as_document(), Options.of(**options), whole=document)

    def mathml(self, **options: str) -> str:
        """One `math` element."""
        return mathml.render(self.as_document(), Options.of(**options))

    def html(self, document: bool = True, **options: str) -> str:
        """A self-contained page, or a fragment that carries its own style."""
        from bayesteps.export import html  # jinja2 is slow to import

        return html.render(self.as_document(), Options.of(**options), whole=document)

    def markdown(self, **options: str) -> str:
        return markdown.render(self.as_document(), Options.of(**options))

    def docx(self, **options: str) -> bytes:
        """A Word file with editable equations. It needs pandoc."""
        return word.from_markdown(self.markdown(**options))

    def __str__(self) -> str:
        return self.plain()

    def _repr_html_(self) -> str:
        return self.html(document=False)

    def _repr_latex_(self) -> str:
        return self.latex()
