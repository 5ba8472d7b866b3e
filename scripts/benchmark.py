"""Times whole processes, interleaved, and prints medians and ratios.

Run it with the Python of an environment that has mcplint[lsp] (not editable) and agnix installed.
The jobs of `confine` run where bubblewrap is installed.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import benchmark_files as make
from benchmark_editor import time_edits
from benchmark_files import Files

BIN = Path(sys.executable).parent
MCPLINT = str(BIN / "mcplint")
CHECK = [MCPLINT, "check", "--format", "json", "."]
DIFF = [MCPLINT, "diff", "HEAD"]
CONFINE = [MCPLINT, "confine"]
AGNIX = [str(BIN / "agnix"), "--format", "json", "."]
DOWNLOAD = [sys.executable, str(Path(__file__).resolve().with_name("download.py")), "500"]
IMPORTS = [sys.executable, "-c", "import click, yaml"]
FIRST_FILE = "project-0/.mcp.json"


def commit(folder: Path) -> None:
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "-c", "gc.auto=0", "commit", "-m", "All"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def change_one(folder: Path) -> None:
    commit(folder)
    _raise_versions(folder / FIRST_FILE)


def stage_one(folder: Path) -> None:
    change_one(folder)
    subprocess.run(["git", "add", FIRST_FILE], cwd=folder, check=True)


def change_all(folder: Path) -> None:
    commit(folder)
    for path in folder.glob("*/.mcp.json"):
        _raise_versions(path)


def _raise_versions(path: Path) -> None:
    path.write_text(path.read_text().replace("1.4.2", "1.5.0"))


def lock(folder: Path) -> None:
    subprocess.run([MCPLINT, "lock"], cwd=folder, check=True, capture_output=True)


class Setup(NamedTuple):
    """A folder. Jobs with the same setup share it."""

    files: Callable[[int], Files]
    size: int
    then: Callable[[Path], None] | None = None


class Job(NamedTuple):
    command: list[str]
    setup: Setup
    exit_codes: tuple[int, ...] = (0,)


class Ratio(NamedTuple):
    """The time of one job over that of another."""

    job: str
    other: str


class Sample(NamedTuple):
    milliseconds: float
    peak_megabytes: float


EMPTY = Setup(make.client_files, 0)
ONE = Setup(make.client_files, 1, stage_one)
LARGE = Setup(make.large_repository, 50_000, stage_one)
THOUSAND = Setup(make.client_files, 1_000, change_one)
UNPINNED = Setup(partial(make.client_files, version="latest"), 1_000, commit)
MARKETPLACE = Setup(make.marketplace, 500, commit)
WORKFLOWS = Setup(make.long_workflows, 20, commit)

JOBS = {
    "import click, yaml": Job(IMPORTS, EMPTY),
    "one .mcp.json": Job(CHECK, ONE),
    "one review file": Job(CHECK, Setup(make.projects, 1)),
    "the hook on one .mcp.json": Job([MCPLINT, "check", "--changed", FIRST_FILE], ONE),
    "large repository": Job(CHECK, LARGE),
    "large repository, agnix": Job(AGNIX, LARGE),
    "large repository, the hook": Job([MCPLINT, "check", "--changed", FIRST_FILE], LARGE),
    "large repository, diff": Job(DIFF, LARGE),
    "1,000 clean files": Job(CHECK, THOUSAND),
    "1,000 clean files, agnix": Job(AGNIX, THOUSAND),
    "1,000 files with a note each": Job(CHECK, UNPINNED),
    "1,000 files with a note each, agnix": Job(AGNIX, UNPINNED),
    "diff of 1,000 files, one changed": Job(DIFF, THOUSAND),
    "500 skills": Job(CHECK, MARKETPLACE),
    "500 skills, agnix": Job(AGNIX, MARKETPLACE),
    "20 long workflows": Job(CHECK, WORKFLOWS),
    "20 long workflows, agnix": Job(AGNIX, WORKFLOWS),
}
RATIOS = [
    Ratio("one .mcp.json", "import click, yaml"),
    Ratio("one review file", "import click, yaml"),
    Ratio("large repository, the hook", "the hook on one .mcp.json"),
    Ratio("diff of 1,000 files, one changed", "1,000 clean files"),
    *(Ratio(name.removesuffix(", agnix"), name) for name in JOBS if name.endswith(", agnix")),
]

GROWING = {
    "files": Job(CHECK, Setup(make.client_files, 1_000)),
    "files, grants": Job([MCPLINT, "grants"], Setup(make.client_files, 1_000)),
    "files, diff with all changed": Job(DIFF, Setup(make.client_files, 300, change_all)),
    "files, lock": Job([MCPLINT, "lock"], Setup(make.client_files, 300, lock)),
    "files under a lock": Job(CHECK, Setup(make.client_files, 300, lock)),
    "projects in one file": Job(CHECK, Setup(make.projects, 1_000)),
    "steps in one file": Job(CHECK, Setup(make.steps, 1_000)),
    "servers with Claude's rules": Job(CHECK, Setup(make.claude_rules, 300)),
    "servers with Claude's rules, grants": Job([MCPLINT, "grants"], Setup(make.claude_rules, 300)),
    "jobs in one workflow": Job(CHECK, Setup(make.workflow_jobs, 200)),
    "agents": Job(CHECK, Setup(make.agents, 300)),
    "servers to fix": Job([MCPLINT, "check", "--diff"], Setup(make.fixable_servers, 300), (1,)),
    "allowed hosts and servers": Job(CHECK, Setup(make.allowed_hosts, 400)),
    "ignores by server": Job(CHECK, Setup(make.ignored_servers, 200)),
    "ignores by path": Job(CHECK, Setup(make.ignored_paths, 200)),
    "characters in each value": Job(CHECK, Setup(make.long_values, 5_000), (1,)),
}
"""Each is also run on ten times its input."""
for _noun, _small in GROWING.items():
    _large = _small._replace(setup=_small.setup._replace(size=10 * _small.setup.size))
    _small_name, _large_name = (f"{job.setup.size:,} {_noun}" for job in (_small, _large))
    JOBS |= {_small_name: _small, _large_name: _large}
    RATIOS.append(Ratio(_large_name, _small_name))

if shutil.which("bwrap"):
    JOBS |= {
        "true": Job(["true"], EMPTY),
        "true, confined": Job([*CONFINE, "--", "true"], EMPTY),
        "500 MiB, direct": Job([*DOWNLOAD, "request"], EMPTY),
        "500 MiB, confined, plain HTTP": Job([*DOWNLOAD, "request", *CONFINE], EMPTY),
        "500 MiB, confined, tunnel": Job([*DOWNLOAD, "tunnel", *CONFINE], EMPTY),
    }

EDITED = {
    "an edit in the large repository": LARGE,
    "an edit among 1,000 files": THOUSAND,
    "an edit among 300 files under a lock": Setup(make.client_files, 300, lock),
}


def measure(job: Job, folder: Path) -> Sample:
    began = time.perf_counter()
    process = subprocess.Popen(
        job.command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in job.exit_codes:
        sys.exit(f"{job.command} exited with {process.returncode} in {folder}")
    units_in_a_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Sample(seconds * 1000, usage.ru_maxrss / units_in_a_megabyte)


def set_up(setup: Setup, folder: Path) -> Path:
    folder.mkdir()
    for path, text in setup.files(setup.size).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    if setup.then:
        setup.then(folder)
    return folder


def take_samples(
    jobs: dict[str, Job], folders: dict[Setup, Path], rounds: int
) -> dict[str, list[Sample]]:
    """The jobs take turns, so that a busy moment slows them all alike."""
    for job in jobs.values():
        measure(job, folders[job.setup])  # a warm-up
    samples: dict[str, list[Sample]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            samples[name].append(measure(job, folders[job.setup]))
    return samples


def print_tables(samples: dict[str, list[Sample]]) -> None:
    times = {name: median(run.milliseconds for run in runs) for name, runs in samples.items()}
    print("| Job | Median ms | Peak MB |\n|---|---:|---:|")
    for name, runs in samples.items():
        peak = max(run.peak_megabytes for run in runs)
        print(f"| {name} | {times[name]:,.0f} | {peak:.0f} |")
    print("\n| Ratio | Measured |\n|---|---:|")
    for job, other in RATIOS:
        if job in times and other in times:
            print(f"| {job} / {other} | {times[job] / times[other]:.2f} |")


def print_repositories(folder: Path, rounds: int) -> None:
    """Either linter may have findings in them."""
    jobs = {"mcplint": Job(CHECK, EMPTY, (0, 1)), "agnix": Job(AGNIX, EMPTY, (0, 1))}
    print("\n| Repository | Median ms | agnix | Ratio |\n|---|---:|---:|---:|")
    rows = []
    for clone in sorted(folder.iterdir()):
        samples = take_samples(jobs, {EMPTY: clone}, rounds).values()
        ours, theirs = (median(run.milliseconds for run in runs) for runs in samples)
        print(f"| {clone.name} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |")
        rows.append((ours, theirs, ours / theirs))
    ours, theirs, ratio = map(median, zip(*rows, strict=True))
    print(f"| The median | {ours:,.0f} | {theirs:,.0f} | {ratio:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="?", default=11)
    parser.add_argument("--only", default="", metavar="REGEX", help="the jobs whose name matches")
    parser.add_argument("--clones", type=Path, metavar="FOLDER", help="also each one in here")
    options = parser.parse_args()
    jobs = {name: job for name, job in JOBS.items() if re.search(options.only, name)}
    edited = {name: setup for name, setup in EDITED.items() if re.search(options.only, name)}
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {options.rounds} rounds\n")
    with tempfile.TemporaryDirectory() as scratch:
        setups = {*(job.setup for job in jobs.values()), *edited.values()}
        folders = {setup: set_up(setup, Path(scratch, str(n))) for n, setup in enumerate(setups)}
        print_tables(take_samples(jobs, folders, options.rounds))
        print("\n| In the language server | Median ms |\n|---|---:|")
        for name, setup in edited.items():
            times = time_edits(MCPLINT, folders[setup], FIRST_FILE)
            print(f"| {name} | {median(times):.0f} |")
    if options.clones:
        print_repositories(options.clones, options.rounds)


if __name__ == "__main__":
    main()
