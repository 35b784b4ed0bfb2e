"""The commands and examples of the docs, run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import phrasesim
from phrasesim.cli import _parser

ROOT = Path(__file__).parents[1]
DOCS = "\n".join(
    p.read_text("utf-8") for p in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
)


def commands_in(text):
    shell = "\n".join(re.findall(r"(?s)```bash\n(.*?)```", text))
    lines = re.findall(r"(?m)^phrasesim (.*)$", shell)
    return list(dict.fromkeys(tuple(shlex.split(line, comments=True)) for line in lines))


COMMANDS = commands_in(DOCS)
EXAMPLES = list(dict.fromkeys(re.findall(r"(?s)```python\n(.*?)```", DOCS)))
#: These take minutes or hours as written. Other tests run them on small inputs.
LONG = re.compile(r"build|refresh|lab|train|score|homework|grade|replicate|fetch --corpus")


@pytest.fixture
def folder(tmp_path, monkeypatch, random_space):
    monkeypatch.chdir(tmp_path)
    Path("handed-in").mkdir()
    shutil.copy(ROOT / "tests/stored/survey-v1.csv", "handed-in")
    shutil.copytree(ROOT / "data/rankings", "data/rankings")
    shutil.copy(ROOT / "data/stimuli.csv", "slots.csv")
    Path("consent.txt").write_text("Taking part is up to you.")
    Path("pairs.csv").write_text(
        "phrase1,phrase2,score\nold man,old woman,5\nred apple,old man,1\nblack cat,white dog,3\n"
    )
    lines = [" ".join([word, *map(str, random_space[word])]) for word in random_space.keys]
    Path("vectors.txt").write_text("\n".join(lines))


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_command(command, run, folder, request):
    if LONG.match(" ".join(command)):
        assert callable(_parser().parse_args(command).run)
        return
    if command[0] == "fetch" or "phrases" in command:
        request.getfixturevalue("ratings")
    status, printed, said = run(*command)
    assert status == 0, said
    assert printed or "wrote" in said


@pytest.mark.parametrize("example", EXAMPLES, ids=len)
def test_an_example(example, capsys):
    exec(example, {})
    assert capsys.readouterr().out


def test_every_command_and_public_name_is_documented():
    commands = _parser()._subparsers._group_actions[0].choices
    assert set(commands) == {command[0] for command in commands_in(DOCS)}
    assert set(re.findall(r"auto\w+:: phrasesim\.(\w+)", DOCS)) == set(phrasesim.__all__)
