"""How the names in result tables are written for a reader."""

SYMBOLS = {"sum": "+", "product": "×"}

_LABELS = {
    "sds": "SDS",
    "dm": "DM",
    "nlm": "NLM",
    "rae": "RAE",
    "mvrnn": "MV-RNN",
    "adj-n": "Adj-N",
    "n-n": "N-N",
    "v-obj": "V-Obj",
    "minilm": "MiniLM",
    "mpnet": "MPNet",
    "bert": "BERT, mean",
    "bart-mnli": "BART, entailment",
    "flan-t5": "FLAN-T5, asked",
    "tensor": "Tensor product",
    "convolution": "Circular convolution",
    "sts3k": "STS3k",
    "sick": "SICK",
    "stsb": "STS-B",
    "gs2011": "GS2011",
    "ks2013": "KS2013",
    "scene-no-roles": "Scene, no roles or relations",
    "scene-no-converses": "Scene, no converses or passives",
    "scene-no-topic": "Scene, no topic",
    "scene-ungraded": "Scene, every change costs in full",
    "scene-unfitted": "Scene, unfitted",
    "role-overlap": "Role overlap, unfitted",
    "f1": "F1",
    "sem": "SEM",
    "rho": "ρ",
    "p_holm": "p, Holm",
    "p_mcnemar": "p, McNemar",
    "wordsim353": "WordSim353",
    "simlex999": "SimLex-999",
    "bilinear_pair": "Bilinear, pair left out",
    "bilinear_item": "Bilinear, item left out",
    "random_sum": "Sum, random vectors",
    "untrained_rae": "RAE, untrained",
    "untrained_mvrnn": "MV-RNN, untrained",
}


def label(name: str, composition: str | None = None) -> str:
    """
    >>> label("syntactic_sum"), label("sds", "product")
    ('Syntactic sum', 'SDS ×')
    """
    if composition is not None:
        return f"{label(name)} {SYMBOLS.get(composition) or label(composition)}"
    return _LABELS.get(name) or (name[:1].upper() + name[1:]).replace("_", " ")
