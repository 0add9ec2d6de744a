"""Which kind of world to try next: small, positive and plain ones first."""

from dataclasses import dataclass, replace
from math import prod
from random import Random

from bayesteps.semantics.tables.problem import Instance
from bayesteps.semantics.tables.structure import Structure
from bayesteps.semantics.tables.world import World

PLAIN = 4  # so many attempts use two states and the smallest weights
POSITIVE = 12  # and so many keep every weight positive
GENERIC_GRAIN = 50
FEW_SITES = 6  # with more, most are held constant
MOST_CELLS = 81
SOLVABLE_CELLS = 32

POSITIVE_STYLES = (["plain"], ["skewed"], ["plain", "skewed"])
OTHER_STYLES = (["sparse"], ["parity"], ["plain", "parity"], ["plain", "sparse", "parity"])
COINS = (["copy", "copy", "copy", "constant"], ["copy", "copy", "parity", "plain", "constant"])


@dataclass(frozen=True)
class Recipe:
    styles: list[str]  # of each variable's conditional table; see `Factor`
    sizes: list[int]  # how many states each variable has
    order: list[int] | None = None  # of the graph, if not the one that the assumptions suggest
    grain: int = 3
    merge: bool = True  # draw variables that no independence parts as one table
    varied: bool = False  # draw states and parameters from many numbers
    narrow: bool = False  # make variables continuous, in narrow cells
    loose: tuple[Instance, ...] = ()  # independences to leave out of the graph
    solve: bool = True  # and solve for, not leave to chance
    read_off: bool = True  # set a parameter that names a quantity from the table
    against: bool = False  # solve for the opposite of the claim too


def recipe_for(attempt: int, structure: Structure, rng: Random) -> Recipe:
    size = structure.size
    mixes = POSITIVE_STYLES + OTHER_STYLES * (attempt >= POSITIVE)
    styles = rng.choices(["plain"] if attempt < PLAIN + 2 else rng.choice(mixes), k=size)
    if size > FEW_SITES + 3 or size > FEW_SITES and attempt % 3 != 2:
        styles = _focused(styles, structure, rng)
    sizes = [1 if style == "constant" else 2 for style in styles]
    shuffle = attempt > 2 and rng.random() < (0.7 if size <= FEW_SITES else 0.25)
    order = rng.sample(range(size), size) if shuffle else None
    plain = Recipe(styles, sizes, order, 3 + attempt // 2, attempt < 2, read_off=attempt % 2 == 0)
    if attempt < PLAIN:
        return plain
    if attempt >= POSITIVE and attempt % 3 == 0 and structure.graphical:
        # Copies and parities of a few coins have independences that no graph shows.
        coins = rng.choice(COINS)
        styles = [s if s == "constant" else rng.choice(coins) for s in styles]
        sizes = [1 if style == "constant" else 2 for style in styles]
        loose = tuple(instance for instance, _, _ in structure.graphical)
        return Recipe(styles, sizes, order, loose=loose, solve=False)
    if attempt == PLAIN or rng.random() < 0.4:
        for at in rng.sample(range(size), size):
            room = sizes[at] > 1 and prod(sizes) * 3 // 2 <= MOST_CELLS
            if room and (attempt == PLAIN or rng.random() < 0.7):
                sizes[at] = 3 if attempt < POSITIVE or rng.random() < 0.85 else 4
    share = rng.choice((0, 0, 0.5, 1)) if prod(sizes) <= SOLVABLE_CELLS else 0
    against = rng.random() < 0.5
    return replace(
        plain,
        sizes=sizes,
        grain=rng.choice((3, 5, 10, 20)),
        merge=not against and not share and rng.random() < 0.7,
        varied=rng.random() < 0.6,
        narrow=attempt % 3 == 2 and attempt >= POSITIVE - 1,
        loose=tuple(instance for instance in structure.solvable if rng.random() < share),
        against=against,
    )


def generic_recipe(turn: int, structure: Structure, rng: Random) -> Recipe:
    """For a trial: weights too uneven for a coincidence, and soon three states, signs and zeros."""
    attempt = (0, 0, PLAIN, 1, 7, 9)[turn] if turn < 6 else turn + 5
    recipe = recipe_for(attempt, structure, rng)
    return replace(recipe, grain=GENERIC_GRAIN, read_off=True, loose=())


def _focused(styles: list[str], structure: Structure, rng: Random) -> list[str]:
    """A few variables vary freely, those between them pass that on, and the rest are constant."""
    seeds, active = structure.focus(rng)
    between = [site for site in range(len(styles)) if active >> site & 1 and site not in seeds]
    copies = rng.sample(between, max(len(between) - max(FEW_SITES - len(seeds), 0), 0))
    return [
        "parity" if site in copies else style if active >> site & 1 else "constant"
        for site, style in enumerate(styles)
    ]


def thriftier(recipe: Recipe, world: World, rng: Random) -> Recipe:
    """A recipe like the one that made the world, for a smaller table of smaller numbers."""
    most = rng.choice((2, 2, 4))
    sizes = [min(len(site.states), most) for site in world.sites]
    copies = 0 if world.positive else rng.choice((0, 0.7, 1))
    kept = ("constant", "parity", "copy", "sparse", *["skewed"] * (rng.random() < 0.4))
    styles = [style if style in kept else "plain" for style in recipe.styles]
    styles = [s if s == "constant" or rng.random() >= copies else "parity" for s in styles]
    return replace(
        recipe,
        styles=styles,
        sizes=sizes,
        grain=rng.choice((3, 3, 4)),
        varied=recipe.varied and rng.random() < 0.2,
        narrow=recipe.narrow and rng.random() < 0.2,
    )
