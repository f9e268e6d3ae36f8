"""`python -m lastword app.py`: runs a program as `python` would, with its model calls recorded."""

import builtins
import importlib.machinery
import os
import pkgutil
import runpy
import sys
from types import ModuleType, TracebackType
from typing import NoReturn

from lastword import __version__, setup

_USAGE = """usage: python -m lastword (script | -m module | -c code) [argument ...]

Runs the program and sends how each of its model calls ended to Lastword.

  OTEL_EXPORTER_OTLP_ENDPOINT  Lastword's address (default: http://localhost:4318)
  OTEL_EXPORTER_OTLP_HEADERS   Authorization=Bearer%20KEY, or x-lastword-project=SLUG
  OTEL_SERVICE_NAME            the name to show the calls under

Python's own options go first, as in: python -u -m lastword app.py"""


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def _new_main() -> ModuleType:
    """`runpy.run_path` would take the module away again when the program's last line has run, and pickle needs it."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module)["__builtins__"] = builtins
    return module


def _put_first_on_path(folder: str) -> None:
    """In place of the working directory, which `-m lastword` put there unless Python was told to add nothing."""
    if not sys.flags.isolated and not getattr(sys.flags, "safe_path", False):
        sys.path[0] = folder


def _run_module(name: str, *, names_argv: bool) -> None:
    _new_main()
    # The interpreter itself calls this for -m.
    runpy._run_module_as_main(name, names_argv)  # type: ignore[attr-defined]


def _run_script(script: str) -> None:
    path = os.path.join(os.getcwd(), script)
    if pkgutil.get_importer(path) is not None:
        _put_first_on_path(path)
        if sys.path[0] != path:
            sys.path.insert(0, path)
        return _run_module("__main__", names_argv=False)
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        _fail(f"{sys.executable}: can't open file {path!r}: [Errno {error.errno}] {error.strerror}")
    _put_first_on_path(os.path.dirname(os.path.realpath(path)))
    names = vars(_new_main())
    names.update(__file__=path, __cached__=None, __loader__=importlib.machinery.SourceFileLoader("__main__", path))
    exec(compile(source, path, "exec", dont_inherit=True), names)


def _run_code(code: str) -> None:
    _put_first_on_path("")
    exec(compile(code, "<string>", "exec", dont_inherit=True), vars(_new_main()))


def _hide_own_frames(traceback: TracebackType | None) -> None:
    """The error goes on up, so that Python picks the exit code. Whoever prints it gets the program's frames alone."""
    while traceback and traceback.tb_frame.f_globals is globals():
        traceback = traceback.tb_next
    their_hook = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        sys.excepthook = their_hook
        their_hook(kind, error.with_traceback(traceback), traceback)

    sys.excepthook = hook


def _main() -> None:
    first, *rest = sys.argv[1:] or [""]
    if first in ("-h", "--help", "-V", "--version"):
        return print(_USAGE if "h" in first else f"lastword-sdk {__version__}")
    option, target = (first[:2], first[2:]) if first.startswith("-") else ("", first)
    if option and not target and rest:
        target = rest.pop(0)
    if not target or option not in ("", "-m", "-c"):
        _fail(_USAGE)
    setup()
    sys.argv[:] = [option or target, *rest]
    try:
        if option == "-m":
            _run_module(target, names_argv=True)
        elif option == "-c":
            _run_code(target)
        else:
            _run_script(target)
    except SystemExit:
        raise
    except BaseException as error:
        _hide_own_frames(error.__traceback__)
        raise


if __name__ == "__main__":
    _main()
