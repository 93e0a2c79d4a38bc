"""The measurements behind scripts/benchmark. Prints them as Markdown tables."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CLANG = ["clang-19", "-fsyntax-only", "-w"]
SMALL_COROUTINE_STEPS = 300
FEW_LOST_LOCALS = 30
FINDINGS, UNREAD_CODE, TIMED_OUT = 1, 2, 124
PATIENCE = 21  # how many times as long as this build an earlier release may take on a tree

Command = list[str]


@dataclass(frozen=True)
class Cost:
    wall: float
    processor: float


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    files: list[str]
    flags: list[str]
    runs: int

    def corolint(self, *arguments: str) -> Command:
        return [str(self.build / "corolint"), *arguments, "--", *self.flags]


def run(commands: list[Command], worst_exit: int = FINDINGS) -> Cost:
    """Runs the commands one after another. Exit 1 is a linter's way to report findings."""
    processor = 0.0
    start = time.perf_counter()
    for command in commands:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if not 0 <= child.returncode <= worst_exit:
            sys.exit(f"benchmark: exit {child.returncode} from: {' '.join(command)}")
        processor += usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, processor)


def race(entrants: dict[str, list[Command]], runs: int, worst_exit: int = FINDINGS) -> dict[str, Cost]:
    """The best of several rounds. The entrants take turns, so that a busy moment hits them alike."""
    rounds = [{name: run(commands, worst_exit) for name, commands in entrants.items()} for _ in range(runs)]
    return {
        name: Cost(min(costs[name].wall for costs in rounds), min(costs[name].processor for costs in rounds))
        for name in entrants
    }


def print_table(title: str, costs: dict[str, Cost]) -> None:
    """Ratios are to the first row."""
    base = next(iter(costs.values()))
    print(f"\n| {title} | Wall (s) | Ratio | Processor (s) | Ratio |\n|---|--:|--:|--:|--:|")
    for name, cost in costs.items():
        wall = f"{cost.wall:.3f} | {cost.wall / base.wall:.3f}"
        print(f"| {name} | {wall} | {cost.processor:.3f} | {cost.processor / base.processor:.3f} |", flush=True)


def choose_files(build: Path, paths: list[str], flags: list[str]) -> list[str]:
    """The files named, and those C files of the folders that hold a coroutine, if clang compiles them."""
    files = {path for path in paths if not os.path.isdir(path)}
    if folders := [path for path in paths if os.path.isdir(path)]:
        command = [str(build / "corolint"), "--no-cache", "--format", "json", *folders, "--", *flags]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        files |= {entry["file"] for entry in report["coroutines"] if entry["file"].endswith(".c")}
    return [
        os.path.abspath(file)
        for file in sorted(files)
        if subprocess.run([*CLANG, file, *flags], capture_output=True, check=False).returncode == 0
    ]


def compare_with_peers(bench: Bench) -> None:
    files, flags = bench.files, bench.flags
    tidy = ["clang-tidy-19", "--quiet", "--config={Checks: '-*,clang-analyzer-core.*'}"]
    cppcheck = ["cppcheck", "--quiet", *(flag for flag in flags if flag.startswith(("-I", "-D", "-U")))]
    run([bench.corolint(*files)])
    entrants = {
        "clang -fsyntax-only, on each": [[*CLANG, file, *flags] for file in files],
        "clang-tidy, core analyzer, on each": [[*tidy, file, "--", *flags] for file in files],
        "cppcheck": [[*cppcheck, *files]],
        "bare libclang parse": [[str(bench.build / "bare_parse"), *files, "--", *flags]],
        "corolint -j1": [bench.corolint("--no-cache", "-j1", *files)],
        "corolint -j2": [bench.corolint("--no-cache", "-j2", *files)],
        "corolint, cached": [bench.corolint(*files)],
    }
    costs = race(entrants, bench.runs)
    print_table(f"{len(files)} files", costs)
    print(f"\ncorolint -j1 takes {costs['corolint -j1'].wall / costs['bare libclang parse'].wall:.2f} of the bare parse.")


