"""tilelife.bench."""

import csv
import os
from datetime import datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest
from plain import future

import tilelife

QUICK = {"sizes": [(20, 12)], "threads": [1], "generations": 3, "repeats": 2, "max_memory": 1 << 22}


def once(board):
    return future(board)


def test_functions_get_rows_beside_the_engine_with_the_right_digest():
    report = tilelife.bench([once, future], **QUICK)
    assert report and [row["engine"] for row in report.rows] == ["packed", "once", "future"]
    digest = tilelife.Pattern(future(tilelife.Pattern.soup(20, 12, 0.37), 3)).digest
    assert {int(row["digest"], 16) for row in report.rows} == {digest}
    assert "once" in str(report)


def test_the_cells_may_be_another_soup_or_a_board():
    cells = tilelife.Pattern.soup(20, 12, 0.6, seed=5)
    given = tilelife.Pattern(cells, rule="B36/S23")
    for keywords, births in (
        ({"density": 0.6, "seed": 5}, (3,)),
        ({"board": given, "sizes": []}, (3, 6)),
    ):
        (row,) = tilelife.bench(boundary="dead", **QUICK | keywords).rows
        assert int(row["digest"], 16) == tilelife.Pattern(future(cells, 3, births=births)).digest
    with pytest.raises(ValueError, match="positive|above"):
        tilelife.bench(fail_below=0, **QUICK)


def test_a_function_that_is_wrong_raises_or_dies_loses_only_its_row():
    kernels = {
        "wraps": lambda board: future(board, boundary="torus"),
        "raises": lambda board: board[99],
        "dies": lambda board: os._exit(3),
        "fine": once,
    }
    report = tilelife.bench(kernels, isolated=True, **QUICK)
    assert not report
    assert [row["fault"] for row in report.rows] == [None, "wrong_cell", "crash", "crash", None]
    assert "IndexError" in report.warnings[1] and "status 3" in report.warnings[2]


def test_the_engine_options_reach_the_rows():
    (row,) = tilelife.bench(isa="scalar", tile_size="64x8", pass_depth=2, **QUICK).rows
    assert [row[key] for key in ("isa", "tile_height", "pass_depth")] == ["scalar", 8, 2]
    with pytest.raises(TypeError, match="engines="):
        tilelife.bench(engine="bytes", **QUICK)


def test_ctrl_c_ends_the_study():
    def interrupted(board):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tilelife.bench(interrupted, **QUICK)


def test_the_files_parse_hold_the_warnings_and_serve_as_a_baseline(tmp_path):
    name = '=a, "b" <c> & é'
    tilelife.bench({name: once}, **QUICK).save(tmp_path / "old.json")
    report = tilelife.bench({name: once}, baseline=tmp_path / "old.json", **QUICK)
    assert all(row["baseline_ratio"] > 0 for row in report.rows)

    report.save(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8", newline="") as file:
        _, row = csv.DictReader(file)
    assert row["engine"] == "'" + name
    assert [float(time) for time in row["timings"].split()] == report.rows[1]["timings"]
    assert row["warnings"].split(" | ") == report.warnings != []
    assert row["host"] == os.uname().nodename
    assert f"hardware_threads={os.cpu_count()} " in row["topology"]
    date = datetime.strptime(row["date"], "%Y-%m-%dT%H:%M:%S%z")
    assert abs(datetime.now(timezone.utc) - date) < timedelta(minutes=20)

    report.save(tmp_path / "chart.svg")
    texts = list(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    assert name in texts and "Warning: " + report.warnings[-1] in texts
    with pytest.raises(ValueError, match="svg"):
        report.save(tmp_path / "chart.png")
