"""A copy of the workflow, run through its command on a small study in another folder."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd

from cohorts import write_study
from strokerisk.home import ROOT


class Project:
    def __init__(self, base, raw=None, code=None, **settings):
        self.code, self.folder = code or base / "code", base / "a user's folder"
        if code is None:
            for part in ("workflow", "envs", "profiles"):
                shutil.copytree(ROOT / part, self.code / part)
            shutil.copy(ROOT / "Snakefile", self.code)
        self.results, self._raw, self._settings = self.folder / "results" / "small", raw, settings
        self.path = [self.code / "workflow"]
        self.write()

    def write(self, **changes):
        self.study = write_study(self.folder, self._raw, **self._settings | changes)

    def start(self, *arguments, **options):
        command = [sys.executable, "-c", "from strokerisk.cli import main; main()", *arguments]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, self.path))}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
        return subprocess.Popen(command, cwd=self.folder, env=environment, text=True, **options)

    def command(self, *arguments):
        """Its exit status, and all that it printed."""
        with self.start(*arguments) as process:
            output = process.communicate()[0]
        return process.returncode, output

    def build(self, *arguments, study="small.yaml"):
        status, output = self.command("run", study, *arguments)
        assert status == 0, output[-3000:]
        return output

    def pending(self, *targets):
        """The logs of the jobs that a run would start."""
        return set(re.findall(r"log: .*logs/(.*)\.log", self.build(*targets, "--dry-run")))

    def table(self, name):
        return pd.read_csv(self.results / "tables" / f"{name}.csv")

    def tables(self):
        return {path.name: path.read_bytes() for path in (self.results / "tables").iterdir()}
