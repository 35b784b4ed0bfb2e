"""Judges, entailment models and cross-encoders, on tiny random transformers that are built here."""

import importlib
import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from phrasesim import PhrasesimError, PhrasesimWarning, evaluate
from phrasesim.evaluation import load_tasks
from phrasesim.evaluation.judge import QUESTION, CrossEncoder, Instructed, Judge
from phrasesim.evaluation.prompt import PROMPTS, Prompt, load_prompt
from phrasesim.evaluation.stored import StoredScores, stored_judges

WORDS = "[PAD] [UNK] <user> <bot> yes Yes no No 1 2 3 4 5 6 7 a A B : on under cat dog mat same"
TOKEN = {word: number for number, word in enumerate([*WORDS.split(), " "])}
FIRST = ["a cat on a mat", "a dog", "cat", "a mat"]
SECOND = ["a mat under a cat", "a cat", "a dog on a mat", "a dog"]

pytestmark = pytest.mark.filterwarnings("ignore:.*would begin only")


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.fixture(scope="module")
def tiny(torch, tmp_path_factory):
    """`tiny(kind)` is a folder, the model in it and its tokenizer."""
    library, tokenizers = pytest.importorskip("transformers"), pytest.importorskip("tokenizers")
    size = {"vocab_size": len(TOKEN), "num_hidden_layers": 2, "num_attention_heads": 2}
    size |= {"hidden_size": 16, "initializer_range": 0.5}
    wide = size | {"intermediate_size": 16}

    def classifier(*labels):
        config = library.BertConfig(**wide, id2label=dict(enumerate(labels)))
        return library.BertForSequenceClassification(config)

    t5 = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    heads = wide | {"num_key_value_heads": 2, "head_dim": 8}
    gemma = heads | {"sliding_window": 6, "bos_token_id": 0}
    eye = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    eye |= {"num_hidden_layers": 1, "image_size": 8, "patch_size": 4}
    qwen = heads | {"layer_types": ["linear_attention", "full_attention"]}
    qwen |= {f"linear_{part}_head_dim": 4 for part in ("key", "value")}
    qwen_eye = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2}
    builders = {
        "gemma3": lambda: library.Gemma3ForConditionalGeneration(
            library.Gemma3Config(text_config=gemma, vision_config=eye, mm_tokens_per_image=4)
        ),
        "qwen3.5": lambda: library.Qwen3_5ForConditionalGeneration(
            library.Qwen3_5Config(text_config=qwen, vision_config=qwen_eye)
        ),
        "mistral3": lambda: library.Mistral3ForConditionalGeneration(
            library.Mistral3Config(text_config=heads, vision_config=eye)
        ),
        "lfm2": lambda: library.Lfm2ForCausalLM(
            library.Lfm2Config(**heads, layer_types=["conv", "full_attention"])
        ),
        "mamba": lambda: library.MambaForCausalLM(library.MambaConfig(**size)),
        "t5gemma": lambda: library.T5GemmaForConditionalGeneration(
            library.T5GemmaConfig(encoder=gemma, decoder=gemma, vocab_size=len(TOKEN))
        ),
        "bert": lambda: library.BertForMaskedLM(library.BertConfig(**wide)),
        "spaces": lambda: library.LlamaForCausalLM(library.LlamaConfig(**wide)),
        "chat": lambda: library.LlamaForCausalLM(library.LlamaConfig(**wide)),
        "plain": lambda: library.GPT2LMHeadModel(library.GPT2Config(**size, n_positions=64)),
        "t5": lambda: library.T5ForConditionalGeneration(
            library.T5Config(vocab_size=len(TOKEN), decoder_start_token_id=0, **t5)
        ),
        "nli": lambda: classifier("contradiction", "ENTAILMENT", "neutral"),
        "reranker": lambda: classifier("score"),
        "sentiment": lambda: classifier("sad", "glad"),
    }

    def build(kind):
        torch.manual_seed(0)
        words = tokenizers.Tokenizer(tokenizers.models.WordLevel(TOKEN, "[UNK]"))
        words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        if kind == "spaces":  # a space is a token of its own
            words.pre_tokenizer = tokenizers.pre_tokenizers.Split(" ", "isolated")
        tokenizer = library.PreTrainedTokenizerFast(
            tokenizer_object=words, pad_token="[PAD]", unk_token="[UNK]"
        )
        if kind == "chat":
            tokenizer.add_tokens(["<user>", "<bot>"])
            tokenizer.chat_template = (
                "<user> {{ messages[0].content }}{% if add_generation_prompt %} <bot>{% endif %}"
            )
        folder, model = tmp_path_factory.mktemp(kind), builders[kind]().eval()
        if kind == "spaces":  # flatter odds, so that a space is not too rare to matter
            model.lm_head.weight.data *= 0.3
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)

        def probabilities(*texts, **inputs):
            """The plain way: one unpadded text, read whole."""
            tokens = tokenizer(*texts, return_tensors="pt")["input_ids"]
            if kind.startswith("t5"):
                inputs["decoder_input_ids"] = torch.tensor([[0]])
            logits = model(tokens, **inputs).logits[0].detach().double().numpy()
            return logits[0] if kind == "reranker" else softmax(np.atleast_2d(logits)[-1])

        return str(folder), probabilities

    return build


