"""Print the public names of the checkout in the current folder, for `tests/compat`.

    python -m scripts.public_api > tests/compat/api-1.0.0.txt

A line has a module, a name or a class's member, and for a callable its parameters.
"""

import ast
import importlib
import inspect
from collections.abc import Iterator
from pathlib import Path

PRIVATE = (
    "bot.chat",
    "bot.terminal",
    "bot.store",
    "bot.views.picture",
    "bot.compat",
    "bot.__main__",
)
MARKS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def parameters(value: object) -> list[str]:
    """List a callable's parameters. `=` marks one with a default, and `:` a keyword-only one."""
    try:
        found = inspect.signature(value).parameters.values()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return []
    return [
        MARKS.get(p.kind, "")
        + p.name
        + ":" * (p.kind is p.KEYWORD_ONLY)
        + "=" * (p.default is not p.empty)
        for p in found
    ]


def defined_in(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from ((n.id, node) for n in ast.walk(target) if isinstance(n, ast.Name))


def members_of(node: ast.ClassDef) -> list[str]:
    """List what a class's body defines, and what its methods assign to `self`."""
    assigned = (
        each.attr
        for each in ast.walk(node)
        if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
        if isinstance(each.value, ast.Name) and each.value.id == "self"
    )
    names = dict.fromkeys([*(name for name, _ in defined_in(node.body)), *assigned])
    return [name for name in names if not name.startswith("_")]


def lines() -> Iterator[str]:
    for file in sorted(Path("bot").rglob("*.py")):
        path = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        if path.startswith(PRIVATE):
            continue
        module = importlib.import_module(path)
        names = dict.fromkeys(vars(module).get("__all__", ()))
        for name, node in (
            names | dict(defined_in(ast.parse(file.read_text("utf-8")).body))
        ).items():
            if name.startswith("_"):
                continue
            value = getattr(module, name)
            is_defined = not isinstance(node, ast.Assign | ast.AnnAssign)
            yield " ".join([path, name, *(parameters(value) if is_defined else ())])
            for member in members_of(node) if isinstance(node, ast.ClassDef) else ():
                method = getattr(value, member, None)
                taken = parameters(method) if inspect.isroutine(method) else []
                yield " ".join([path, f"{name}.{member}", *taken])


if __name__ == "__main__":
    print("\n".join(lines()))  # noqa: T201
