"""An import hook that serves the old paths, names and arguments listed in `moved.toml`."""

import functools
import inspect
import sys
import tomllib
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module, resources
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_TABLE = tomllib.loads((resources.files(__package__) / "moved.toml").read_text("utf-8"))
_MODULES: dict[str, list[str]] = _TABLE["modules"]
_NAMES: dict[str, str] = _TABLE["names"]
_ARGUMENTS: dict[str, dict[str, str]] = _TABLE["arguments"]
_MEMBERS: dict[str, dict[str, str]] = _TABLE["members"]
_METHOD_ARGUMENTS: dict[str, dict[str, dict[str, str]]] = _TABLE["method-arguments"]

_OLD_MODULES = {*_MODULES, *(name.rpartition(".")[0] for name in _NAMES)}
_CHANGED_MODULES = {name.rpartition(".")[0] for name in _MEMBERS | _METHOD_ARGUMENTS}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _OLD_MODULES and name not in _CHANGED_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None:
            return ModuleSpec(name, _GoneModuleLoader(name, __file__))
        spec.loader = _LiveModuleLoader(name, spec.origin)
        return spec


class _GoneModuleLoader(SourceFileLoader):
    """Makes a module whose file is gone. It holds nothing but the old names."""

    def exec_module(self, module: ModuleType) -> None:
        _serve_old_names(module)


class _LiveModuleLoader(SourceFileLoader):
    """Loads a module as usual, then adds the names that it and its classes used to have."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if module.__name__ in _OLD_MODULES:
            _serve_old_names(module)
        for name, value in vars(module).items():
            if isinstance(value, type):
                _restore_members(value, f"{module.__name__}.{name}")


def _serve_old_names(module: ModuleType) -> None:
    path = module.__name__

    def listed() -> list[str]:
        homes = [module, *map(import_module, _MODULES.get(path, ()))]
        renamed = {name.removeprefix(f"{path}.") for name in _NAMES if name.startswith(f"{path}.")}
        names = renamed.union(*map(vars, homes))
        return sorted(name for name in names if not name.startswith("_") and "." not in name)

    def find(name: str) -> object:
        if name == "__all__":
            return listed()
        old = f"{path}.{name}"
        homes = [] if name.startswith("__") else _MODULES.get(path, [])
        new = _NAMES.get(old) or next(
            (f"{home}.{name}" for home in homes if name in vars(import_module(home))), None
        )
        if new is None:
            raise AttributeError(f"module {path!r} has no attribute {name!r}")
        value = _load(new)
        return _with_old_arguments(value, _ARGUMENTS[old]) if old in _ARGUMENTS else value

    vars(module).update(__getattr__=functools.cache(find), __dir__=listed)


def _restore_members(cls: type, path: str) -> None:
    for method, renamed in _METHOD_ARGUMENTS.get(path, {}).items():
        setattr(cls, method, _with_old_arguments(getattr(cls, method), renamed))
    for old, new in _MEMBERS.get(path, {}).items():
        setattr(cls, old, _OldMember(new))


class _OldMember:
    """Stands for another member of its class, or, if `new` is a full path, for a wrapper."""

    def __init__(self, new: str) -> None:
        self._new = new

    def __get__(self, instance: object, owner: type) -> object:
        if "." in self._new:
            return _load(self._new).__get__(instance, owner)
        return getattr(owner, self._new, self) if instance is None else getattr(instance, self._new)

    def __set__(self, instance: object, value: object) -> None:
        setattr(instance, self._new, value)


def _load(path: str) -> Any:
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def _with_old_arguments(function: Callable[..., Any], renamed: Mapping[str, str]) -> Any:
    """The function, taking its old keywords too. A full path in `renamed` is that of a wrapper."""

    @functools.wraps(function)
    def wrapper(*args: object, **kwargs: object) -> object:
        for old in renamed.keys() & kwargs.keys() if kwargs else ():
            if "." in renamed[old]:
                return _load(renamed[old])(*args, **kwargs)
            kwargs[renamed[old]] = kwargs.pop(old)
        return function(*args, **kwargs)

    signature, old_names = inspect.signature(function), {new: old for old, new in renamed.items()}
    parameters = [
        p.replace(name=old_names.get(p.name, p.name)) for p in signature.parameters.values()
    ]
    parameters += [
        inspect.Parameter(old, inspect.Parameter.KEYWORD_ONLY, default=None)
        for old, new in renamed.items()
        if "." in new
    ]
    vars(wrapper)["__signature__"] = signature.replace(parameters=parameters)
    return wrapper
