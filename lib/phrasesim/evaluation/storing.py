"""Stores the scores of a model that needs torch or the parser, for builds that have neither."""

from importlib.metadata import version
from pathlib import Path

from phrasesim.evaluation import catalog, evaluate
from phrasesim.evaluation.pretrained import Pretrained
from phrasesim.evaluation.stored import write_scores
from phrasesim.text.parser import load_parser, pipeline_name

#: MSRPC would take four times as long as these together, and FLAN-T5 was trained on it.
STORED_TASKS = ("ranking", "phrases", "sts3k")


def store_scores(name: str, folder: Path) -> Path:
    model, sign = catalog.load_model(name)
    way = {"similarity" if sign else "model": model}
    scored = evaluate(**way, tasks=STORED_TASKS, per_item=True, progress=True)
    record = {"model": name, "command": f"phrasesim score {name} --out DIR"}
    if isinstance(model, Pretrained):
        record |= {"repository": model.repository, "revision": model.revision}
        record |= {package: version(package) for package in ("torch", "transformers")}
    elif name.startswith("scene"):
        record["parser"] = load_parser(pipeline_name()).version
    path = folder / f"{Path(name).name}.json"
    write_scores(path, record, scored)
    return path
