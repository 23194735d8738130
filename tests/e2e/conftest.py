"""Fixtures that run the built clvet as a user would.

CLVET_BUILD names the build folder (default: build). CLVET_STACKS names the folder that
scripts/install-stacks filled. PoCL is always needed; a test of another stack skips without it.
The stacks pocl, rusticl and oclgrind are the system's, of any version. A test that relies on a
defect names the version that has it, as in pocl3.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLVET_BUILD", ROOT / "build")).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
STACKS = Path(os.environ.get("CLVET_STACKS", CACHE / "clvet/stacks")) / "vendors"
LLVM = 15 if shutil.which("llvm-spirv-15") else 19  # scripts/test installs one of them
SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "docs/results.schema.json").read_text()))

sys.path.insert(0, str(ROOT / "reports"))  # for the tests that import clvet_reports


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    results: dict | None = None

    @property
    def records(self):
        return {record["test"]: record for record in self.results["results"]}

    @property
    def statuses(self):
        return {name: record["status"] for name, record in self.records.items()}

    def cases(self, test):
        """The kind of each case that did not pass, or its status where it has none."""
        return {c["name"]: c.get("kind", c["status"]) for c in self.records[test].get("cases", [])}


def load_results(path):
    results = json.loads(Path(path).read_text(encoding="utf-8"))
    SCHEMA.validate(results)
    return results


def comparable(results):
    """The results without what differs between two equal runs."""
    timeless = {"seconds": 0, "started": "", "worker_peak_mib": 0}
    return results | {"run": results["run"] | timeless, "results": [r | timeless for r in results["results"]]}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def vendors_of(stack):
    if (STACKS / stack).is_dir():
        return f"{STACKS / stack}/"
    if stack == "pocl":
        return "/etc/OpenCL/vendors/pocl.icd"
    return pytest.skip(f"needs the {stack} stack; see scripts/install-stacks")


def version_of(stack):
    """pocl3 for pocl, where that is the system's."""
    return (STACKS / stack).resolve().name


def gate_of(stack):
    """The options that put a stack's baseline in force, if its version has one."""
    files = {"--baseline": ".csv", "--flakes": "-flakes.txt"}
    paths = {option: ROOT / f"ci/baselines/{version_of(stack)}{end}" for option, end in files.items()}
    return tuple(word for option, path in paths.items() if path.exists() for word in (option, path))


class Clvet:
    """clvet("list", "math") runs any command; clvet.run("math/sin") also reads its results file."""

    def __init__(self, folder, binary=BUILD / "clvet"):
        self.folder = folder
        self.binary = binary

    def environment(self, stack="pocl", fault=None, env=None):
        variables = {k: v for k, v in os.environ.items() if not k.startswith(("OCL_ICD_", "OPENCL_"))}
        variables |= {"OCL_ICD_VENDORS": vendors_of(stack), "RUSTICL_ENABLE": "llvmpipe"}
        variables["OCLGRIND_DATA_RACES"] = "1"
        if fault:
            variables |= {"OPENCL_LAYERS": str(BUILD / "tests/libfault_layer.so"), "CLVET_FAULT": fault}
        return {k: str(v) for k, v in (variables | (env or {})).items() if v is not None}

    def start(self, *arguments, stack="pocl", fault=None, env=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "errors": "replace"} | options
        return subprocess.Popen(
            [self.binary, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment(stack, fault, env),
            **options,
        )

    def __call__(self, *arguments, **options):
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=900)
            finally:
                process.kill()
        return Outcome(process.returncode, stdout, stderr)

    def run(self, *arguments, command="run", output="results.json", **options):
        path = self.folder / output
        path.unlink(missing_ok=True)
        outcome = self(command, *arguments, "-o", path, **options)
        outcome.results = load_results(path) if path.exists() else None
        return outcome

    def reproducer(self, test, *arguments, **options):
        """Writes and compiles the reproducer of a failure in results.json, to be called like clvet."""
        written = self("repro", "results.json", test, "-o", "repro", *arguments, **options)
        assert written.code == 0, written.stderr
        compile_it = ["cc", "-std=c11", "-Wall", "-Werror", "repro.c", "-o", "repro", "-lOpenCL"]
        subprocess.run(compile_it, cwd=self.folder / "repro", check=True)
        return Clvet(self.folder, self.folder / "repro/repro")


@pytest.fixture
def clvet(tmp_path):
    return Clvet(tmp_path)


@pytest.fixture
def toy(tmp_path):
    """clvet with the suite of tests/toy.c in place of the real ones."""
    return Clvet(tmp_path, BUILD / "tests/toy")
