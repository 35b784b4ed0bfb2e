"""Answers pasted into messages, and the folders and zips in which they arrive."""

import re
import textwrap
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasesim import read_rankings
from phrasesim.errors import InputError
from phrasesim.io.pastes import find_pastes
from phrasesim.io.rankings import read_participants

CASES, STORED = Path(__file__).parent / "cases", Path(__file__).parent / "stored"
#: Zoë ranked P, M, N, A in each of the paper's items, in six seconds.
BLOCK = (STORED / "survey-paste-v3.txt").read_text()
ROWS = (CASES / "paste-signed.txt").read_text().partition("\nThanks")[0].strip() + "\n"
PASTES = {
    "version 1": (STORED / "survey-v1.csv").read_text(),
    "version 2": ROWS,
    "version 2, no ID": ROWS.replace("s900", "p23aab161c939"),
    "version 3": BLOCK,
}


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())


MESSAGES = {
    "greeting": lambda text: f'Hi, here are "my answers: {text}',
    "signature": lambda text: f"{text}Thanks, Ann\n20241234\n",
    "signature on the same line": lambda text: f"{text.strip()} Thanks, Ann 20241234",
    "long preamble": lambda text: "Dear all,\n" * 50 + text,
    "wrapped": lambda text: wrapped(text, 72) + "\nAnn",
    "quoted": lambda text: "Ann wrote:\n" + textwrap.indent(wrapped(text, 76), "> "),
    "spaces for line breaks": lambda text: text.replace("\n", " "),
    "no line breaks": lambda text: text.replace("\n", ""),
    "quoting the last line": lambda text: f'It ends in "END OF PHRASESIM":\n{text}',
    "quoting both ends": lambda text: f"{text}\nIs BEGIN PHRASESIM 3 to END OF PHRASESIM all?",
    "double spaced": lambda text: text.replace("\n", "\r\n\r\n"),
}


@pytest.fixture
def read(tmp_path):
    def read(text, name="pasted.txt", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_rankings(tmp_path / name, **options)

    return read


def test_a_stored_block_opens_whole(stimuli):
    rankings = read_rankings(STORED / "survey-paste-v3.txt")
    assert rankings["rank"].tolist() == [2, 1, 4, 3] * 30
    assert len(rankings.merge(stimuli)) == 120
    [person] = read_participants(STORED / "survey-paste-v3.txt").itertuples()
    assert (person.participant, person.minutes, person.flags) == ("Zoë", 3, "")


@pytest.mark.parametrize("message", MESSAGES)
@pytest.mark.parametrize("paste", PASTES)
def test_a_paste_is_found_in_any_message(paste, message, read):
    clean = read(PASTES[paste], "clean.csv")
    pd.testing.assert_frame_equal(read(MESSAGES[message](PASTES[paste])), clean)


def test_wrapped_phrases_of_ones_own_are_never_mixed_with_a_signature(read):
    own = ROWS.replace(" a ", " one ").replace(",a ", ",one ")
    clean, text = read(own, "clean.csv"), MESSAGES["wrapped"](own)
    assert read(f"{own}Thanks, Ann").equals(clean)
    letters = [rankings.replace(" ", "", regex=True) for rankings in (read(text), clean)]
    assert letters[0].compare(letters[1]).xs("self", axis=1, level=1).to_numpy().tolist() == [[""]]


@pytest.mark.parametrize(
    "bad", [BLOCK[:300], BLOCK[300:], BLOCK[:200] + BLOCK[260:], ROWS[:400].replace("p23", "p99")]
)
def test_a_bad_paste_costs_nobody_else(bad, read):
    text = BLOCK.strip() + bad + ROWS.strip() + PASTES["version 1"]
    with pytest.raises(InputError, match=r"pasted\.txt, paste 2.*--skip-invalid"):
        read(text, survey="all")
    rankings = read(text, skip_invalid=True, survey="all")
    sizes = rankings["participant"].value_counts().to_dict()
    assert sizes == {"Zoë": 120, "s900": 120, "p0123456789ab": 4}
    assert len(rankings.attrs["set_aside"]) == 1


@given(st.integers(20, len(BLOCK) - 20), st.sampled_from(["", "A", "7", "0", "AB"]))
def test_no_slip_in_a_block_changes_an_answer(at, typed):
    [found] = find_pastes(Path("x"), BLOCK[:at] + typed + BLOCK[at + 1 :])
    assert isinstance(found, InputError) or [found] == find_pastes(Path("x"), BLOCK)


def test_a_later_version_asks_for_an_upgrade(read):
    for text in (BLOCK.replace("PHRASESIM 3", "PHRASESIM 4"), re.sub(r"(?m)^2,", "4,", ROWS)):
        with pytest.raises(InputError, match="format version 4: upgrade"):
            read(text)


def test_blocks_in_a_forms_export_and_in_a_web_page(read, tmp_path):
    form = pd.DataFrame({"Timestamp": ["9:00", "9:01"], "Your answers": ["None", BLOCK.lower()]})
    form.to_excel(tmp_path / "form.xlsx")
    page = "<p>" + BLOCK.replace("\n", "&nbsp;</span><br><span>")
    for rankings in (read(form.to_csv(), "form.csv"), read(page, "box.html")):
        assert rankings.equals(read_rankings(tmp_path / "form.xlsx"))
        assert len(rankings) == 120


def test_saved_files_with_a_column_added_are_still_tables(read):
    for change in (r"\g<0>,group", r"group,\g<0>"):
        assert read(re.sub(".+", change, ROWS)).equals(read(ROWS))
    backwards = "\n".join(",".join(line.split(",")[::-1]) for line in ROWS.splitlines())
    assert read(backwards).equals(read(ROWS))


@pytest.mark.parametrize(
    ("name", "person"),
    [("paste-greeting.txt", "s900"), ("paste-signed.txt", "s900"), ("receipts.zip", None)],
)
def test_one_person_with_thirty_items(name, person):
    [row] = read_participants(CASES / name).itertuples()
    assert row.items == 30
    if person:
        assert row.participant == person
    else:
        assert read_rankings(CASES / name).attrs["left_out"]["other files"] > 0


def test_a_receipt_in_any_language_may_hold_a_paste(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, field in (("a", "Geen"), ("b", ROWS.replace("\n", "<br />"))):
            text = f"Naam: {name}\nOpdracht: Enquête\n\nInzending:\n<p>{field}</p>\n\nBestanden:"
            archive.writestr(f"{name}_poging_2026-10-01-10-00-00.txt", text)
    assert len(read_rankings(tmp_path / "all.zip")) == 120
    assert read_rankings(tmp_path / "all.zip").attrs["left_out"] == {"other files": 1}


def test_linked_folders_are_read_once_and_a_broken_link_is_named(tmp_path):
    for name in ("class", "late"):
        (tmp_path / name).mkdir()
    (tmp_path / "late/zoe.txt").write_text(BLOCK)
    (tmp_path / "class/late").symlink_to(tmp_path / "late")
    (tmp_path / "late/back").symlink_to(tmp_path / "class")
    assert len(read_rankings(tmp_path / "class")) == 120
    (tmp_path / "class/gone.csv").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError, match=r"cannot read .*gone\.csv"):
        read_rankings(tmp_path / "class")
