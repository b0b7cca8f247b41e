"""Puts `with _truegreen_check(…):` around each statement that checks something. Lines stay as they are."""

from __future__ import annotations

import ast

EXPECTS_TROUBLE = ("raises", "warns", "deprecated_call")
CHECKING = ("assert", "should_be", "should_have", "should_not")
NO_CONDITION = ("wait_for_timeout", "wait_for_load_state")
SET_UP = ("setUp", "setUpClass", "asyncSetUp")


def _name(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def _callees(node: ast.AST) -> list[str]:
    """Of `a(x).b.c()`: c, a."""
    names = []
    while isinstance(node, (ast.Call, ast.Attribute)):
        if isinstance(node, ast.Call):
            names.append(_name(node.func))
        node = node.func if isinstance(node, ast.Call) else node.value
    return names


class Instrumenter(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file
        self.function: ast.FunctionDef | ast.AsyncFunctionDef | None = None

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr):
            return node
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            outer, self.function = self.function, node
            if node.name not in SET_UP:
                self.generic_visit(node)
            self.function = outer
            return node
        if not isinstance(node, ast.stmt):
            return self.generic_visit(node)
        matcher = self.function and self.matcher_of(node)
        self.generic_visit(node)
        if not matcher:
            return node
        facts: list[ast.expr] = [ast.Constant(self.file), ast.Constant(node.lineno)]
        facts += [ast.Constant(node.col_offset + 1), ast.Constant(matcher)]
        watch = ast.Call(ast.Name("_truegreen_check", ast.Load()), facts, [])
        wrapped = ast.With([ast.withitem(watch)], [node])
        for new in (wrapped, *ast.walk(watch)):
            ast.copy_location(new, node)
        return wrapped

    def matcher_of(self, node: ast.stmt) -> str | None:
        if isinstance(node, ast.Assert):
            return "assert"
        if isinstance(node, (ast.With, ast.AsyncWith)):
            return next(filter(None, (self.checking_call(it.context_expr) for it in node.items)), None)
        if isinstance(node, ast.Try):
            endings = [it for handler in node.handlers for it in handler.body] + node.orelse
            # A handler for everything would catch an `assert False` at the end of the body too.
            catches_all = any(not it.type or _name(it.type) in ("Exception", "AssertionError") for it in node.handlers)
            endings += [it for it in node.body[-1:] if not (catches_all and isinstance(it, ast.Assert))]
            return "try" if any(map(self.fails, endings)) or self.returns_before_failing(node) else None
        if isinstance(node, (ast.If, ast.For, ast.While)) or hasattr(node, "cases"):
            branches = [it for case in getattr(node, "cases", [node]) for it in case.body] + getattr(node, "orelse", [])
            return "if" if any(map(self.fails, branches)) or self.returns_before_failing(node) else None
        if not isinstance(node, (ast.Expr, ast.Return, ast.Assign)) or not node.value:
            return None
        value = node.value.value if isinstance(node.value, ast.Await) else node.value
        value = value.elt if isinstance(value, ast.ListComp) else value
        names = _callees(value)
        # What is not awaited never runs.
        if isinstance(self.function, ast.AsyncFunctionDef) and value is node.value and "expect" in names:
            return None
        is_last = self.function and node is self.function.body[-1]
        if is_last and names and names[0].startswith("wait_for") and names[0] not in NO_CONDITION:
            return "wait"
        return self.checking_call(value)

    def returns_before_failing(self, node: ast.stmt) -> bool:
        body = self.function.body if self.function else []
        return node in body and self.fails(body[-1]) and any(isinstance(it, ast.Return) for it in ast.walk(node))

    def checking_call(self, node: ast.expr) -> str | None:
        if not isinstance(node, ast.Call):
            return None
        names = _callees(node)
        is_soft = isinstance(node.func, ast.Attribute) and _name(node.func.value) == "check"
        is_one = "should" in names or any(name.lstrip("_").startswith(CHECKING) for name in names)
        return names[0] if is_one or is_soft or names[0] in EXPECTS_TROUBLE or "expect" in names[1:] else None

    def fails(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Raise) and node.exc:
            name = _name(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
            is_a_test = bool(self.function and self.function.name.startswith("test"))
            return name == "AssertionError" or (is_a_test and "skip" not in name.lower())
        if isinstance(node, ast.Assert):
            return isinstance(node.test, ast.Constant) and not node.test.value
        return isinstance(node, ast.Expr) and _callees(node.value)[:1] == ["fail"]
