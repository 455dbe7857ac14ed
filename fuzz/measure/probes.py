"""Features, and the probes that have the reference report its own.

A feature is a number for something that a run did. Its top bits are its sort, as in features.c.
"""

import ast
import itertools
from collections.abc import Iterator
from typing import TypeVar

BRANCH, BOUNDARY, COUNT, OUTPUT = range(4)
SORT_SHIFT = 28

_IN_REFERENCE = 1 << 27  # Keeps its places apart from the C lexer's.
_Value = TypeVar("_Value")

seen: set[int] = set()
work = itertools.count()


def branch(feature: int, value: _Value) -> _Value:
    next(work)
    seen.add(feature + 1 if value else feature)
    return value


def boundary(feature: int, left: object, right: object) -> tuple[object, object]:
    if type(left) is int and type(right) is int:
        distance = left - right
        seen.add(feature + 2 + (distance if -2 < distance < 2 else 2 if distance > 0 else -2))
    return left, right


def instrument(source: str, places: Iterator[int]) -> str:
    """Gives a module's source with a probe on each condition and on each comparison of order or equality."""
    tree = _Prober(places).visit(ast.parse(source))
    imports = f"from {__name__} import boundary as _boundary, branch as _branch\nimport operator as _operator\n"
    return imports + ast.unparse(tree)


class _Prober(ast.NodeTransformer):
    def __init__(self, places: Iterator[int]) -> None:
        self._places = places

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if isinstance(node, ast.If | ast.While | ast.IfExp):
            node.test = self._probe("_branch", BRANCH, node.test)
        elif isinstance(node, ast.BoolOp):
            node.values = [self._probe("_branch", BRANCH, value) for value in node.values]
        elif isinstance(node, ast.comprehension):
            node.ifs = [self._probe("_branch", BRANCH, test) for test in node.ifs]
        elif isinstance(node, ast.Compare) and all(isinstance(it, _ORDERS) for it in node.ops):
            return self._comparison(node)
        return node

    def _comparison(self, node: ast.Compare) -> ast.expr:
        """The middle of `a < b < c` is evaluated twice. The reference has no effect in such a place."""
        links: list[ast.expr] = []
        for order, sides in zip(node.ops, itertools.pairwise([node.left, *node.comparators]), strict=True):
            function = ast.Attribute(ast.Name("_operator"), _OPERATORS[type(order)])
            links.append(ast.Call(function, [ast.Starred(self._probe("_boundary", BOUNDARY, *sides))], []))
        return ast.BoolOp(ast.And(), links)

    def _probe(self, name: str, sort: int, *values: ast.expr) -> ast.expr:
        feature = sort << SORT_SHIFT | _IN_REFERENCE | next(self._places) << 3
        return ast.Call(ast.Name(name), [ast.Constant(feature), *values], [])


_OPERATORS: dict[type, str] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}
_ORDERS = tuple(_OPERATORS)
