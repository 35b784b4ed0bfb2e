"""What a real class hands in: zips, pastes, copies, namesakes and other programs' exports."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from phrasesim import load_stimuli, read_rankings
from phrasesim.errors import InputError
from phrasesim.io.rankings import read_participants

CASES = Path(__file__).parent / "cases"
WIDE = "participant,item,M,P,A,N\n"
SURVEY = (
    "format_version,survey,participant,run,task,items,"
    "item,condition,position,rank,time_ms,base,phrase\n"
)
PHRASES = load_stimuli().set_index(["item", "condition"])["phrase"]


def people(*sources, **options):
    return read_rankings(*sources, **options)["participant"].unique().tolist()


def answers(name, run, items=3, survey="s1", ranks=(2, 4, 1, 3), ms=6000, task="similarity"):
    """A file of the survey's format 2, for a survey of three items."""
    return SURVEY + "".join(
        f"2,{survey},{name},{run},{task},3,{item},{condition},{position},{rank},{ms},"
        f"{PHRASES[item, 'base']},{PHRASES[item, condition]}\n"
        for item in range(1, items + 1)
        for position, (condition, rank) in enumerate(zip("MPAN", ranks, strict=True), 1)
    )


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return buffer.getvalue()


@pytest.fixture
def folder(tmp_path):
    def fill(**files):
        for name, contents in files.items():
            data = contents.encode() if isinstance(contents, str) else contents
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        return tmp_path

    return fill


def control_means(source):
    rankings = read_rankings(source)
    assert rankings["participant"].nunique() == 3
    return rankings.groupby("condition", sort=False)["rank"].mean().to_dict()


CONTROL = pytest.approx({"M": 11 / 9, "P": 20 / 9, "A": 26 / 9, "N": 33 / 9})


@pytest.mark.parametrize(
    "name", ["q-control", "q-spam", "q-display-order", "q-legacy-hyphen", "prolific-long"]
)
def test_exports_of_the_same_answers_agree(name):
    assert control_means(CASES / f"{name}.csv") == CONTROL


@pytest.mark.parametrize(
    ("status", "is_kept"),
    [
        *((status, True) for status in ("0", "4", "16.0", "Imported", "Offline")),
        *((status, False) for status in ("9", "12", "256", "Imported Spam", "Survey Test")),
    ],
)
def test_qualtrics_status(folder, status, is_kept):
    text = (CASES / "q-control.csv").read_text().replace("IP Address", status, 1)
    assert ("r_a" in people(folder(q_csv=text))) == is_kept


