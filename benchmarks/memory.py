"""Peak memory over many calls, no two alike. It exits 1 if the later calls add more than 5 MB."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import peak

from bayesteps import BayestepsError, Model, Table, check, derive, prove, solve

MOST_GROWTH = 5  # megabytes, after the first fifth of the calls


def call(number, page):
    """Its names and its numbers are new, so that whatever is kept for ever would show."""
    x, y, z = (f"{letter}_{{{number}}}" for letter in "xyz")
    match number % 100:
        case 0:
            coin = [rf"{x} \sim \mathrm{{Beta}}({number}, b)", rf"{y} | {x} \sim Bernoulli({x})"]
            solve(f"p({x} | {y})", coin).latex()
        case 1:
            names = [f"x_{{{number + at}}}" for at in range(20)]
            page.write_text("\n\n".join(f"$$p({v}, y) = p({v} | y) p(y)$$" for v in names), "utf-8")
            check(page).plain()
        case 2:
            prove(f"p({x} | {y}) = p({x})").to_dict()
        case 3:
            prove(f"({x} + {number})^2 = {x}^2").plain()
        case 4:
            derive(f"p({x}, {y})").eq(f"p({x} | {y}) p({y})").html()
        case 5:
            Model(Table(f"v{number}", [f"1/{number}", f"{number - 1}/{number}"])).posterior(
                f"v{number}"
            )
        case other if other % 3 == 0:
            prove(f"p({x} | {y}, {z}) = p({x} | {z})", rf"{x} \perp {y} \mid {z}")
        case other if other % 3 == 1:
            prove(f"{number} ({x} + 1) = {number} {x} + {number}")
        case _:
            with suppress(BayestepsError):
                prove(f"p({x} | {y} = {number}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=int, nargs="?", default=100_000)
    fifth, peaks = parser.parse_args().calls // 5, []
    with TemporaryDirectory() as folder:
        for number in range(1, 5 * fifth + 1):
            call(number, Path(folder, "page.md"))
            if number % fifth == 0:
                peaks.append(peak())
                print(f"{number:9,} calls  {peaks[-1]:.1f} MB", flush=True)
    return peaks[-1] - peaks[0] > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
