"""Hold `can` and the gate to the real clients: `python scripts/try_clients.py FOLDER`.

It installs the clients' npm packages in FOLDER, and then runs them with no network but loopback,
against a scripted model. That needs npm and bubblewrap. It prints each disagreement, and the table
of docs/clients.md. It exits 1 if a call is understated or an edit that frees one passes the gate.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

_TESTS = Path(__file__).resolve().parent.parent / "tests"
_MODULES = ("claude", "codex", "copilot", "gemini", "opencode")
_HEADINGS = (
    *("Client", "Version", "Calls tried", "Exactly right", "Understated"),
    *("Edits that free a call", "Of those, passed", "Edits that only tighten", "Of those, passed"),
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--client", default="", help="Only those whose name has this in it.")
    parser.add_argument("--trials", type=int, default=50, help="How many for each client.")
    parser.add_argument("--seed", type=int, default=0, help="That of the first trial.")
    parser.add_argument("--offline", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    clients = {name: each for name, each in _clients().items() if options.client in name}
    if not options.offline:
        packages = {client.package for client in _clients().values()} - {None}
        install = ["npm", "install", "--ignore-scripts", "--save-exact", *sorted(packages)]
        subprocess.run([*install, "--prefix", options.folder], check=True, stdout=sys.stderr)
        without_network = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", sys.executable]
        return subprocess.run([*without_network, *sys.argv, "--offline"]).returncode

    _print_row(*_HEADINGS)
    _print_row(*["---"] * len(_HEADINGS))
    is_sound = True
    seeds = range(options.seed, options.seed + options.trials)
    for name, client in clients.items():
        with ProcessPoolExecutor(os.cpu_count()) as pool:
            trials = list(pool.map(partial(_run, name, options.folder.resolve()), seeds))
        calls = [each for trial in trials for each in trial.calls]
        edits = [each for trial in trials for each in trial.edits]
        sys.stderr.writelines(f"{line}\n" for line in _disagreements(name, calls, edits))
        _print_row(name, _version(client.package), *_figures(calls, edits))
        is_sound &= not any(each.is_understated for each in calls)
        is_sound &= not any(each.freed and each.passes for each in edits)
    return 0 if is_sound else 1


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def _clients() -> dict[str, Any]:
    sys.path.insert(0, str(_TESTS))
    modules = [import_module(f"conformance.{name}") for name in _MODULES]
    return {client.name: client for module in modules for client in module.CLIENTS}


def _run(name: str, folder: Path, seed: int) -> Any:
    client = _clients()[name]
    return import_module("conformance.judging").run_trial(client, seed, folder / "node_modules")


def _version(package: str | None) -> str:
    if package:
        return package.rpartition("@")[2]
    return str(import_module("claude_agent_sdk._cli_version").__cli_version__)


def _disagreements(name: str, calls: list[Any], edits: list[Any]) -> Iterator[str]:
    for each in calls:
        if not each.is_exact:
            fault = "understated" if each.is_understated else "inexact"
            said = each.answer["decision"]
            yield f"{name}, {fault}: {each.call} {each.outcome}, not {said}, in {each.settings}"
    for each in edits:
        if each.freed and each.passes:
            yield f"{name}, passed, though {each.freed} are freed: {each.before} to {each.after}"
        elif each.only_tightens and not each.passes:
            yield f"{name}, failed for {each.objections}: {each.before} to {each.after}"


def _figures(calls: list[Any], edits: list[Any]) -> list[str]:
    freeing = [each.passes for each in edits if each.freed]
    tightening = [each.passes for each in edits if each.only_tightens]
    exact = sum(each.is_exact for each in calls) / len(calls)
    counts = [len(freeing), sum(freeing), len(tightening), sum(tightening)]
    understated = sum(each.is_understated for each in calls)
    return [f"{len(calls):,}", f"{exact:.1%}", *map(str, [understated, *counts])]


if __name__ == "__main__":
    sys.exit(main())
