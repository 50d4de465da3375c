"""Scans an input at each limit, and fails if the answer is slow, large or silent about it.

The cases are the marked functions in bench/limits/. docs/limits.md gives the method.
"""

import argparse
import json
import resource
import runpy
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from case import CASES, MEBIBYTE, Case
from process import apart, scan

MAX_SECONDS = 5
GIVE_UP_SECONDS = 2 * MAX_SECONDS
MAX_BYTES = 1024 * MEBIBYTE
ROW = "{:<36} {:<28} {:>6} {:>5}  {:<5} {:<10} {}"


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_bytes: int
    verdict: str
    gaps: list[str]  # each as JSON


def load_cases(names: list[str]) -> list[Case]:
    for file in sorted(Path(__file__).with_suffix("").glob("*.py")):
        runpy.run_path(str(file))
    return [case for case in CASES if not names or any(name in case.name for name in names)]


def make_input(index: int, folder: Path) -> Path:
    return CASES[index].make(folder) or folder


def scan_input(program: Path, index: int, target: Path) -> Result:
    resource.setrlimit(resource.RLIMIT_CPU, (GIVE_UP_SECONDS, GIVE_UP_SECONDS))
    run, report = scan(program, target, CASES[index].options)
    gaps = [json.dumps(gap) for gap in report["gaps"]]
    return Result(run.cpu_seconds, run.peak_bytes, report["verdict"], gaps)


def measure(program: Path, case: Case, folder: Path) -> Result:
    index = CASES.index(case)
    return apart(scan_input, program, index, apart(make_input, index, folder))


def names_limit(case: Case, result: Result) -> bool:
    return any(case.limit and case.limit in gap for gap in result.gaps)


def faults(case: Case, result: Result) -> list[str]:
    checks = {
        "slow": result.seconds > MAX_SECONDS,
        "large": result.peak_bytes > MAX_BYTES,
        "no report": result.verdict == "none",
        "crashed": any('"reason": "crashed"' in gap for gap in result.gaps),
        "clear": case.limit and result.verdict == "clear",
        "not named": case.limit and not names_limit(case, result),
        "past a limit": not case.limit and any("LIMIT_" in gap for gap in result.gaps),
    }
    return [fault for fault, found in checks.items() if found]


def print_row(case: Case, result: Result) -> None:
    named = "-" if not case.limit else "yes" if names_limit(case, result) else "no"
    found = faults(case, result)
    figures = f"{result.seconds:.2f}", result.peak_bytes // MEBIBYTE
    cells = case.name, case.limit or "-", *figures, named, result.verdict, ", ".join(found)
    print(ROW.format(*cells).rstrip(), flush=True)
    for gap in result.gaps[:3] if found else []:
        print(f"    {gap[:200]}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the cases whose names contain one of these")
    parser.add_argument("--program", type=Path, default=Path("build/repoguard"))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the inputs in this folder")
    arguments = parser.parse_args()
    cases = load_cases(arguments.names)
    if not cases:
        parser.error("no such case")

    print(ROW.format("case", "limit", "CPU s", "MiB", "named", "verdict", "faults"), flush=True)
    failed = False
    for case in cases:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (arguments.keep or Path(scratch)) / case.name
            folder.mkdir(parents=True)
            result = measure(arguments.program, case, folder)
        print_row(case, result)
        failed |= bool(faults(case, result))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
