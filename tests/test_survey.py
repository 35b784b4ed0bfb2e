"""Writing a survey. No browser is needed."""

import json
import re

import pytest

from phrasesim.survey import write_survey
from phrasesim.survey.consent import consent_text

SLOTS = "adjective1,noun1,preposition,adjective2,noun2\nred,cup,on,old,box\n"


def study_in(path):
    return json.loads(re.search(r'json">(.*?)</script>', path.read_text("utf-8"))[1])


@pytest.mark.parametrize("flag", ["--stimuli", "--consent"])
@pytest.mark.parametrize("out", ["in.csv", "new/../in.csv", "link", "hard", "alias/in.csv"])
def test_the_page_never_replaces_an_input(flag, out, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = tmp_path / "in.csv"
    source.write_text(SLOTS)
    (tmp_path / "link").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    (tmp_path / "alias").symlink_to(tmp_path)
    status, _, said = run("survey", flag, source, "--out", out)
    assert (status, said.count("\n")) == (2, 1)
    assert "would replace the input" in said
    assert source.read_text() == SLOTS


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--completion-url", "example.invalid/done"),
        ("--completion-url", "javascript:alert(1)"),
        ("--completion-url", "https://[oops"),
        ("--completion-url", ""),
        ("--datapipe", "https://example.invalid/admin/abc"),
        ("--datapipe", ""),
    ],
)
def test_a_bad_address_is_refused_in_one_line(flag, value, run, tmp_path):
    status, _, said = run("survey", flag, value, "--out", tmp_path / "survey.html")
    assert (status, said.count("\n")) == (2, 1)
    assert repr(value) in said
    assert not list(tmp_path.iterdir())


def test_a_survey_is_its_task_its_phrases_and_its_consent(stimuli, tmp_path):
    few = stimuli.query("item <= 2")
    (tmp_path / "unix.txt").write_bytes(b"Our terms.\n\nMore.\n")
    (tmp_path / "windows.txt").write_bytes(b"Our terms. \r\n\r\nMore.")

    def code(stimuli=few, task="similarity", consent=None, **options):
        consent = consent and tmp_path / consent
        return write_survey(tmp_path / "survey.html", stimuli, task, consent, **options)

    codes = [
        code(),
        code(stimuli.query("item in (1, 3)")),
        code(task="transformation"),
        code(consent="unix.txt"),
        code(ask_id=True),
    ]
    assert len(set(codes)) == 5
    assert code(consent="windows.txt") == codes[3]


@pytest.mark.parametrize("own", [None, ["Our terms."]])
@pytest.mark.parametrize("with_id", [False, True])
@pytest.mark.parametrize("sends", [False, True])
@pytest.mark.parametrize("host", [None, "example.invalid"])
def test_the_consent_says_what_the_page_does(own, with_id, sends, host):
    text = " ".join(consent_text(own, 30, with_id=with_id, sends=sends, return_host=host))
    assert ("not anonymous" in text) == with_id
    assert ("DataPipe" in text) == sends
    assert ("example.invalid" in text) == bool(host)
    assert ("does not send" in text) == (not own and not sends)
    assert ("grade" in text) == (not (own or with_id or sends or host))
    assert text.startswith("Our terms.") if own else "about 10 minutes" in text


def test_people_of_2015_are_shown_only_for_phrases_that_they_ranked(stimuli, cohorts, tmp_path):
    def others(stimuli):
        write_survey(tmp_path / "survey.html", stimuli, "similarity")
        return dict(study_in(tmp_path / "survey.html")["others"])

    ninth = stimuli.query("item == 9").assign(item=1)
    ranks = cohorts["2015"].query("item == 9").groupby("condition")["rank"].mean()
    assert others(ninth)["People in 2015, ranking similarity"] == ranks[[*"MPAN"]].tolist()
    for word, expected in (("cat", ["A model that adds word vectors"]), ("zzyzx", [])):
        own = ninth.assign(phrase=ninth["phrase"].str.replace("dog", word))
        assert list(others(own)) == expected


def test_the_roll_call_and_the_choice_of_a_survey(run, root, tmp_path):
    sample = (root / "tests/stored/survey-v2.csv").read_text()
    other = sample.replace("s3f9", "s000").replace("007", "7").replace("p0123", "p9999")
    (tmp_path / "one.csv").write_text(sample)
    (tmp_path / "other.csv").write_text(other)

    roll = json.loads(run("rankings", tmp_path, "--per-participant", "--format", "json")[1])
    assert [(row["participant"], row["items"], row["of"], row["flags"]) for row in roll] == [
        ("7", 1, 30, "unfinished"),
        ("007", 1, 30, "unfinished"),
    ]
    assert roll[0]["minutes"] == pytest.approx(5.2 / 60, abs=1e-6)
    status, _, said = run("rankings", tmp_path)
    assert status == 2
    assert "--survey" in said
    for choice, people in (("s3f9a1c07b2de", 1), ("all", 2)):
        means = json.loads(run("rankings", tmp_path, "--survey", choice, "--format", "json")[1])
        assert means[0]["participants"] == people