def compare_releases(bench: Bench, earlier: str, trees: list[str]) -> None:
    """Whole trees are checked with no flags, and only once when cold: an earlier release takes minutes."""
    programs = {"earlier release": earlier, "this build": str(bench.build / "corolint")}
    with_flags = [*bench.files, "--", *bench.flags]
    title = f"{len(bench.files)} files with flags"
    print_table(title, race({name: [[path, "--no-cache", *with_flags]] for name, path in programs.items()}, bench.runs))
    for tree in trees:
        compare_on_tree(bench, programs, tree)


def compare_on_tree(bench: Bench, programs: dict[str, str], tree: str) -> None:
    own = run([[programs["this build"], tree]], UNREAD_CODE)
    limit = own.wall * PATIENCE
    earlier = run([["timeout", f"{limit:.1f}", programs["earlier release"], tree]], TIMED_OUT)
    if earlier.wall >= limit:
        print(f"\n{tree}, cold: {own.wall:.1f} s. The earlier release was stopped after {limit:.0f} s.", flush=True)
        return
    print_table(f"{tree}, cold", {"earlier release": earlier, "this build": own})
    commands = {name: [[path, tree]] for name, path in programs.items()}
    print_table(f"{tree}, cached", race(commands, bench.runs, UNREAD_CODE))
    compare_changed_files(bench, programs, Path(tree).resolve())


def compare_changed_files(bench: Bench, programs: dict[str, str], tree: Path) -> None:
    """As a hook does: each of the files alone, with no flags, after an edit. It works on a copy of the tree."""
    files = [Path(file).relative_to(tree) for file in bench.files if Path(file).is_relative_to(tree)]
    if not files:
        return
    copy = Path(shutil.copytree(tree, Path(tempfile.mkdtemp(dir=bench.scratch), "tree"), symlinks=True))
    time.sleep(3)  # The index does not store files that have only just changed.
    ratios: dict[Path, float] = {}
    for file in files:
        commands = {name: [[path, str(copy / file)]] for name, path in programs.items()}
        race(commands, 1, UNREAD_CODE)
        with (copy / file).open("a") as text:
            text.write("\n")
        costs = race(commands, 1, UNREAD_CODE)
        ratios[file] = costs["this build"].wall / costs["earlier release"].wall
    worst = max(ratios, key=lambda file: ratios[file])
    print(f"\nOne changed file, against the earlier release: median {statistics.median(ratios.values()):.2f}, ", end="")
    print(f"{sum(ratio > 2 for ratio in ratios.values())} of {len(files)} above 2, worst {ratios[worst]:.2f} ({worst}).")


def time_safec(bench: Bench, folder: str) -> None:
    empty = bench.scratch / "empty.c"
    empty.touch()
    entrants = {
        "clang -fsyntax-only, on an empty file": [[*CLANG, str(empty)]],
        "corolint, on the whole tree": [[str(bench.build / "corolint"), "--no-cache", folder]],
    }
    print_table("SafeC", race(entrants, bench.runs * 3))


def peak_memory_mib(bench: Bench, command: Command) -> float:
    """Of the largest process. GNU time is small, so the figure does not start from this interpreter's."""
    record = bench.scratch / "memory"
    run([["/usr/bin/time", "--quiet", "--format=%M", f"--output={record}", *command]])
    return int(record.read_text()) / 1024


def scale_files(bench: Bench) -> None:
    """Each copy includes its original, whose quoted includes then still resolve."""
    for copy in range(10):
        folder = bench.scratch / "copies" / str(copy)
        folder.mkdir(parents=True)
        for number, file in enumerate(bench.files):
            (folder / f"{number}.c").write_text(f'#include "{file}"\n')
    commands = {
        f"{len(bench.files)} files": bench.corolint("--no-cache", "-j2", str(bench.scratch / "copies" / "0")),
        f"{len(bench.files) * 10} files": bench.corolint("--no-cache", "-j2", str(bench.scratch / "copies")),
    }
    print_table("More files", race({name: [command] for name, command in commands.items()}, bench.runs))
    peaks = (f"{peak_memory_mib(bench, command):.0f} MiB for {name}" for name, command in commands.items())
    print(f"\nPeak memory: {', '.join(peaks)}.")


