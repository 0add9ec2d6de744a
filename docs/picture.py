"""Make the README's picture from real output. It needs pdflatex, pdftoppm and matplotlib.

python docs/picture.py
"""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

from bayesteps import Chapter, figures, solve

query, prior = r"p(\theta \mid k)", r"\theta \sim \mathrm{Beta}(a, b)"
coin = [prior, r"k \mid \theta \sim \mathrm{Binomial}(n, \theta)"]
chapter = Chapter("").show(solve(query, coin), braces="bayes")
chapter.figure(
    figures.posterior(query, coin, (0, 1), a=4, b=4, n=10, k=8),
    "With $a = b = 4$, after 8 successes in 10 trials.",
)

with tempfile.TemporaryDirectory() as folder:
    source = chapter.latex(document=True).replace(
        r"\begin{document}", r"\begin{document}\pagestyle{empty}"
    )
    for name, content in {"page.tex": source.encode(), **chapter.pictures("pdf")}.items():
        Path(folder, name).write_bytes(content)
    for command in (
        "pdflatex -halt-on-error page.tex",
        "pdftoppm -r 130 -png -singlefile page.pdf page",
    ):
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    page = Image.open(Path(folder, "page.png")).convert("RGB")
    page = ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), 24, "white")
    page.quantize(64).save(Path(__file__).with_suffix(".png"), optimize=True)