def log_odds_of_yes(p):
    return np.log((p[TOKEN["yes"]] + p[TOKEN["Yes"]]) / (p[TOKEN["no"]] + p[TOKEN["No"]]))


def expected_rating(p):
    return np.average(range(1, 8), weights=[p[TOKEN[digit]] for digit in "1234567"])


@pytest.mark.parametrize(
    ("kind", "frame"), [("chat", "<user> {} <bot>"), ("plain", "{}\nAnswer:"), ("t5", "{}")]
)
def test_a_judge_gives_the_mean_over_both_orders_of_the_plain_computation(tiny, kind, frame):
    folder, probabilities = tiny(kind)
    for prompt, read in (
        (load_prompt("same"), log_odds_of_yes),
        (load_prompt("scale"), expected_rating),
        (Prompt("{first} same {second}"), log_odds_of_yes),
    ):
        forward, backward = (
            np.array([read(probabilities(frame.format(q))) for q in map(prompt.fill, *sides)])
            for sides in ((FIRST, SECOND), (SECOND, FIRST))
        )
        assert abs(forward - backward).max() > 1e-3
        judge = Judge(folder, prompt)
        for _ in range(2):  # the second call finds the opening in the cache
            np.testing.assert_allclose(judge(FIRST, SECOND), (forward + backward) / 2, atol=1e-4)


@pytest.mark.parametrize("kind", ["gemma3", "qwen3.5", "mistral3", "lfm2", "mamba", "t5gemma"])
def test_todays_families_of_model_can_judge(tiny, kind, monkeypatch):
    # For Qwen, transformers would put the family's own tokeniser in place of the saved one.
    saved = importlib.import_module("transformers").PreTrainedTokenizerFast.from_pretrained
    monkeypatch.setattr("transformers.AutoTokenizer.from_pretrained", saved)
    folder, probabilities = tiny(kind)
    prompt, ending = Prompt("A B same {first} : {second}"), "" if "t5" in kind else "\nAnswer:"
    questions = map(prompt.fill, FIRST + SECOND, SECOND + FIRST)
    expected = np.reshape([log_odds_of_yes(probabilities(q + ending)) for q in questions], (2, -1))
    assert np.ptp(expected) > 1e-2
    np.testing.assert_allclose(Judge(folder, prompt)(FIRST, SECOND), expected.mean(0), atol=1e-4)


def test_an_answer_is_read_after_a_space_that_is_a_token_of_its_own(tiny):
    folder, probabilities = tiny("spaces")
    early, at_once, later = (probabilities("cat cat\nAnswer:" + " " * n) for n in range(3))
    expected = expected_rating(at_once + at_once[TOKEN[" "]] * later)
    assert min(abs(expected - expected_rating(p)) for p in (early, at_once)) > 1e-3
    judge = Judge(folder, Prompt("{first} {second}", tuple("1234567")))
    assert judge("cat", "cat") == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("prefix", ["", "judge:", "cross-encoder:"])
