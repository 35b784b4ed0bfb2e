import codecs
import csv
import io
import json
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim import read_rankings
from phrasesim.datasets.rankings import COHORTS, cohort_path
from phrasesim.errors import InputError
from phrasesim.io import rankings, tables

HEADER = ["participant", "item", "condition", "rank"]
TRIALS = {(1, 1): (1, 2, 3, 4), (1, 2): (2, 1, 4, 3), (2, 1): (4, 1, 2, 3), (2, 2): (1, 3, 2, 4)}
ROWS = [[*key, c, r] for key, ranks in TRIALS.items() for c, r in zip("MPAN", ranks, strict=True)]
SPELLED = {
    "M": "Meaning preserved",
    "P": "preposition change",
    "A": "ADJECTIVE",
    "N": "Noun change (N)",
}


def save(path, rows, delimiter=",", encoding="utf-8", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def rows_of(*paths, **options):
    return read_rankings(*paths, **options)[HEADER].to_numpy().tolist()


@given(
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str, str.upper, str.lower, str.title]),
    padding=st.sampled_from(["", " ", "\u00a0"]),
    decimal=st.sampled_from(["", ".0", ",0"]),
    above=st.sampled_from([[], [["Café class, week 2; raw"]], [[], ["Title", "", ""], []]]),
    spelled=st.booleans(),
    rows=st.permutations(ROWS),
    columns=st.permutations(range(5)),
)
def test_any_way_of_saving_gives_the_clean_result(
    delimiter, encoding, newline, case, padding, decimal, above, spelled, rows, columns
):
    body = [
        [f"{p}{decimal}", f"{i}{decimal}", SPELLED[c] if spelled else c, f"{r}{decimal}", "é, ok"]
        for p, i, c, r in rows
    ]
    table = [
        [f"{padding}{case(row[at])}{padding}" for at in columns]
        for row in [[*HEADER, "notes"], *body]
    ]
    table[3:3] = [[], [""] * 5]
    with tempfile.TemporaryDirectory() as folder:
        assert (
            rows_of(save(Path(folder) / "r.csv", above + table, delimiter, encoding, newline))
            == ROWS
        )


def test_wide(tmp_path):
    wide = [
        ["Student", "Item", *SPELLED.values(), "comment"],
        *([*key, *ranks, ""] for key, ranks in TRIALS.items()),
    ]
    assert rows_of(save(tmp_path / "wide.csv", wide)) == ROWS


def test_workbook_with_a_cover_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Week 2"], [], HEADER, *ROWS]:
        sheet.append(row)
    book.save(tmp_path / "class.xlsx")
    assert rows_of(tmp_path / "class.xlsx") == ROWS


def test_the_authors_layout(tmp_path):
    codes = {"M": 2, "N": 3, "P": 4, "A": 5}
    rows = [["ranking", "set", "type", "subject"], *([r, i, codes[c], p] for p, i, c, r in ROWS)]
    assert rows_of(save(tmp_path / "theirs.csv", rows, newline="\r")) == ROWS


@pytest.mark.parametrize("choices", ["phrases", "conditions"])
def test_qualtrics(tmp_path, stimuli, choices):
    phrase = stimuli.set_index(["item", "condition"])["phrase"]
    columns = [(item, c) for item in (1, 2) for c in "NAMP"]
    # With phrases as choices, the question numbers need not be the item numbers.
    offset = 6 if choices == "phrases" else 0
    names = [f"Q{item + offset}_{'NAMP'.index(c) + 1}" for item, c in columns]
    texts = [
        f"Rank - by meaning - {phrase[i, c].capitalize() + '.' if offset else SPELLED[c]}"
        for i, c in columns
    ]
    rows = [
        ["StartDate", "Status", "ResponseId", *names, "Q99_1"],
        ["Start Date", "Response Type", "Response ID", *texts, "Fun? - Overall"],
        [
            json.dumps({"ImportId": name})
            for name in ["startDate", "status", "_recordId", *names, "x"]
        ],
        ["2026-01-01", "Survey Preview", "9", *[""] * 8, ""],
        *(
            ["2026-01-01", "IP Address", p, *(TRIALS[p, i]["MPAN".index(c)] for i, c in columns), 5]
            for p in (1, 2)
        ),
    ]
    assert rows_of(save(tmp_path / "export.csv", rows)) == ROWS


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([1, 2, "P", 2], "row 7, participant 1, item 2: rank 2 is repeated"),
        ([1, 2, "P", 5], "row 7, participant 1, item 2: rank '5' is out of range"),
        ([1, 2, "P", 1.5], "row 7, participant 1, item 2: rank '1.5' is out of range"),
        ([1, 2, "P", ""], "row 7, participant 1, item 2: the rank of P is missing"),
        ([1, 2, "Q", 1], "row 7, participant 1, item 2: condition 'q' is none of M, P, A, N"),
        ([1, 2, "M", 1], "row 7, participant 1, item 2: condition M is repeated"),
        ([], "row 6, participant 1, item 2: the rank of P is missing"),
    ],
)
def test_a_faulty_trial_is_located_or_set_aside(tmp_path, row, message):
    path = save(tmp_path / "bad.csv", [HEADER, *ROWS[:5], row, *ROWS[6:]])
    with pytest.raises(InputError, match=f"bad.csv, {message}"):
        read_rankings(path)
    kept = read_rankings(path, skip_invalid=True)
    assert kept[HEADER].to_numpy().tolist() == ROWS[:4] + ROWS[8:]
    assert len(kept.attrs["set_aside"]) == 1


