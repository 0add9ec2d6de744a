"""Results, derivations and chapters as text, LaTeX, MathML, HTML, Markdown, Word and JSON."""

from bayesteps.export.chapter import Chapter
from bayesteps.export.document import Block, Document, Equation, Heading, Prose, Steps, Table
from bayesteps.export.exportable import Exportable
from bayesteps.export.formats.data import to_dict
from bayesteps.export.languages import LANGUAGES, Translated
from bayesteps.export.options import Options
from bayesteps.export.picture import Picture
from bayesteps.export.wording import Exhibit, outcome_blocks, proof_blocks
