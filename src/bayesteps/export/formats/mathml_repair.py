"""One formula from LaTeX to MathML: latex2mathml, with its faults repaired before and after."""

import html
import re
import unicodedata
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from bayesteps.terms.printing import printable, unescaped

NAMESPACE = "http://www.w3.org/1998/Math/MathML"

_TEXT = re.compile(r"\\text\{((?:\\text[a-z]+\{\}|\\.|[^{}\\])*)\}")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\perp(?:\s*\\!)+\s*\\perp", "\u2aeb"),
        (r"\\arg\s*\\(max|min)", r"\\operatorname*{arg\\,\1}"),
        (
            r"\\operatorname\*\{([^{}]*)\}_(\{[^{}]*\}|\\[A-Za-z]+|.)",
            r"\\underset{\2}{\\mathrm{\1}}",
        ),
        (r"\\operatorname\*", r"\\mathrm"),
        (r"\\mathrm\{([A-Za-z])\}", r"\\mathrm{{\1}}"),  # a lone letter comes out italic
        (r"\\(begin|end)\{aligned\}", r"\\\1{matrix}"),
        (r":=", "\u2254"),
        (r"\\sim(?![a-z])", "\u223c"),
    )
]
_RELATIONS = "\u2aeb\u27c2\u27f9\u2254\u223c:"  # latex2mathml takes these for letters
_OPERATORS = ("log", "ln", "exp", "det", "sin", "cos", "tan", "arctan", "tanh", "max", "min", "Pr")
_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
_SLASH = "\u29f8"


def element(source: str) -> Element:
    """The formula as an `mrow`."""
    from latex2mathml.converter import convert_to_element

    # latex2mathml neither reads nor writes escapes, so words go round it as numbers.
    words: list[str] = []

    def number(found: re.Match[str]) -> str:
        words.append(unescaped(found[1]))
        return rf"\text{{{len(words) - 1}}}"

    source = _TEXT.sub(number, source)
    for pattern, replacement in _REWRITES:
        source = pattern.sub(replacement, source)
    row = convert_to_element(source, display="block")[0]
    for node in row.iter():
        node.text = node.text and html.unescape(node.text)
    for node in reversed(list(row.iter())):  # children before their parents
        if node.tag == "mtext" and (node.text or "").isdigit():
            node.text = words[int(node.text or "")].replace(" ", "\u00a0")
        _repair(node)
    return row


def prose(words: str) -> Element:
    node = Element("mtext")
    node.text = printable(words).replace(" ", "\u00a0")
    return node


def serialized(content: Element, **attributes: str) -> str:
    root = Element("math", {"xmlns": NAMESPACE, **attributes})
    root.append(content)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _repair(node: Element) -> None:
    text = node.text or ""
    if node.tag == "mi" and len(text) == 1:
        if text in _RELATIONS:
            node.tag = "mo"
        elif node.get("mathvariant", "").startswith("bold"):  # browsers ignore this attribute
            node.text = _bold(text)
            del node.attrib["mathvariant"]
        elif "Α" <= text <= "Ω":
            node.set("mathvariant", "normal")
    if node.tag == "mo" and text in _OPERATORS:
        node.tag, node.attrib = "mi", {}
    if node.tag == "mo" and text in ("|", "‖", "/", "⊤", "*", ":") and "fence" not in node.attrib:
        node.attrib.update(lspace="0", rspace="0", stretchy="false")
    if node.tag == "mo" and text in ("(", ")", "[", "]") and "minsize" in node.attrib:
        node.attrib.update(lspace="0", rspace="0")
    if (
        node.tag == "mover" and (mark := node[1]).tag == "mo" and mark.text != "\u23de"
    ):  # not a brace
        node.set("accent", "true")
        marks = {"\u2015": "\u203e", "\u00af": "\u203e", "^": "\u02c6", "~": "\u02dc"}
        mark.text = marks.get(mark.text or "", mark.text)
        mark.set("stretchy", str(mark.text == "\u203e").lower())
        if mark.text == "\u203e":  # few fonts can stretch it, so CSS draws it where there is CSS
            node[0].set("style", "border-top:.05em solid;padding-top:.1em")
            mark.set("style", "font-size:0")
    if node.tag in _LIMITS and node[0].text in ("max", "min", "∑", "∏"):
        node.tag = _LIMITS[node.tag]
    if node.tag in _SCRIPTED:
        for sign in (sign for script in node[1:] for sign in script.iter("mo")):
            sign.attrib.update(lspace="0", rspace="0")
    if node.tag in ("msup", "msubsup") and node[-1].text in ("′", "″", "‴"):
        node[-1].tag = "mo"
    if node.tag == "menclose":  # not in MathML Core
        boxed = node.attrib.pop("notation", "") == "box"
        strike = "linear-gradient(to top left,#0000 47%,currentColor 47% 53%,#0000 53%)"
        node.tag = "mrow"
        node.set("style", "border:1px solid;padding:.2em" if boxed else f"background:{strike}")
    if colour := node.attrib.pop("mathcolor", ""):
        node.set("style", f"color:{colour}")
    if node.tag in ("mrow", "mtd"):
        node[:] = _spaced(_negated(list(node)))


def _bold(letter: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter))
    slope = "" if "CAPITAL" in name else "ITALIC "
    try:
        return unicodedata.lookup(f"MATHEMATICAL BOLD {slope}{name}")
    except KeyError:
        return letter


def _negated(nodes: list[Element]) -> list[Element]:
    r"""\not comes as a slash of no width, which is not drawn. Join it to its relation."""
    result: list[Element] = []
    for node in nodes:
        if result and result[-1].tag == "mpadded" and "".join(result[-1].itertext()) == _SLASH:
            result.pop()
            node.tag, node.text = "mo", unicodedata.normalize("NFC", f"{node.text}\u0338")
            node.attrib.update(lspace="0.278em", rspace="0.278em")
        result.append(node)
    return result


def _is_operator(node: Element) -> bool:
    return _is_operator(node[0]) if node.tag == "munder" else node.text in _OPERATORS


def _spaced(nodes: list[Element]) -> list[Element]:
    """TeX's spacing: a thin space on each side of log, and none after a minus that is a sign."""
    result = nodes[:1]
    for left, right in pairwise(nodes):
        if right.text == "−" and left.tag == "mo" and left.text not in tuple(")]}|‖!…⋯"):
            right.set("form", "prefix")
        fenced = right.tag == "mrow" and len(right) and right[0].get("fence")
        after = _is_operator(left) and not fenced and right.text not in ("(", "[")
        before = _is_operator(right) and (
            left.tag not in ("mo", "mspace") or left.text in (")", "]")
        )
        if after or before:
            result.append(Element("mspace", width="0.167em"))
        result.append(right)
    return result
