import random

from bayesteps.independence.closure import Closure, _inferences
from bayesteps.independence.semigraphoid import Inference, Triple


def random_triple(rng, variables=5):
    while True:
        sides = [rng.randrange(4) for _ in range(variables)]  # left, right, given or absent
        masks = [sum(1 << at for at, side in enumerate(sides) if side == k) for k in range(3)]
        if masks[0] and masks[1]:
            return Triple(*masks)


def test_the_quick_test_refuses_only_what_the_search_would_not_find():
    rng, found = random.Random(0), 0
    for _ in range(40):
        known = [Inference(random_triple(rng)) for _ in range(6)]
        everything, closure = [*known, *_inferences(known, ())], Closure(known, ())
        for goal in [random_triple(rng) for _ in range(20)] + [i.triple for i in everything]:
            follows = any(inference.triple.includes(goal) for inference in everything)
            assert (closure.inference(goal) is not None) == follows
        found += len(everything) - len(known)
    assert found > 20
