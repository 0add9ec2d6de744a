"""The programs that read what bayesteps writes. A test skips if its program is missing."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

_KATEX = """
const katex = require("katex");
for (const [formula, displayMode] of JSON.parse(require("fs").readFileSync(0, "utf8")))
  try { katex.renderToString(formula, {displayMode, strict: "error"}); }
  catch (error) { console.log(error.message); }
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


needs_cjk_fonts = pytest.mark.skipif(
    not shutil.which("fc-list") or not subprocess.check_output(["fc-list", "Noto Serif CJK JP"]),
    reason="the Noto Serif CJK fonts are not installed",
)


def compiled(source, folder, engine="pdflatex", pictures=()):
    """The faults in the log: lines past the margin, missing glyphs and repeated labels."""
    for name, content in {"chapter.tex": source.encode(), **dict(pictures)}.items():
        (folder / name).write_bytes(content)
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "chapter.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "chapter.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0, log[-1500:]
    return re.findall(r"Overfull \\hbox.*|Missing character.*|.*multiply defined", log)


def browsed(page, folder):
    """The page as Chromium has it once its scripts have run."""
    (file := folder / "page.html").write_text(page, "utf-8")
    flags = ["headless", "disable-gpu", "no-first-run", "disable-background-networking", "dump-dom"]
    flags += ["disable-quic", "disable-component-update", "disable-sync"]
    flags += [f"user-data-dir={folder / 'profile'}"]
    flags += ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["chromium", *(f"--{flag}" for flag in flags), file.as_uri()]
    return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()


def katex_complaints(formulas):
    """For pairs of a formula and whether it is displayed."""
    places = [os.path.join(sys.prefix, "node_modules"), os.environ.get("NODE_PATH", "")]
    settings = {"env": os.environ | {"NODE_PATH": os.pathsep.join(places)}, "capture_output": True}
    if subprocess.run(["node", "-e", "require('katex')"], check=False, **settings).returncode:
        pytest.skip(f"KaTeX is not installed: npm install --no-save --prefix {sys.prefix} katex")
    source = json.dumps(formulas).encode()
    done = subprocess.run(["node", "-e", _KATEX], input=source, check=True, **settings)
    return done.stdout.decode().splitlines()
