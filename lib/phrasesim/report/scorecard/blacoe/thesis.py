"""The claim of the abstract, which spans both tasks: B13."""

from dataclasses import replace

from phrasesim.report import results
from phrasesim.report.blacoe.variants import (
    NO_VECTORS,
    RANDOM_VECTORS,
    SPACES,
    Choices,
    crossed,
    variant,
)
from phrasesim.report.numbers import written
from phrasesim.report.scorecard.blacoe.evidence import (
    ALL_SPACES,
    Evidence,
    above,
    every,
    outcome,
    said,
)
from phrasesim.report.scorecard.verdicts import (
    CORRELATION_MARGIN,
    PERCENT_MARGIN,
    Finding,
    Reading,
    all_of,
    decide,
)
from phrasesim.stats import Estimate

# DM's + and x are left out: on phrases they turn on eq. 8, and on sentences x is mostly zero.
_SHALLOW = [(space, composition) for space in ("sds", "nlm") for composition in ("sum", "product")]
_DEEP = [(space, "rae") for space in SPACES]


def _keeps_up(evidence: Evidence, choices: Choices, column: str, margin: float) -> Reading:
    shallow, deep = (evidence.best(models, choices, column) for models in (_SHALLOW, _DEEP))
    return above(evidence.lead(shallow, deep, choices, column), choices, -margin)


def b13() -> Finding:
    """Holds if, by paired intervals, the best + or × model of the SDS and the NLM trails the best
    RAE by less than .05 in mean ρ and a point in accuracy; and if fit (what × gains over + in the
    SDS, less what it gains in the NLM) exceeds what SDS × gains from ten times the text, and from
    twenty times the dimensions.
    """
    phrases, sentences = Evidence("phrase"), Evidence("paraphrase")
    effects = {
        (row.variant, row.effect): Estimate(row.value, row.low, row.high)
        for row in results.load("phrase_effects").itertuples()
    }

    def effect(name: str, choices: Choices) -> Estimate:
        return effects[variant(("sds", "product"), choices), name]

    def parts(on_phrases: Choices, on_sentences: Choices) -> list[Reading]:
        margins = [effect(f"fit less {size}", on_phrases) for size in ("text", "dimensions")]
        return [
            every([above(margin, on_phrases) for margin in margins]),
            _keeps_up(phrases, on_phrases, "mean", CORRELATION_MARGIN),
            _keeps_up(sentences, on_sentences, "", PERCENT_MARGIN),
        ]

    def test(choices: Choices) -> Reading:
        on_phrases = {name: choices[name] for name in ("words", "eq. 2", "RAE")}
        found = parts(on_phrases, {name: choices[name] for name in ("split", "RAE")})
        return replace(found[0], choices=choices, holds=all_of(part.holds for part in found))

    readings = [
        test(of_sds | of_sentences)
        for of_sentences in sentences.readings("split", "RAE")
        for of_sds in crossed("words", "eq. 2")
    ]
    _, on_phrases, on_sentences = parts({}, {})
    controls = parts(RANDOM_VECTORS, NO_VECTORS)
    fit, text, dims = (written(effect(name, {}).value, 2) for name in ("fit", "text", "dimensions"))
    return Finding(
        "B13",
        "Shallow models do as well as deep ones, and the fit of a space to its composition matters "
        "more than the size of the corpus or the vectors.",
        "This is the paper's conclusion, from both tasks.",
        f"The best shallow model less the best RAE is {said(on_phrases)} in mean ρ, and "
        f"{said(on_sentences, 1)} points on paraphrases. Fit moves ρ by {fit}, ten times the text "
        f"by {text}, and twenty times the dimensions by {dims}; its smaller margin is "
        f"{said(readings[0])}.",
        decide(readings, all_of(part.holds for part in controls) is True),
        ALL_SPACES,
        "tab-effects",
        control=f"With no vectors, the part about paraphrases {outcome(controls[2])}. With random "
        f"ones, fit moves ρ by {written(effect('fit', RANDOM_VECTORS).value, 2)}.",
        central=True,
        readings=readings,
        measure="effect of fit less that of size (ρ)",
        threshold=0,
    )
