"""From text to syntax, before anything is known of the symbols."""

from bayesteps.reading.grammar import environments, operators  # they register their constructs
from bayesteps.reading.grammar.clauses import statement_of
from bayesteps.reading.grammar.keeping import kept
from bayesteps.reading.grammar.parser import Parser
from bayesteps.reading.grammar.syntax import Node


@kept
def syntax_of(text: str) -> Node:
    return statement_of(Parser(text).formula(), text)
