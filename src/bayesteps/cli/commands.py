"""The commands and their exit codes. The engine is imported only once a command runs."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bayesteps.errors import BayestepsError, StepError

if TYPE_CHECKING:
    from bayesteps.export import Exportable

_WRONG, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_EXIT_CODES = {"proved": 0, "refuted": _WRONG, "undecided": 3}
_STYLES: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("proved", "tested"), {"fg": "green", "bold": True}),
    **dict.fromkeys(("refuted", "wrong"), {"fg": "red", "bold": True}),
    **dict.fromkeys(
        ("undecided", "conditional", "loose", "suspect"), {"fg": "yellow", "bold": True}
    ),
    "heading": {"bold": True},
    "reason": {"fg": "cyan"},
    "rule": {"dim": True},
}


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            message, code = "Interrupted.", _INTERRUPTED
        except BayestepsError as error:
            message = f"Error: {error}"
            code = _WRONG if isinstance(error, StepError) else _BAD_INPUT
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:  # Python would exit with 1, which says "refuted"
            message, code = f"Error: bayesteps failed, with {error!r}", _BAD_INPUT
        click.echo(message, err=True)
        ctx.exit(code)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bayesteps")
def main() -> None:
    """Step-by-step derivations in probability, each step checked.

    Exit 0: proved, built or clean. 1: refuted, or a wrong step. 2: bad input. 3: undecided.
    """


def _settings(_context: object, _parameter: object, pairs: tuple[str, ...]) -> dict[str, str]:
    from bayesteps.export import Options

    chosen = {name: value for name, _, value in (pair.partition("=") for pair in pairs)}
    Options.of(**chosen)
    return chosen


_style = click.option(
    "--style",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="Layout or notation, such as reasons=hidden, detail=full or probability=P. Repeatable.",
)


_language = click.option(
    "--language",
    type=click.Choice(["en", "ja", "zh-Hans", "zh-Hant"]),
    help="Of reasons, conditions and verdicts.  [default: en]",
)


def _formula(context: click.Context, _parameter: object, text: str) -> str:
    if text == "-h":  # as an option, it would also be found in a formula such as -h + x
        click.echo(context.get_help())
        context.exit()
    return text


def _question(name: str) -> Callable[[Callable[..., None]], click.Command]:
    """A command that takes one formula, which may well start with a minus sign."""

    def declare(function: Callable[..., None]) -> click.Command:
        formats = click.Choice(["text", "latex", "mathml", "markdown", "html", "json"])
        for parameter in (
            _style,
            _language,
            click.option("--document", is_flag=True, help="LaTeX as a whole document."),
            click.option("--format", "form", type=formats, default="text", show_default=True),
            click.option("--assume", multiple=True, metavar="STATEMENT", help="Repeatable."),
            click.argument("formula", metavar=name, callback=_formula),
        ):
            function = parameter(function)
        settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
        return main.command(context_settings=settings)(function)

    return declare


@_question("CLAIM")
def prove(formula: str, assume: tuple[str, ...], **output: Any) -> None:
    r"""Prove or refute a claim written in LaTeX.

    bayesteps prove 'p(x | y, z) = p(x | z)' --assume 'x \perp y \mid z'
    """
    from bayesteps import api

    _report(api.prove(formula, assume=list(assume)), **output)


@_question("QUERY")
def solve(formula: str, assume: tuple[str, ...], **output: Any) -> None:
    r"""Find a closed form, and the steps to it.

    bayesteps solve 'E[x]' --assume 'x \sim \mathrm{Beta}(a, b)'
    """
    from bayesteps import api

    _report(api.solve(formula, assume=list(assume)), **output)


def _report(
    result: Any, form: str, document: bool, style: dict[str, str], language: str | None
) -> None:
    style |= {"language": language} if language else {}
    if form == "text":
        _show(result, style)
    elif form == "json":
        _echo_json(result.to_dict(style.get("language", "en")))
    elif form == "latex":
        click.echo(result.latex(document, **style))
    else:
        click.echo(getattr(result, form)(**style))
    sys.exit(_EXIT_CODES[result.verdict])


def _show(result: "Exportable", style: dict[str, str]) -> None:
    from bayesteps.export.formats import text

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 100
    runs = text.runs(*result.prepared(**style), width)
    _echo("".join(_styled(words, role) for words, role in runs))


def _styled(words: str, role: str) -> str:
    plain = role not in _STYLES or os.environ.get("NO_COLOR")
    return words if plain else click.style(words, **_STYLES[role])


def _echo(text: str) -> None:
    click.echo(text, color=True if os.environ.get("FORCE_COLOR") else None)


def _echo_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2, ensure_ascii=False))


@main.command()
@click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, path_type=Path),
)
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), default="build", show_default=True
)
@click.option(
    "--format",
    "forms",
    multiple=True,
    type=click.Choice(["latex", "html", "mathml", "markdown", "docx", "text"]),
    default=["latex", "html"],
    show_default=True,
    help="Repeatable.",
)
@click.option("--fragment", is_flag=True, help=r"LaTeX for \input, with no preamble.")
@_style
@_language
def build(
    paths: tuple[Path, ...],
    out: Path,
    forms: tuple[str, ...],
    fragment: bool,
    style: dict[str, str],
    language: str | None,
) -> None:
    """Run derivation scripts, or folders of them, and write their chapters.

    A script is Python, and is run as such. It defines `chapter`, a bayesteps.Chapter.
    """
    from bayesteps.cli import book

    style |= {"language": language} if language else {}
    chapters = book.chapters(paths)
    files = book.rendered(chapters, forms, fragment, style)
    book.write(files, out)
    for name in files:
        click.echo(out / name)
    if open_questions := list(book.undecided(chapters)):
        click.echo("\n".join(open_questions), err=True)
        sys.exit(_EXIT_CODES["undecided"])


@main.command()
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--strict/--no-strict", default=None, help="Fail on conditional, loose and suspect too."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github", "html"]),
    default="text",
    show_default=True,
)
@click.option("--all", "everything", is_flag=True, help="As text, list every relation.")
@click.option("--macros", multiple=True, metavar="FILE", help="A file of macros. Repeatable.")
@click.option("--encoding", metavar="NAME", help="Of the pages, if it is not UTF-8.")
@click.option("--baseline", metavar="FILE", help="Findings that do not fail the run.")
@click.option("--update-baseline", is_flag=True, help="Write the present findings to it.")
@click.option(
    "--jobs", type=click.IntRange(1, 61), help="Processes. By default, one for each core."
)
@_language
def check(
    paths: tuple[Path, ...],
    form: str,
    everything: bool,
    macros: tuple[str, ...],
    jobs: int | None,
    language: str | None,
    **settings: Any,
) -> None:
    """Find the mistakes in pages of Markdown or LaTeX, in notebooks, or in folders of them.

    Nothing in a page is run, and no page is changed. --language translates the proofs and the
    counterexamples of the HTML report; the findings themselves stay English.
    """
    from bayesteps import documents

    with _progress_bar() as progress:
        report = documents.check(
            *paths,
            macros=macros or None,
            proofs=form == "html",
            jobs=jobs or min(_cores(), 8),
            progress=progress,
            **settings,
        )
    if form == "json":
        _echo_json(report.to_dict())
    elif form == "html":
        click.echo(report.html(language or "en"))
    else:
        _echo(report.plain(everything, _styled) if form == "text" else report.github())
    sys.exit(_WRONG if report.failures else 0)


def _cores() -> int:
    """Those that this process may use, where the system tells."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = "Checking", BarColumn(), MofNCompleteColumn(), "pages"
    # A thread that refreshed it could hold a lock while the workers are forked.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
