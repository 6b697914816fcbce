"""Digests of the data and the code that a job depends on.

Snakemake follows neither a script's imports nor the content of a large input. A job carries these
digests among its parameters instead, and so reruns when one changes.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from strokerisk.home import LIBRARY

PACKAGES = [
    "beautifulsoup4",
    "clevercsv",
    "cvxpy",
    "jinja2",
    "joblib",
    "jsonschema",
    "lifelines",
    "lightgbm",
    "matplotlib",
    "numba",
    "numpy",
    "pandas",
    "psutil",
    "pyarrow",
    "pyreadstat",
    "python-calamine",
    "ruamel.yaml",
    "scikit-learn",
    "scipy",
    "snakemake",
]


@cache
def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_digest(script: Path, *targets: str) -> str:
    """Cover a script, the ``module:Class`` targets that it loads, all they import, and packages."""
    digests = [file_digest(path) for path in [script, *sorted(modules_used(script, *targets))]]
    return hashlib.sha256(" ".join([*digests, *_versions()]).encode()).hexdigest()[:16]


def modules_used(script: Path, *targets: str) -> set[Path]:
    """The library's files that a job can reach.

    A package's ``__init__.py`` is left out. It holds at most a registry, and a job is given its own
    entries as settings, so that a new entry reruns nothing.
    """
    found: set[Path] = set()
    waiting = [*_imports(script), *(_file(target.split(":")[0]) for target in targets)]
    while waiting:
        if (path := waiting.pop()) not in found and path.is_file():
            found.add(path)
            waiting += _imports(path)
    return found


@cache
def _imports(path: Path) -> list[Path]:
    nodes = _statements(ast.parse(path.read_bytes()))
    names = [
        name
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module
        for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
    ]
    return [_file(name.partition(".")[2]) for name in names if name.startswith("strokerisk.")]


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """At any depth. Passing over expressions makes it several times quicker than a walk."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _file(module: str) -> Path:
    return LIBRARY / f"{module.replace('.', '/')}.py"


@cache
def _versions() -> list[str]:
    return [version(package) for package in PACKAGES]
