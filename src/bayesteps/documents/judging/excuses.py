"""Signs that a failed step was never meant to hold in general. They soften, and never prove."""

import re
from difflib import SequenceMatcher

from bayesteps.documents.context.spelling import key, names
from bayesteps.documents.judging.steps import Step
from bayesteps.documents.sources.pages import Formula

INDEPENDENCE = r"independen|\bi\.?i\.?d\b|markov|na[iï]ve|d-separat|独立|獨立|マルコフ"
_EVENTS = r"disjoint|partition(?! function)|mutually exclusive|exhaustive|排反|互斥"
_PRIORS = (
    r"(?:uniform|flat) prior|prior is (?:uniform|flat|constant)|equally (?:likely|probable)|一様"
)
_SYMMETRY = r"symmetr|対称|對稱|对称"
_FACTS = (
    r"\bbinary|indicator|one-hot|\\pm\s*1|cent(?:e?red)|(?:is|are) (?:standard|normal)i[sz]ed"
    r"|(?:sums?|adds?|integrates?)(?: up)? to (?:one|1|unity)|(?:zero|unit)[- ](?:mean|variance)"
    r"|mean (?:is |of )?(?:zero|0)|vanish|uncorrelated|orthogonal|orthonormal|idempotent|unbiased"
    r"|identically|same (?:distribution|mean|variance|prior)|exchangeab|stationary|deterministic"
    r"|\{\s*(?:0|-1)\s*,\s*\+?1\s*\\?\}|1-of-K|0\s*(?:か|or)\s*1"
    r"|\bequal (?:prior|varian|probab|weight)|equally"
    r"|\bfair\b|balanced|vague|(?:non-?|un)informative|implies that|subset|contained in"
    r"|special case|single (?:trial|observation|data ?point)|for simplicity"
    r"|二値|平均[がは]\s*\$?(?:0|ゼロ)|和[がは]\s*\$?1|無相関|直交|等しい|の場合"
)
_ALIKE = r"\bare (?:all |both )?(?:equal|the same|zero)"
_LIBERTIES = (
    r"\bdrop|ignor|discard|omit|neglect|absorb|suppress|n[o']t (?:depend|involve)|in the limit"
    r"|up to (?:an? |the )?(?:\w+ )?(?:const|factor)|first[- ]order|abus\w+ (?:of )?notation"
    r"|無視|省略|定数項|近似|忽略"
)
AFRESH = (
    r"\binstead\b|in practice|alternativ|\banother\b|\bbecomes?\b|smoothing|\bcancel"
    r"|\b(?:next|now),? (?:take|consider|suppose|let)|\b(?:problem|example|exercise) \d|代わりに"
)
_DENIALS = r"tempting|fallacy|common error|not (?:true|the case|hold)|is it true|disprove|true or"
_BREAK = re.compile(
    r"(?<=[.!?])\s+|(?<=[。．])|\n\s*\n|\$\$\s*?\n|\n\s*\$\$|(?<!\\)\\[\[\]]"
    r"|\\(?:begin|end)\{(?:equation|align|gather|multline|eqnarray)\*?\}"
)
_BRACKETS = {*"()", "\\frac"}
MOST_CUTS = 2


def sentence(prose: str, words: str = INDEPENDENCE) -> str:
    """The last sentence that has one of the words, as a clause to end a message with."""
    found = [s for s in _BREAK.split(prose) if re.search(words, s, re.I)]
    if not found:
        return ""
    from pylatexenc.latex2text import LatexNodes2Text

    plain = re.sub(r"\[([^\]]*)\]\([^)]*\)|</?[a-z]+>|\*\*", r"\1", found[-1].replace("\u200b", ""))
    plain = " ".join(LatexNodes2Text().latex_to_text(plain).split())
    return f'. The text says: "{plain if len(plain) < 160 else "…" + plain[-159:]}"'


def special_case(step: Step) -> str:
    """Events stay disjoint for a paragraph, and a flat prior is for one sentence."""
    return sentence(step.prose, _EVENTS) or sentence(step.around, _PRIORS)


def surrounding(formula: Formula) -> str:
    """The sentence that a display is part of, and the words between its lines."""
    before = _BREAK.split(formula.before.rstrip())
    lead = next((words for words in reversed(before[-2:]) if words.strip()), "")
    after = _BREAK.split(formula.after.strip())[0]
    goes_on = not (after[:1].isupper() or after[:1] == "#") or after.startswith(
        ("Here", "The last", "In the last")
    )
    between = re.findall(r"intertext\s*\{(.*)\}", formula.text)
    return "\n\n".join([lead, *between, after * goes_on])


def excuse(step: Step, edit: str, slight: bool = False, deletions: bool = True) -> str:
    """A clause on why the step may be right as meant. `edit` is the kind that would mend it."""
    words = [_SYMMETRY, _DENIALS]
    # A special case shortens a formula. It neither turns a sign nor swaps two symbols.
    swapped = edit == "symbol" and len(key(step.right)) > len(key(step.left))
    if edit not in ("sign", "bracket") and not swapped and names(step.text):
        words += [_FACTS] if slight else [_FACTS, _ALIKE, _LIBERTIES]  # those change no number
    if not step.earlier and step.head and edit != "sign":
        words += [AFRESH]
    if quoted := sentence(step.around, "|".join(words)):
        return quoted
    return "; a part may have been dropped on purpose" if deletions and _only_deletes(step) else ""


def _only_deletes(step: Step) -> bool:
    """Whether the line is the one above with a part struck out, which is seldom an accident."""
    above, below = ([t for t in key(s) if t not in _BRACKETS] for s in (step.left, step.right))
    matcher = SequenceMatcher(None, above, below, autojunk=False)
    cuts = [(kind, above[a:b]) for kind, a, b, *_ in matcher.get_opcodes() if kind != "equal"]
    struck = all(kind == "delete" and part not in (["-"], ["+"]) for kind, part in cuts)
    return bool(names(step.right)) and struck and 0 < len(cuts) <= MOST_CUTS
