"""Runs a hook on a module as soon as the application has imported it."""

import importlib
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, cast

from .._warn import safely

Hook = Callable[[ModuleType], None]


class _Loader:
    """Stands in for a module's own loader, until the module runs."""

    def __init__(self, spec: ModuleSpec, hook: Hook) -> None:
        self._loader: Any = spec.loader
        self._spec = spec
        self._hook = hook

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        if self._spec.loader is cast(Any, self):
            self._spec.loader = self._loader
        if getattr(module, "__loader__", None) is self:
            module.__loader__ = self._loader
        self._loader.exec_module(module)
        with safely:
            self._hook(sys.modules.get(self._spec.name, module))


class _Finder:
    def __init__(self, hooks: Mapping[str, Hook]) -> None:
        self._hooks = hooks
        self._asking: set[tuple[int, str]] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # Other instrumentation's finders ask all the others in turn, as this one does.
        if name not in self._hooks or (question := (threading.get_ident(), name)) in self._asking:
            return None
        self._asking.add(question)
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self._asking.discard(question)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = cast(Any, _Loader(spec, self._hooks[name]))
        return spec


def when_imported(hooks: Mapping[str, Hook]) -> None:
    sys.meta_path.insert(0, _Finder(hooks))
    for name, hook in hooks.items():
        if sys.modules.get(name) is not None:
            with safely:
                # This waits if another thread is still importing it.
                hook(importlib.import_module(name))
