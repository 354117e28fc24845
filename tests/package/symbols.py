"""Holds the library to the symbols that programs may already be linked against.

Usage: symbols.py check|update LIBRARY

It reads a static library too, whose symbols of default visibility are those that a shared one
exports. `update` rewrites symbols.txt; dropping a line from that needs a new SOVERSION.
"""

import re
import subprocess
import sys
from pathlib import Path

LIST = Path(__file__).with_name("symbols.txt")
C_HEADER = Path(__file__).parents[2] / "include/tilelife/tilelife.h"
OWN = re.compile(r"tilelife_|_Z(NK?|T[ISV]N)8tilelife")
# A class's private members are exported with it, but no program can call them.
PRIVATE = re.compile(r"detail::|::(State|Values)\b|::(edit|values)\(")


def output_of(*command, text=None):
    return subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout


def readable(symbols):
    return output_of("c++filt", text="\n".join(symbols)).splitlines()


def exported(library):
    """Each symbol's binding. Inline functions and templates are WEAK."""
    table = "--syms" if library.endswith(".a") else "--dyn-syms"
    rows = (line.split() for line in output_of("readelf", "--wide", table, library).splitlines())
    return {
        row[7]: row[4]
        for row in rows
        if len(row) >= 8 and row[4] != "LOCAL" and row[5] == "DEFAULT" and row[6] != "UND"
    }


def promised(bindings):
    symbols = sorted(
        symbol
        for symbol, binding in bindings.items()
        if OWN.match(symbol) and (binding == "GLOBAL" or symbol.startswith("_ZTI"))
    )
    return [symbol for symbol, name in zip(symbols, readable(symbols)) if not PRIVATE.search(name)]


def check(library):
    bindings = exported(library)
    listed = set(LIST.read_text().split())
    listed |= set(re.findall(r"TILELIFE_API [^(]*\b(tilelife_\w+)\(", C_HEADER.read_text()))
    faults = [f"gone: {name}" for name in readable(sorted(listed - bindings.keys()))]
    if not library.endswith(".a"):
        foreign = sorted(symbol for symbol in bindings if not OWN.match(symbol))
        faults += [f"should be hidden: {name}" for name in readable(foreign)]
    for name in readable(sorted(set(promised(bindings)) - listed)):
        print(f"new, until ./dev symbols lists it: {name}")
    sys.exit("\n".join(faults) or None)


match sys.argv[1:]:
    case ["check", library]:
        check(library)
    case ["update", library]:
        LIST.write_text("".join(f"{symbol}\n" for symbol in promised(exported(library))))
    case _:
        sys.exit(__doc__)
