"""`python -m lastword` against plain `python`."""

import pytest
from receiver import Receiver

REPORT = """
    import atexit, pickle, sys

    class Own: pass

    print(sys.argv, sys.path, __name__, __package__, __spec__ and __spec__.name, globals().get("__file__"))
    print(type(__builtins__), sys.modules["__main__"].__dict__ is globals())
    atexit.register(lambda: print(pickle.dumps(Own())))
"""


@pytest.mark.parametrize(
    ("options", "command"),
    [
        ("", "shop/app.py -m --help -- x"),
        ("", "link.py"),
        ("-I", "shop/app.py"),
        ("", "-m shop.app -c x"),
        ("", "-mshop"),
        ("", "shop x"),
        ("", "-c print(__import__('sys').argv,__import__('sys').path) x"),
        ("", "missing.py"),
        ("", "-m missing"),
        ("", "exits.py"),
        ("", "raises.py"),
        ("", "-m raises"),
        ("", "interrupted.py"),
        ("", "misspelt.py"),
    ],
)
def test_the_program_cannot_tell(receiver: Receiver, options: str, command: str) -> None:
    receiver.write("shop/app.py", REPORT)
    receiver.write("shop/__main__.py", REPORT)
    (receiver.folder / "link.py").symlink_to("shop/app.py")
    receiver.write("exits.py", "raise SystemExit(7)")
    receiver.write("raises.py", "def fail():\n    raise KeyError(1)\nfail()")
    receiver.write("interrupted.py", "raise KeyboardInterrupt")
    receiver.write("misspelt.py", "def (")
    plain = receiver.python(*options.split(), *command.split())
    ours = receiver.python(*options.split(), "-m", "lastword", *command.split())
    assert (ours.returncode, ours.stdout, ours.stderr) == (plain.returncode, plain.stdout, plain.stderr)


def test_a_module_beside_the_script_still_comes_before_the_standard_library(receiver: Receiver) -> None:
    receiver.write("shop/secrets.py", "KEY = 1")
    receiver.write("shop/app.py", "from secrets import KEY")
    assert receiver.python("-m", "lastword", "shop/app.py").stderr == ""


@pytest.mark.parametrize("command", ["", "-m", "-u app.py"])
def test_a_wrong_command_gets_the_usage(receiver: Receiver, command: str) -> None:
    result = receiver.python("-m", "lastword", *command.split())
    assert (result.returncode, result.stderr[:25]) == (2, "usage: python -m lastword")
