from random import Random

from flint import fmpq

from bayesteps.semantics.tables.simplex import corners


def test_corners_solve_random_systems_that_have_a_solution():
    rng = Random(0)
    for _ in range(50):
        known = [rng.randint(0, 3) for _ in range(6)]
        rows = [[1] * 6] + [[rng.randint(-2, 2) for _ in known] for _ in range(3)]
        equations = [[*map(fmpq, r), fmpq(sum(map(int.__mul__, r, known)))] for r in rows * 2]
        found = corners(equations, 4, rng)
        assert found
        for corner in found:
            assert min(corner) >= 0
            for *row, side in equations:
                assert sum(a * x for a, x in zip(row, corner, strict=True)) == side


def test_a_system_with_only_negative_solutions_has_no_corner():
    assert corners([[*map(fmpq, row)] for row in ([1, 1, 1], [1, -1, 2])], 4, Random(0)) == []
