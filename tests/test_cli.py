import re
import shlex
import subprocess
import sys

import pytest

import phrasesim
from phrasesim.cli import _parser


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "COMMAND"),
        ("rankings nowhere.csv", "nowhere.csv"),
        ("stimuli --format yaml", "yaml"),
        ("train nlm --out x --dim 0", "--dim"),
        ("train nlm --out x --updates inf", "--updates"),
        ("train sds --out x --corpus nowhere", "nowhere does not exist"),
        ("survey --out .", "is a folder"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    status, printed, error = run(*arguments.split())
    assert (status, printed, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_the_public_names_load_no_heavy_tool():
    code = "import sys; from phrasesim import *; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sphinx", "numba", "spacy", "jax", "torch", "gensim"} & set(loaded.stdout.split())
    assert all(getattr(phrasesim, name).__doc__ for name in phrasesim.__all__)


def docs(root):
    return "\n".join(
        path.read_text(encoding="utf-8") for path in [root / "README.md", *root.glob("docs/*.md")]
    )


def test_every_command_in_the_docs_parses(root):
    commands = re.findall(
        r"(?m)^phrasesim ([a-z].*)$", "\n".join(re.findall(r"(?s)```bash\n(.*?)```", docs(root)))
    )
    assert len(commands) > 8
    for command in commands:
        assert callable(_parser().parse_args(shlex.split(command, comments=True)).run)


def test_every_python_example_in_the_docs_runs(root, capsys):
    examples = re.findall(r"(?s)```python\n(.*?)```", docs(root))
    assert examples
    for example in examples:
        exec(example, {})
        assert capsys.readouterr().out
