"""The habits that the reruns rely on."""

import ast
import re
from importlib import import_module

from numba.extending import is_jitted

from strokerisk.home import LIBRARY, ROOT

SOURCES = sorted(LIBRARY.rglob("*.py"))


def test_a_kernel_calls_only_kernels_of_its_own_file():
    kernels = 0
    for path in SOURCES:
        module = import_module(".".join(path.relative_to(LIBRARY.parent).with_suffix("").parts))
        for function in filter(is_jitted, vars(module).values()):
            kernels += 1
            called = (
                function.py_func.__globals__.get(n) for n in function.py_func.__code__.co_names
            )
            assert {each.__module__ for each in called if is_jitted(each)} <= {function.__module__}
    assert kernels > 10


def test_the_example_in_the_librarys_manual_runs(capsys):
    (example,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL
    )
    exec(example, {})
    assert "n_features" in capsys.readouterr().out


def test_library_imports_are_of_the_form_that_fingerprints_follow():
    for path in {*SOURCES, *(LIBRARY.parent / "scripts").glob("*.py")} - {LIBRARY / "cli.py"}:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                assert not any(
                    a.name.startswith(("strokerisk", "snakemake", "sksurv")) for a in node.names
                ), path
            if isinstance(node, ast.ImportFrom):
                assert not node.level, path
                assert node.module != "strokerisk", path
                assert not node.module.startswith(("snakemake", "sksurv")), path