def test_a_model_with_its_own_code_gets_one_line_and_no_question(torch, run, tmp_path, prefix):
    config = {"model_type": "novel", "auto_map": {"AutoConfig": "novel.NovelConfig"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    status, out, error = run("evaluate", "--model", f"{prefix}{tmp_path}", "--task", "ranking")
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert "needs its own code" in error


def test_the_instructed_model_gives_the_log_odds_of_yes(tiny):
    folder, probabilities = tiny("t5")
    expected = [log_odds_of_yes(probabilities(q)) for q in map(QUESTION.format, FIRST, SECOND)]
    np.testing.assert_allclose(Instructed(folder)(FIRST, SECOND), expected, atol=1e-4)


def test_an_entailment_model_gives_the_log_odds_of_its_label(tiny):
    folder, probabilities = tiny("nli")
    p = np.array([probabilities(*pair)[1] for pair in zip(FIRST, SECOND, strict=True)])
    np.testing.assert_allclose(CrossEncoder(folder)(FIRST, SECOND), np.log(p / (1 - p)), atol=1e-4)


def test_the_advice_for_a_model_of_the_wrong_kind_works(tiny, run):
    pairs = pd.DataFrame({"phrase1": FIRST, "phrase2": SECOND, "score": range(4)})
    for kind, prefix in (("plain", "judge:"), ("reranker", "cross-encoder:")):
        folder, probabilities = tiny(kind)
        run("--version")  # clears what building the model printed
        status, _, error = run("evaluate", "--model", folder, "--task", "ranking")
        assert (status, error.count("\n"), error.split()[-1]) == (2, 1, prefix + folder)
        items = evaluate(prefix + folder, pairs=pairs, per_item=True)
    expected = list(map(probabilities, FIRST, SECOND))
    np.testing.assert_allclose(items["similarity"], expected, atol=1e-4)


def test_a_sparse_encoder_is_scored_as_splade(tiny, torch, tmp_path):
    folder, _ = tiny("bert")
    pytest.importorskip("sentence_transformers").SparseEncoder(folder).save(str(tmp_path / "m"))
    library = importlib.import_module("transformers")
    model = library.BertForMaskedLM.from_pretrained(folder)

    def splade(phrase):
        logits = model(torch.tensor([[TOKEN[word] for word in phrase.split()]])).logits[0]
        return logits.relu().log1p().amax(0).detach()

    pairs = pd.DataFrame({"phrase1": FIRST, "phrase2": SECOND, "score": range(4)})
    vectors = zip(map(splade, FIRST), map(splade, SECOND), strict=True)
    expected = [torch.cosine_similarity(x, y, 0) for x, y in vectors]
    items = evaluate(str(tmp_path / "m"), pairs=pairs, per_item=True)
    np.testing.assert_allclose(items["similarity"], expected, atol=1e-4)


def test_a_judge_that_would_say_something_else_gives_a_warning(tiny):
    folder, probabilities = tiny("chat")
    p = probabilities("<user> cat cat <bot>")
    unlikely = sorted("1234567", key=lambda digit: p[TOKEN[digit]])[:2]
    with pytest.warns(PhrasesimWarning, match="would begin only"):
        Judge(folder, Prompt("{first} {second}", tuple(unlikely)))("cat", "cat")


def test_what_cannot_judge_is_refused(tiny):
    plain = tiny("plain")[0]
    for attempt, cause in (
        (lambda: Judge(tiny("nli")[0]), "use cross-encoder:"),
        (lambda: Judge(tiny("bert")[0]), "writes no text"),
        (lambda: CrossEncoder(tiny("sentiment")[0]), "sad, glad"),
        (lambda: Judge(plain, Prompt("{first} {second}", ("no", "perhaps"))), "'perhaps' is not"),
        (lambda: Judge(plain)(["a " * 70], ["cat"]), "reads 64"),
    ):
        with pytest.raises(PhrasesimError, match=cause):
            attempt()


@pytest.mark.parametrize("prefix", ["", "judge:", "cross-encoder:"])
def test_an_empty_folder_is_one_line(run, tmp_path, prefix):
    status, _, error = run("evaluate", "--model", f"{prefix}{tmp_path}", "--task", "ranking")
    assert (status, error.count("\n")) == (2, 1)
    assert "holds no model" in error


def test_score_stores_a_judge_under_its_own_prompt(tiny, run, tmp_path):
    folder, _ = tiny("chat")
    (tmp_path / "mine.txt").write_text("answers: 1, 2, 3\nsame {x} {first} : {second}\n")
    options = "--task", "ranking", "--prompt", tmp_path / "mine.txt", "--out", tmp_path
    assert run("score", f"judge:{folder}", *options)[0] == 0
    [file] = tmp_path.glob("judge-chat*-mine.json")
    record = json.loads(file.read_text())
    assert (record["prompt_text"], record["answers"]) == ("same {x} {first} : {second}", [*"123"])
    assert 0 < record["answer_probability"] < 1
    task = load_tasks("ranking")["ranking"]
    live = Judge(folder, tmp_path / "mine.txt")(task.first, task.second)
    np.testing.assert_allclose(StoredScores(file)(task.first, task.second), live, atol=1e-4)


def test_a_prompt_needs_both_slots_and_keeps_other_braces(tmp_path):
    assert Prompt("{x} {first}|{second}").fill("{second}", "\\1") == "{x} {second}|\\1"
    (tmp_path / "p.txt").write_text("Is {first} good?")
    for source, cause in ((tmp_path / "p.txt", "must say where"), ("smae", "same, similar, scale")):
        with pytest.raises(PhrasesimError, match=cause):
            load_prompt(source)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_prompt_is_read_as_any_other_text(tmp_path, encoding):
    (tmp_path / "p.txt").write_bytes("answers: a b\r\n{first}\r\ne\u0301 {second}".encode(encoding))
    assert load_prompt(tmp_path / "p.txt") == Prompt("{first}\né {second}", ("a", "b"), "p")


@pytest.mark.parametrize("name", PROMPTS)
def test_the_shipped_judges_were_asked_the_shipped_prompts(name, ratings):
    prompt, judges = load_prompt(name), stored_judges(name)
    assert list(judges) == ["135M", "360M", "1.7B"][: max(len(judges), 1)]
    for judge in judges.values():
        assert judge.record["prompt_text"] == prompt.text
        assert tuple(judge.record["answers"]) == prompt.answers
        assert len(judge.record["revision"]) == 40
        for task in load_tasks("ranking", "phrases").values():
            assert np.ptp(judge(task.first, task.second)) > 0
