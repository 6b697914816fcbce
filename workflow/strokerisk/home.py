"""Where the workflow's own files are."""

from pathlib import Path

LIBRARY = Path(__file__).parent
ROOT = LIBRARY / "bundle" if (LIBRARY / "bundle").is_dir() else LIBRARY.parents[1]
"""The folder that holds the Snakefile: inside the installed package, or else the checkout."""
