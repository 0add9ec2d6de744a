"""Gradients in a vector or a matrix. Beside each stands a slip, which is not proved."""

import pytest

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope
from bayesteps.reading import read_problem

SHAPES = [rf"{name} \in \mathbb{{R}}^d" for name in "wuv"]
SHAPES += [rf"{name} \in \mathbb{{R}}^{{d \times d}}" for name in "AB"]
SHAPES += [r"x_i \in \mathbb{R}^d, \quad i = 1, \dots, n", r"s > 0"]


def shown(claim):
    problem = read_problem([claim], SHAPES)
    return identical(*problem.claims[0].args, Scope.of(problem.assumptions, *problem.claims))


@pytest.mark.parametrize(
    ("variable", "function", "gradient", "slip"),
    [
        ("w", r"w^\top A w", r"(A + A^\top) w", "2 A w"),
        ("w", r"\|u - A w\|^2", r"2 A^\top (A w - u)", "2 A (A w - u)"),
        ("w", r"(u^\top w) (v^\top w)", r"u v^\top w + v u^\top w", r"2 u v^\top w"),
        ("w", r"u^\top (w / (1 + s))", "u / (1 + s)", "u"),
        (
            "w",
            r"\sum_{i=1}^n \log(1 + e^{w^\top x_i})",
            r"\sum_{i=1}^n \frac{1}{1 + e^{-w^\top x_i}} x_i",
            r"\sum_{i=1}^n \frac{1}{1 + e^{w^\top x_i}} x_i",
        ),
        ("A", r"u^\top A v", r"u v^\top", r"v u^\top"),
        ("A", r"\mathrm{tr}(A B)", r"B^\top", "B"),
        ("A", r"\log \det A", r"(A^{-1})^\top", "A^{-1}"),
        ("A", r"\mathrm{tr}(A^{-1} B)", r"-(A^{-1} B A^{-1})^\top", r"-(A^{-2} B)^\top"),
        ("s", r"\frac{1}{s} u^\top A u", r"-\frac{1}{s^2} u^\top A u", r"\frac{1}{s^2} u^\top A u"),
    ],
)
def test_a_gradient_has_the_shape_of_its_variable(variable, function, gradient, slip):
    derivative = rf"\frac{{\partial}}{{\partial {variable}}} \left[ {function} \right]"
    assert shown(f"{derivative} = {gradient}")
    assert not shown(f"{derivative} = {slip}")


def test_there_is_no_gradient_at_a_possible_kink():
    assert shown(r"\nabla_w \|w\| = \frac{1}{\|w\|} w")  # which is defined only where w ≠ 0
    assert not shown(r"\|w\| \nabla_w \|w\| = w")
