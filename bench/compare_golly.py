#!/usr/bin/env python3
"""Times tilelife beside Golly's bgolly, whole process against whole process.

Prints a Markdown table of the best of several runs. Populations must agree, or it stops.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PATTERNS = Path("/usr/share/golly/Patterns")
RULES = PATTERNS.parent / "Rules"
SOUP_DENSITY = "0.37"

#: A command that has taken this long in all is not repeated.
ENOUGH_SECONDS = 10.0


@dataclass(frozen=True)
class Workload:
    source: str | int  #: A file of Golly's, or the side of a soup.
    generations: int
    algorithm: str  #: The best of bgolly's for it.

    @property
    def name(self) -> str:
        source = self.source
        pattern = f"{source}² soup" if isinstance(source, int) else Path(source).name.split(".")[0]
        count = self.generations
        power = f"2^{count.bit_length() - 1}"
        return f"{pattern}, {power if count.bit_count() == 1 else f'{count:,}'}"


HEADLINE = [
    Workload(1024, 10_000, "QuickLife"),
    Workload(4096, 1_000, "QuickLife"),
    Workload(1024, 2**30, "HashLife"),
    Workload("Life/Methuselahs/lidka-predecessor.rle", 30_000, "QuickLife"),
    Workload("Life/Breeders/breeder.lif", 2**30, "HashLife"),
    Workload("HashLife/metapixel-galaxy.mc.gz", 2**20, "HashLife"),
    Workload("HashLife/metacatacryst.mc", 2**28, "HashLife"),
    Workload("HashLife/linear-propagator-p237228340.mc.gz", 2**24, "HashLife"),
    Workload("HashLife/unlimited-novelty.mc", 2**20, "HashLife"),
]

OTHERS = [
    Workload(256, 2**40, "HashLife"),
    Workload(4096, 100_000, "QuickLife"),
    Workload("Life/Guns/2c5-spaceship-gun-p416.rle", 2**24, "HashLife"),
    Workload("Life/Puffers/puffer-train.rle", 1_000_000, "HashLife"),
    Workload("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 2**22, "HashLife"),
    Workload("HashLife/catacryst.mc", 2**24, "HashLife"),
    Workload("HashLife/jagged.mc", 2**23, "HashLife"),
    Workload("HashLife/gotts-dots.mc", 2**36, "HashLife"),
    Workload("HashLife/hexadecimal.mc.gz", 2**20, "HashLife"),
]

#: Golly's folders of rules that are not Life-like, with bgolly's algorithm for them. Its own JvN
#: rules, which tilelife refuses, are left out.
STATE_FOLDERS = {
    "Generations": "Generations",
    "Larger-than-Life": "Larger than Life",
    **dict.fromkeys(["Loops", "Margolus", "Other-Rules", "Patersons-Worms"], "RuleLoader"),
    **dict.fromkeys(["Self-Rep", "Turmites", "WireWorld"], "RuleLoader"),
}


def has_states(path: Path) -> bool:
    """Whether the rule is more than a B/S or MAP rule, of which the same folders have a few."""
    with path.open(errors="replace") as lines:
        return not any(re.search(r"rule *= *(B[^/]*/S[^/]*|MAP\S*|W\d+)$", line) for line in lines)


def state_workloads() -> list[Workload]:
    return [
        Workload(str(path.relative_to(PATTERNS)), 1000, algorithm)
        for folder, algorithm in STATE_FOLDERS.items()
        for path in sorted((PATTERNS / folder).rglob("*.*"))
        if path.suffix != ".zip" and path.parent.name != "JvN" and has_states(path)
    ]


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    mebibytes: float
    output: str


def run_once(command: list[str], limit: float) -> Run | None:
    """Returns nothing if the command is still running after `limit` seconds."""
    with tempfile.NamedTemporaryFile("r") as memory:
        # GNU time, because a child's peak would otherwise start from this process's own.
        measured = ["time", "-f", "%M", "-o", memory.name, *command]
        start = time.perf_counter()
        with subprocess.Popen(measured, stdout=subprocess.PIPE, text=True, process_group=0) as job:
            try:
                output = job.communicate(timeout=limit)[0]
            except subprocess.TimeoutExpired:
                os.killpg(job.pid, 9)
                return None
        seconds = time.perf_counter() - start
        if job.returncode != 0:
            raise SystemExit(f"{command} failed")
        return Run(seconds, int(memory.read()) / 1024, output)


def best_run(command: list[str], repeats: int, limit: float = 3600) -> Run | None:
    runs: list[Run] = []
    while len(runs) < repeats and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        if (run := run_once(command, limit)) is None:
            break
        runs.append(run)
    return min(runs, default=None)


def file_for(workload: Workload, program: str, folder: Path) -> Path:
    if isinstance(workload.source, str):
        return PATTERNS / workload.source
    path = folder / f"soup-{workload.source}.rle"
    soup = ["--random", SOUP_DENSITY, "--size", str(workload.source), "--boundary", "infinite"]
    subprocess.run([program, "run", *soup, "-g", "0", "-o", path], check=True)
    return path


def compare(workload: Workload, program: str, path: Path, repeats: int) -> float:
    """Prints a row, and returns the speed-up."""
    count = str(workload.generations)
    ours = [program, "run", str(path), "-g", count, "--json"]
    golly = ["bgolly", "-a", workload.algorithm, "-M", "2000", "-s", f"{RULES}/"]
    golly += ["-m", count, "-i", count, str(path)]
    peer, auto = best_run(golly, repeats), best_run(ours, repeats)
    if peer is None or auto is None:
        raise SystemExit(f"{workload.name} took more than an hour")
    population = re.findall(r"^[\d,]+: ([\d,]+)$", peer.output, re.MULTILINE)[-1].replace(",", "")
    if json.loads(auto.output)["population"] != int(population):
        raise SystemExit(f"{workload.name}: bgolly has {population} cells, unlike {auto.output}")

    engines = ("sparse", "hashlife") if workload.algorithm in ("QuickLife", "HashLife") else ()
    by_hand = [
        run.seconds
        for engine in engines
        if (run := best_run([*ours, "--engine", engine], repeats, 1.5 * auto.seconds + 0.1))
    ]
    against_best = f"{auto.seconds / min(by_hand):.2f}" if by_hand else "under 0.67"
    print(
        f"| {workload.name} | {workload.algorithm} | {peer.seconds:.3g} | {auto.seconds:.3g} "
        f"| {peer.seconds / auto.seconds:.1f}× | {peer.mebibytes:.0f} | {auto.mebibytes:.0f} "
        f"| {against_best if engines else ''} |",
        flush=True,
    )
    return peer.seconds / auto.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the tilelife program")
    parser.add_argument("--others", action="store_true", help="a second set of workloads")
    parser.add_argument("--states", action="store_true", help="Golly's multi-state patterns")
    parser.add_argument("--only", default="", help="those whose name or path has this in it")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    chosen = state_workloads() if arguments.states else OTHERS if arguments.others else HEADLINE
    workloads = [w for w in chosen if arguments.only in f"{w.source} {w.name}"]
    print("| Pattern, generations | bgolly's | bgolly, s | tilelife, s | Speed-up ", end="")
    print("| bgolly, MiB | tilelife, MiB | `auto` ÷ best engine |\n" + "|---" * 8 + "|")
    gains = []
    with tempfile.TemporaryDirectory() as folder:
        for workload in workloads:
            path = file_for(workload, arguments.program, Path(folder))
            gains.append(compare(workload, arguments.program, path, arguments.repeats))
    print(f"\nGeometric mean {statistics.geometric_mean(gains):.1f}×, worst {min(gains):.1f}×")


if __name__ == "__main__":
    main()