def test_a_folder_with_a_second_copy_and_litter(tmp_path):
    save(tmp_path / "a.csv", [HEADER, *ROWS[:8]])
    save(tmp_path / "a (1).csv", [HEADER, *ROWS[:8]], ";", "utf-16")
    save(tmp_path / "b.CSV", [HEADER, *ROWS[8:]])
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "~$open.xlsx").write_bytes(b"\0")
    assert rows_of(tmp_path) == ROWS
    assert read_rankings(tmp_path).attrs["left_out"] == {"copied ranks": 8}


def test_two_classes_that_both_count_from_one_are_pooled_on_request():
    assert read_rankings(*map(cohort_path, COHORTS), ids="per-file")["participant"].nunique() == 75


def test_tasks_are_never_pooled(tmp_path):
    tasks = {1: "similarity", 2: "Transformation"}
    path = save(
        tmp_path / "both.csv", [[*HEADER, "task"], *([*row, tasks[row[0]]] for row in ROWS)]
    )
    with pytest.raises(InputError, match=r"mix similarity .* and transformation"):
        read_rankings(path)
    assert rows_of(path, task="transformation") == ROWS[8:]


def test_own_conditions(tmp_path):
    rows = [[1, 1, "active", 2], [1, 1, "cleft", 3], [1, 1, "passive", 1]]
    assert rows_of(save(tmp_path / "own.csv", [HEADER, *rows])) == rows


def test_survey_format_1_opens_and_a_later_one_is_refused(root, tmp_path):
    stored = root / "tests" / "stored" / "survey-v1.csv"
    table = read_rankings(stored)
    assert table.iloc[0].tolist() == ["p0123456789ab", 1, "M", 1, "similarity", 3]
    (tmp_path / "new.csv").write_text(stored.read_text().replace("\n1,p", "\n3,p"))
    with pytest.raises(InputError, match="format version 3"):
        read_rankings(tmp_path / "new.csv")


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (tables, "MAX_FILE_BYTES", "larger than"),
        (tables, "MAX_ROWS", "rows"),
        (rankings, "MAX_ROWS", "more ranks"),
    ],
)
def test_limits(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(InputError, match=message):
        read_rankings(cohort_path("2015"))


@given(
    st.sampled_from([b"", b"PK\x03\x04", codecs.BOM_UTF16_LE, ",".join(HEADER).encode() + b"\n"]),
    st.binary(),
)
def test_rubbish_gets_a_message_and_no_crash(start, rest):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "rubbish.csv").write_bytes(start + rest)
        with pytest.raises(InputError, match="rubbish"):
            read_rankings(folder)


def test_the_command_flags_position_responders_and_keeps_them(run):
    status, printed, warnings = run("rankings", cohort_path("2019"), "--format", "csv")
    table = pd.read_csv(io.StringIO(printed))
    assert status == 0
    assert list(table) == ["condition", "mean_rank", "sem", "participants", "items"]
    assert table["participants"].tolist() == [50] * 4
    assert [line.split()[1] for line in warnings.splitlines()[1:]] == ["13", "24", "41"]


def test_a_stray_cell_in_a_workbooks_far_corner_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active["XFD5000"] = "oops"
    book.save(tmp_path / "wide.xlsx")
    with pytest.raises(InputError, match="cells"):
        read_rankings(tmp_path / "wide.xlsx")


def test_identifiers_survive_a_spreadsheet(tmp_path):
    rows = [[f"{p}.00E+00", f"\uff10{i}.", c, r] for p, i, c, r in ROWS]
    assert rows_of(save(tmp_path / "r.csv", [HEADER, *rows])) == ROWS
