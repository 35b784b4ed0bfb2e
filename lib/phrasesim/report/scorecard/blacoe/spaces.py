"""Claims about the word spaces: B1, B2 and B14."""

from phrasesim.datasets import published
from phrasesim.report import results
from phrasesim.report.scorecard.blacoe.evidence import SUBSTITUTED
from phrasesim.report.scorecard.verdicts import (
    CORRELATION_MARGIN,
    Finding,
    Reading,
    decide,
    is_above,
    verdict,
)


def b1() -> Finding:
    """Agrees if both groups are tighter than 95% of random groups of common words."""
    groups = results.load("nlm_clusters").set_index("group")
    cosine = groups["cosine"]
    return Finding(
        "B1",
        "In the neural language model, possessives lie together, and so do political words.",
        "Both groups cluster on a map of common words.",
        f"The mean cosine is {cosine['possessives']:.2f} among the possessives, and "
        f"{cosine['political']:.2f} among the political words.",
        verdict((groups["p"] < 0.05).all()),
        SUBSTITUTED["nlm"],
        "fig-word-map",
        control=f"Random groups of common words get {groups['random'].mean():.2f}.",
    )


def b2() -> Finding:
    """Agrees if most of our commonest contexts, as many as Table 2 lists, have one of its links."""
    paper = published.table2()
    has_link = results.load("dm_contexts")["link"].isin(paper["link"])
    alike = int(has_link.head(len(paper)).sum())
    return Finding(
        "B2",
        "The commonest contexts in Distributional Memory are being a verb's object and having a "
        "modifier.",
        f"All of the {len(paper)} commonest contexts have one of these two links.",
        f"{alike} of the {len(paper)} commonest have.",
        verdict(2 * alike > len(paper)),
        SUBSTITUTED["dm"],
        "tab-contexts",
        control=f"Of {len(paper)} drawn at random from our {len(has_link)} commonest, "
        f"{len(paper) * has_link.mean():.1f} would on average.",
    )


def b14() -> Finding:
    """Agrees if the published setting leads our other short runs on WordSim353 by more than .05,
    and differs if it trails one by as much. The runs' vectors were not kept, so that margin stands
    in for a paired interval.
    """
    paper, grid = published.value("best_nlm"), results.load("nlm_grid")
    is_published = (grid["dim"] == paper["dim"]) & (grid["window"] == paper["window"])
    score, rival = (grid["wordsim353"][rows].max() for rows in (is_published, ~is_published))
    lead = score - rival
    reading = Reading({}, lead, is_above(lead - CORRELATION_MARGIN, lead + CORRELATION_MARGIN))
    return Finding(
        "B14",
        f"The neural language model is best with {paper['dim']} dimensions and stretches of "
        f"{paper['window']} words.",
        "That setting scored best on WordSim353.",
        f"That setting scores {score:.3f}, and the best of the others {rival:.3f}.",
        decide([reading]),
        SUBSTITUTED["nlm"] + "; a smaller grid of shorter runs",
        "tab-nlm-search",
        control=f"By luck alone, a setting comes first one time in {len(grid)}.",
    )