def test_qualtrics_legacy_header(folder):
    text = (CASES / "q-legacy-hyphen.csv").read_text().replace("Response Type", "Status")
    text = text.replace("StartDate,Status,Progress,Finished,ResponseId", "V1,V2,V3,V4,V5")
    assert control_means(folder(q_csv=text)) == CONTROL


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("limesurvey.csv", "needs one of these layouts"),
        ("ids_excel.csv", "a spreadsheet rounded the IDs"),
        ("both_tasks", r"--task \(task= in Python\)"),
        ("submissions.zip", r"student3_comment\.txt needs .*--skip-invalid"),
    ],
)
def test_one_line_names_the_cause(name, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read_rankings(CASES / name)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("item", [31, 101])
def test_an_item_that_the_stimuli_lack_is_named(stimuli, item):
    with pytest.raises(InputError, match=f"the stimuli have no item {item}"):
        read_rankings(CASES / f"item{item}.csv", stimuli=stimuli)


def test_items_join_the_stimuli_even_if_only_some_are_numbers(folder):
    stimuli = load_stimuli().query("item < 3").astype({"item": str}).replace({"2": "practice"})
    rankings = read_rankings(folder(a_csv=WIDE + "ann,1,1,2,3,4"), stimuli=stimuli)
    assert len(rankings.merge(stimuli)) == 4


def test_a_course_systems_zip(caplog):
    rankings = read_rankings(CASES / "submissions.zip", skip_invalid=True)
    assert rankings["participant"].unique().tolist() == ["p12e345", "pab"]
    assert len(rankings.attrs["set_aside"]) == 2
    assert rankings.attrs["left_out"]["faulty files"] == 2
    for name in ("student3_comment.txt", "student4_similarity.csv is empty"):
        assert name in caplog.text


def test_a_zip_with_whatever_students_upload(folder, caplog):
    rows = answers("cy", "p3").splitlines()
    files = {
        "ann.zip": zipped({"a.csv": answers("ann", "p1")}),
        "bob.zip": zipped({"b.csv": answers("bob", "p2")})[:-30],
        "cy/onlinetext.html": f"<style>p {{}}</style><h1>Week 2</h1><p>{'<br>'.join(rows)}</p>",
        "dee/onlinetext.html": "<p>See my file</p>",
        "dee/book.xlsx": (CASES / "formatted_corner.xlsx").read_bytes(),
        "eve.png": b"\x89PNG",
    }
    path = folder(all_zip=zipped(files))
    rankings = read_rankings(path, task="similarity", survey="all", skip_invalid=True)
    assert rankings["participant"].unique().tolist() == ["a", "ann", "cy"]
    assert rankings.attrs["left_out"] == {"faulty files": 1, "other files": 2}
    assert "bob.zip is damaged" in caplog.text


def test_a_mistyped_path_is_never_skipped(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_rankings(CASES / "q-control.csv", tmp_path / "typo.csv", skip_invalid=True)


def test_damage_anywhere_in_an_archive_or_workbook_gives_a_message(tmp_path):
    for name in ("submissions.zip", "two_sheets.xlsx"):
        whole = (CASES / name).read_bytes()
        for at in range(5, len(whole), len(whole) // 25):
            (tmp_path / name).write_bytes(whole[:at] + whole[at + 3 :])
            with pytest.raises(InputError, match=name):
                read_rankings(tmp_path / name)


def test_every_sheet_is_read(caplog):
    assert len(people(CASES / "two_sheets.xlsx")) == 5
    assert people(CASES / "formatted_corner.xlsx") == ["a"]
    assert not caplog.text


def test_a_sheet_with_another_header_is_refused_until_a_sheet_is_named(tmp_path):
    book = openpyxl.load_workbook(CASES / "two_sheets.xlsx")
    book["Tuesday"]["A1"] = "who"
    book.save(tmp_path / "class.xlsx")
    with pytest.raises(InputError, match="Tuesday, row 2 looks like data"):
        read_rankings(tmp_path / "class.xlsx", skip_invalid=True)
    assert people(tmp_path / "class.xlsx/Monday") == ["a", "b"]


def test_rows_pasted_twice_count_once():
    rankings = read_rankings(CASES / "pasted_twice.csv")
    assert (len(rankings), rankings.attrs["left_out"]) == (2 * 3 * 4, {"copied ranks": 12})


def test_leading_zeros_part_people_in_one_file_but_not_a_resaved_copy(folder):
    assert people(folder(a_csv=WIDE + "007,1,1,2,3,4\n7,1,2,1,3,4")) == ["007", "7"]
    assert people(folder(a_csv=WIDE + "007,1,1,2,3,4", b_csv=WIDE + "7,1,1,2,3,4")) == [7]


def test_three_of_the_papers_conditions_need_no_stimuli(folder):
    wide = read_rankings(folder(a_csv="participant,item,M,P,N\nann,1,1,3,2\nann,2,1,2,3"))
    assert wide["condition"].tolist() == list("MPNMPN")
    pd.testing.assert_frame_equal(read_rankings(wide), wide)


def test_own_conditions_are_named_as_in_the_stimuli(folder):
    path = folder(a_csv="id,item,Unrelated,MEANING CHANGED,M\nann,1,3,2,1")
    rankings = read_rankings(path, stimuli=str(CASES / "stimuli-meaning-changed.csv"))
    assert dict(rankings[["condition", "rank"]].to_numpy()) == {
        "meaning preserved": 1,
        "meaning changed": 2,
        "unrelated": 3,
    }


def test_a_dataframe_with_an_index_and_gaps():
    frame = pd.read_csv(io.StringIO(WIDE + "ann,1,1,2,3,4\nann,2,1,,3,4"), index_col=[0, 1])
    with pytest.raises(
        InputError, match="row 2, participant ann, item 2: the rank of P is missing"
    ):
        read_rankings(frame)
    assert read_rankings(frame, skip_invalid=True)["rank"].tolist() == [1, 2, 3, 4]


def test_survey_format_2_keeps_the_id_as_typed_and_the_phrases(root, stimuli):
    rankings = read_rankings(root / "tests/stored/survey-v2.csv", stimuli=stimuli)
    assert rankings["participant"].unique().tolist() == ["007"]
    assert len(rankings.merge(stimuli)) == len(rankings)


def test_pastes_in_one_file(root, folder):
    old = (root / "tests/stored/survey-v1.csv").read_text()
    text = (
        f'Hi, here are "mine\n\n{answers("Ann", "p1")}\nThanks, Ann\n{old}{answers("Bo", "p2")}Bye'
    )
    assert people(folder(a_txt=text), survey="all") == ["Ann", "Bo", "p0123456789ab"]


def test_the_fullest_copy_of_a_run_is_kept(folder):
    cut = answers("ann", "p1", ranks=(1, 2, 3, 4))[:-300]
    rankings = read_rankings(folder(a_csv=cut, b_csv=answers("ann", "p1")))
    assert rankings["rank"].tolist() == [2, 4, 1, 3] * 3


def test_two_runs_under_one_id_may_be_one_person_or_two(folder):
    path = folder(a_csv=answers("ann", "p1") + answers("ann", "p2"))
    with pytest.raises(InputError, match=r"--ids per-file.*--ids shared"):
        read_rankings(path, skip_invalid=True)
    assert people(path, ids="per-file") == ["ann", "ann (2)"]
    assert people(path, ids="shared") == ["ann"]


def test_copies_of_a_run_that_differ_and_are_as_late_are_refused(folder):
    path = folder(a_csv=answers("ann", "p1"), b_csv=answers("ann", "p1", ranks=(1, 2, 3, 4)))
    with pytest.raises(InputError, match=r"a\.csv and .*b\.csv are copies of one run"):
        read_rankings(path)


def test_files_that_name_no_survey_are_pooled_with_one_only_on_request(folder):
    path = folder(a_csv=answers("ann", "p1"), b_csv=WIDE + "bo,1,1,2,3,4")
    with pytest.raises(InputError, match=r"no stated survey .*--survey all"):
        read_rankings(path, task="similarity")
    assert people(path, task="similarity", survey="all") == ["ann", "bo"]


def test_surveys_are_pooled_only_on_request(folder):
    path = folder(a_csv=answers("ann", "p1"), b_csv=answers("bo", "p2", survey="s2"))
    with pytest.raises(InputError, match=r"s1 .*a\.csv.* and s2 .*b\.csv.*--survey"):
        read_rankings(path)
    assert people(path, survey="s2") == ["bo"]
    assert people(path, survey="all") == ["ann", "bo"]


def test_other_phrases_under_the_same_item_are_refused(folder, stimuli):
    other = answers("bo", "p2", survey="s2").replace("woman", "robot")
    path = folder(a_csv=answers("ann", "p1"), b_csv=other)
    with pytest.raises(InputError, match="not the one that others saw"):
        read_rankings(path, survey="all")
    with pytest.raises(InputError, match=r"robot.* is not in the stimuli"):
        read_rankings(path, survey="s2", stimuli=stimuli)


def test_the_roll_call(folder):
    path = folder(
        a_csv=answers("ann", "p1") + answers("ann", "p2", items=1, ms=1200),
        b_csv=answers("bo", "p3", ranks=(1, 1, 2, 3)),
        c_csv=answers("cy", "p4", survey="s2", task="transformation").replace("woman", "robot"),
    )
    roll = read_participants(path, skip_invalid=True)
    assert roll[["participant", "run", "items", "of", "flags"]].to_numpy().tolist() == [
        ["ann", "p1", 3, 3, "repeated ID"],
        ["ann (2)", "p2", 1, 3, "unfinished; fast; repeated ID"],
        ["bo", "p3", 0, 3, "unfinished; 3 trial(s) set aside"],
        ["cy", "p4", 3, 3, ""],
    ]
    assert roll["minutes"].tolist() == pytest.approx([0.3, 0.02, float("nan"), 0.3], nan_ok=True)


def test_the_roll_call_flags_those_who_answered_by_position(root):
    roll = read_participants(root / "data/rankings/similarity-2019.csv")
    assert roll.query("flags == 'by position'")["participant"].tolist() == [13, 24, 41]


def test_like_answers_under_a_rounded_id_are_no_copy(folder):
    with pytest.raises(InputError, match="rounded the IDs"):
        read_rankings(folder(a_csv=WIDE + "2.02401E+11,1,1,2,3,4\n" * 2))