def long_coroutine(steps: int) -> str:
    """Each step has a local, a branch and a suspension. Every tenth local is lost."""
    lines = [
        "#define BEGIN(s) switch (*(s)) { case 0:",
        "#define YIELD(s) do { *(s) = __LINE__; return 0; case __LINE__:; } while (0)",
        "int next(void);",
        "void use(int);",
        "int run(int *state) {",
        *(f"int v{step};" for step in range(steps)),
        "BEGIN(state);",
        "while (next()) {",
    ]
    for step in range(steps):
        lines += [f"v{step} = next();", f"if (v{step} > 1) use(v{step});", "if (next()) YIELD(state);"]
        if step % 10 == 0:
            lines.append(f"use(v{step});")
    return "\n".join([*lines, "}", "}", "return 1;", "}", ""])


def scale_coroutine(bench: Bench) -> None:
    entrants: dict[str, list[Command]] = {}
    for steps in (SMALL_COROUTINE_STEPS, SMALL_COROUTINE_STEPS * 10):
        path = bench.scratch / f"long{steps}.c"
        path.write_text(long_coroutine(steps))
        name = f"{steps} locals, branches and suspensions"
        entrants[name] = [[str(bench.build / "corolint"), "--no-cache", "--format", "gcc", str(path)]]
    print_table("A longer coroutine", race(entrants, bench.runs))


def losing_coroutine(count: int) -> str:
    """Each of its locals is lost, and can move into the state."""
    lines = [
        "#define BEGIN(s) switch (s) { case 0:",
        "#define YIELD(s) do { s = __LINE__; return 0; case __LINE__:; } while (0)",
        "struct job {",
        "int at, input;",
        "};",
        "int next(void);",
        "void use(int);",
        "int run(struct job *job) {",
        *(f"int v{local} = {local};" for local in range(count)),
        "BEGIN(job->at);",
    ]
    for local in range(count):
        lines += [f"v{local} += next();", "YIELD(job->at);", f"use(v{local});"]
    return "\n".join([*lines, "}", "return 1;", "}", ""])


def scale_fixes(bench: Bench) -> None:
    entrants: dict[str, list[Command]] = {}
    for count in (FEW_LOST_LOCALS, FEW_LOST_LOCALS * 10):
        path = bench.scratch / f"losing{count}" / "job.c"
        path.parent.mkdir()
        path.write_text(losing_coroutine(count))
        entrants[f"{count} lost locals"] = [[str(bench.build / "corolint"), "--no-cache", "--diff", str(path)]]
    print_table("More fixes, with --diff", race(entrants, bench.runs))


def main() -> None:
    build, *arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = argparse.ArgumentParser(prog="scripts/benchmark", epilog="Compiler flags follow after --.")
    parser.add_argument("--runs", type=int, default=3, help="rounds, of which the best counts (default: 3)")
    parser.add_argument("--safec", metavar="FOLDER", help="a tree of SafeC sources to time as well")
    parser.add_argument("--against", metavar="PROGRAM", help="an earlier corolint to compare with")
    parser.add_argument("--tree", action="append", default=[], help="with --against: a checkout to check whole")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="C files, or folders to take coroutine files from")
    options, flags = parser.parse_args(arguments[:split]), arguments[split + 1 :]
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if absent := [path for path in [*options.paths, options.safec or "."] if not os.path.exists(path)]:
        parser.error(f"there is no {absent[0]}")
    files = choose_files(Path(build), options.paths, flags)
    if not files:
        parser.error("no file holds a coroutine and compiles; check the paths and the flags after --")

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        bench = Bench(Path(build), Path(scratch), files, flags, options.runs)
        compare_with_peers(bench)
        if options.against:
            compare_releases(bench, options.against, options.tree)
        if options.safec:
            time_safec(bench, options.safec)
        scale_files(bench)
        scale_coroutine(bench)
        scale_fixes(bench)


if __name__ == "__main__":
    main()
