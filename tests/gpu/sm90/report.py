"""Usage: report.py PRINT_GPU_KERNEL [RULE...]

Compiles the gpu engine's kernel for an H100, with Clang, ptxas and nvdisasm, and counts what it
costs. Fails if a multiprocessor has no room for two work-groups, if Life's kernel spills within a
generation, or if its PTX form takes more than 12 instructions.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

BLOCK_WORDS = 4 * 16
PASS_DEPTH = 16
OWN_SHARE = (1024 - 32) / 1024 * (512 - 32) / 512  # Of a tile, once its halo is taken off.
INTEGER_LANES_PER_SECOND = 132 * 64 * 1.98e9
MOST_INSTRUCTIONS = 12
MOST_REGISTERS = 65536 // (2 * 256)


def run(*command, given=None):
    return subprocess.run(command, input=given, check=True, text=True, capture_output=True)


def compile_kernel(source, folder):
    """Returns the report of ptxas, and the listing."""
    ptx, cubin = folder / "step.ptx", folder / "step.cubin"
    clang = ["clang", "-xcl", "-cl-std=CL1.2", "-O3", "-S", "--target=nvptx64-nvidia-cuda"]
    clang.append("-march=sm_80")  # The newest that Clang 14 knows; ptxas does the rest.
    run(*clang, "-include", HERE / "builtins.cl", "-o", ptx, "-", given=source)
    limits = re.findall(r"-cl-nv(-maxrregcount=\d+)", source)
    report = run("ptxas", "-v", "-arch=sm_90", *limits, "-o", cubin, ptx).stderr
    return report, run("nvdisasm", "-c", cubin).stdout


def count_instructions(listing):
    """Returns those of a generation, the rest, and a generation's spills, away from dead edges."""
    instructions, labels = [], {}
    for line in listing.splitlines():
        if label := re.match(r"(\.L_x_\d+):", line):
            labels[label[1]] = len(instructions)
        elif (instruction := re.search(r"\*/\s+(.*?)\s*;", line)) and instruction[1] != "NOP":
            instructions.append(instruction[1])
    jumps = [
        (place, labels[target[1]])
        for place, text in enumerate(instructions)
        if (target := re.search(r"BRA.*\((\.L_x_\d+)\)", text))
    ]
    ((last, first),) = [(place, to) for place, to in jumps if to < place]
    (clipping,) = [to - place - 1 for place, to in jumps if first <= place < to <= last]
    loop = last + 1 - first
    spills = sum(bool(re.search(r"\b(STL|LDL)\b", text)) for text in instructions[first:last])
    return loop - clipping, len(instructions) - loop, spills


def main(printer, *rules):
    print("rule, kernel, registers, spills, instructions a word and generation, Gcups allowed")
    faults = []
    for rule in ("B3/S23", *rules):
        for dialect in ("unrolled", "ptx"):
            with tempfile.TemporaryDirectory() as folder:
                report, listing = compile_kernel(run(printer, rule, dialect).stdout, Path(folder))
            registers = re.findall(r"Used (\d+) registers", report)[0]
            generation, rest, spilled = count_instructions(listing)
            cost = (generation + rest / PASS_DEPTH) / BLOCK_WORDS / OWN_SHARE
            rate = INTEGER_LANES_PER_SECOND * 32 / cost / 1e9
            print(f"{rule}, {dialect}, {registers}, {spilled}, {cost:.2f}, {rate:.0f}")
            if int(registers) > MOST_REGISTERS:
                faults.append(f"the {dialect} kernel of {rule} takes too many registers")
            if rule == "B3/S23" and (spilled or (dialect == "ptx" and cost > MOST_INSTRUCTIONS)):
                faults.append(f"Life's {dialect} kernel spills, or takes too many instructions")
    return "\n".join(faults) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
