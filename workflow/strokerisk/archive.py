"""An archive of what may be shared. Only what is listed here goes in: nothing is swept up."""

import hashlib
import json
import shlex
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from strokerisk.errors import InputError, first_few, naming
from strokerisk.home import LIBRARY, ROOT
from strokerisk.provenance import without_ids
from strokerisk.storage import whole_or_not_at_all
from strokerisk.study import parse_study

CHECKSUMS = "SHA256SUMS"
_SOURCE = [
    "Snakefile",
    "Makefile",
    "README.md",
    "pyproject.toml",
    "config/config.yaml",
    "config/framingham.yaml",
    "config/simulated.yaml",
    "envs/environment.yaml",
    "envs/requirements*.txt",
    "profiles/*/config.yaml",
    "workflow/report/*.html",
    "workflow/report/*.rst",
    "workflow/rules/*.smk",
    "workflow/schemas/*.yaml",
    "workflow/scripts/*.py",
]
_README = """\
The results of the study {name}, with what it takes to make them again. It holds no row of data.
{notices}
Check it with `strokerisk verify archive.zip`, or once unpacked with `sha256sum -c SHA256SUMS`.

To make the results again, unpack this in an empty folder, and put the data where {file} says,
or correct its paths. provenance.json has the data's checksums under "inputs". Then:

    make -C source .venv/ready
    source/.venv/bin/strokerisk run {quoted}

The new results appear under results/, to compare with tables/ here. If the study listed people by
id, those ids have been taken out of it, and must be put back.
"""


def source_files() -> dict[str, Path]:
    """The workflow as a checkout has it, whether it runs from one or from an installed package."""
    files = {
        str(path.relative_to(ROOT)): path
        for pattern in _SOURCE
        for path in sorted(ROOT.glob(pattern))
    }
    modules = [
        path for path in sorted(LIBRARY.rglob("*.py")) if LIBRARY / "bundle" not in path.parents
    ]
    return files | {f"workflow/strokerisk/{path.relative_to(LIBRARY)}": path for path in modules}


def write_archive(path: str, results: list[str], settings: dict[str, Any]) -> None:
    folder, digests = Path(path).parent, []
    with whole_or_not_at_all(path) as partial, zipfile.ZipFile(partial, "w") as archive:

        def add(name: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(name)  # with no date, so that equal results give equal archives
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

        for name, content in _contents([Path(each) for each in results], folder, settings):
            add(name, content)
            digests.append(f"{hashlib.sha256(content).hexdigest()}  {name}\n")
        add(CHECKSUMS, "".join(digests).encode())


def verify(path: Path) -> int:
    """The number of files, if all are listed, present and unchanged."""
    with naming(path):
        try:
            with zipfile.ZipFile(path) as archive:
                lines = archive.read(CHECKSUMS).decode().splitlines()
                listed = {
                    name: digest for digest, _, name in (line.partition("  ") for line in lines)
                }
                entries = [
                    each
                    for each in archive.infolist()
                    if each.filename != CHECKSUMS and not each.is_dir()
                ]
                found = [
                    (each.filename, hashlib.sha256(archive.read(each)).hexdigest())
                    for each in entries
                ]
        except (zipfile.BadZipFile, zlib.error, KeyError, UnicodeDecodeError, EOFError) as error:
            raise InputError(f"it is damaged, or is not a strokerisk archive ({error}).") from None
        faults = {
            "changed": [name for name, digest in found if listed.get(name, digest) != digest],
            "missing": sorted(listed.keys() - dict(found).keys()),
            "not listed": [name for name, _ in found if name not in listed],
        }
        if any(faults.values()):
            raise InputError(
                "; ".join(f"{how}: {first_few(names)}" for how, names in faults.items() if names)
                + "."
            )
    return len(found)


def _contents(
    results: list[Path], folder: Path, settings: dict[str, Any]
) -> Iterator[tuple[str, bytes]]:
    file = Path(settings["file"])
    notices = "".join(f"{notice}\n" for notice in settings["notices"]["always"])
    readme = _README.format(
        name=file.stem, file=file.name, quoted=shlex.quote(file.name), notices=notices
    )
    yield "README.txt", readme.encode()
    given = parse_study(file)
    shared = without_ids(given, settings["identifying"])
    yield file.name, file.read_bytes() if shared == given else json.dumps(shared, indent=2).encode()
    for result in sorted(results):
        name = result.relative_to(folder)
        if name.parts[0] == "private":
            raise ValueError(f"{result} is private.")
        yield str(name), result.read_bytes()
    for name_in_source, source in source_files().items():
        yield f"source/{name_in_source}", source.read_bytes()
