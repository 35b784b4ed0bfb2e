import json

import numpy as np
import pytest

from phrasesim import load_stimuli
from phrasesim.datasets import benchmarks, published
from phrasesim.datasets.stimuli import noun_phrase
from phrasesim.errors import InputError

HEADER = "adjective1,noun1,preposition,adjective2,noun2"


def phrases_of(stimuli, item):
    return stimuli[stimuli["item"] == item].set_index("condition")["phrase"].to_dict()


def test_the_papers_example(stimuli):
    assert len(stimuli) == stimuli["phrase"].count() == 150
    assert phrases_of(stimuli, 1) == {
        "base": "a young woman in front of an old man",
        "M": "an old man behind a young woman",
        "P": "a young woman behind an old man",
        "A": "an old woman in front of a young man",
        "N": "a young man in front of an old woman",
    }
    assert phrases_of(stimuli, 12)["N"] == "red paper on a green apple"


def test_every_item_has_just_two_bags_of_words(stimuli):
    for item in range(1, 31):
        bag = {c: sorted(p.split()) for c, p in phrases_of(stimuli, item).items()}
        assert bag["base"] == bag["A"] == bag["N"] != bag["M"] == bag["P"]


def test_the_article_goes_by_sound():
    adjectives = ["ugly", "useful", "honest", "european", "unusual", "hot", "uniform"]
    assert [noun_phrase(a, "cat").split()[0] for a in adjectives] == [
        "an",
        "a",
        "an",
        "a",
        "an",
        "a",
        "a",
    ]


def test_own_slots(tmp_path):
    path = tmp_path / "slots.csv"
    path.write_text(f"{HEADER},converse,bare\nOld,Rice,inside,new,box,around,rice\n")
    assert phrases_of(load_stimuli(path), 1)["M"] == "a new box around Old Rice"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}\nold,cat,betwixt,new,box", "row 2: no converse of 'betwixt'"),
        (f"{HEADER}\nold,cat,on,new,box\nold,,on,new,box", "row 3: noun1 is empty"),
        (f"{HEADER},bare\nold,cat,on,new,box,rice", "row 2: bare names 'rice'"),
        (f"{HEADER}\nold,{'x' * 2001},on,new,box", "limit of 2,000 characters"),
        (f"{HEADER}\nold,cat,on,new,box,stray", "row 2: 6 cells"),
        ("adjective1,noun1\nold,cat", "needs the columns"),
        (HEADER, "no rows"),
        ("", "is empty"),
        (
            "item,condition,phrase\n1,base,a\n1,x,b\n1,y,c\n2,x,d\n2,y,e",
            "item 2 has no phrase for condition base",
        ),
        ("item,condition,phrase\n1,base,a\n1,x,b\n1,X,c", "row 4: item 1 has condition x twice"),
    ],
    ids=lambda value: value[:30],
)
def test_faulty_stimuli_are_named(tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        load_stimuli(tmp_path / "bad.csv")


def test_printed_stimuli_stay_text_and_read_back(tmp_path, run):
    path = tmp_path / "own.csv"
    path.write_text('item,condition,phrase\n1,base,=1+1\n1,x,"say ""hi"", then"\n1,y,@home\n')
    _, printed, _ = run("stimuli", path, "--format", "csv")
    assert "1,base,'=1+1" in printed
    (tmp_path / "again.csv").write_text(printed)
    _, as_json, _ = run("stimuli", tmp_path / "again.csv", "--format", "json")
    assert [row["phrase"] for row in json.loads(as_json)] == ["=1+1", 'say "hi", then', "@home"]


def test_verb_object_phrases_are_turned_round(tmp_path, monkeypatch):
    path = tmp_path / "ratings.txt"
    path.write_text(
        "participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating\n"
        "p1 verbobjects 0 bread bake cake eat 3\n"
        "p1 adjectivenouns 0 null result red herring 2\n"
    )
    monkeypatch.setattr(benchmarks, "locate", lambda source: path)
    table = benchmarks.load_phrase_ratings()
    assert table[["phrase1", "phrase2"]].to_numpy().tolist() == [
        ["bake bread", "eat cake"],
        ["null result", "red herring"],
    ]


def test_an_open_quotation_mark_swallows_no_row(tmp_path, monkeypatch):
    path = tmp_path / "pairs.txt"
    rows = [
        "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String",
        '1\t1\t2\t" Stop\tHalt',
        '0\t3\t4\tGo "\tStay',
    ]
    path.write_text("\n".join(rows), encoding="utf-8-sig")
    monkeypatch.setattr(benchmarks, "locate", lambda source: path)
    assert benchmarks.load_paraphrases()["sentence1"].tolist() == ['" Stop', 'Go "'] * 2


def test_real_benchmarks_have_their_documented_sizes(ratings, msrpc, sts3k):
    assert ratings.groupby("phrase_type").size().tolist() == [1944] * 3
    assert "pour tea" in {*ratings["phrase1"], *ratings["phrase2"]}
    assert msrpc.groupby("split")["label"].agg(["size", "sum"]).to_numpy().tolist() == [
        [1725, 1147],
        [4076, 2753],
    ]
    assert sts3k["subset"].value_counts()[["adversarial", "other"]].tolist() == [1664, 1065]


def test_each_published_score_pair_has_exactly_one_confusion_matrix():
    hits, rejections = np.meshgrid(np.arange(1148), np.arange(579))
    accuracy = 100 * (hits + rejections) / 1725
    f1 = 200 * hits / (hits + 1147 + 578 - rejections)
    for row in published.tables45().itertuples():
        fits = (abs(accuracy - row.paper_accuracy) < 0.0051) & (abs(f1 - row.paper_f1) < 0.0051)
        assert fits.sum() == 1, row
