"""Verbs and nouns that the reader of scenes treats specially."""

from phrasesim.text.tokens import word_set

#: A verb, its converse, and the roles that its own roles have there.
CONVERSE_VERBS = {
    "buy": ("sell", {"agent": "recipient", "from": "agent"}),
    "receive": ("give", {"agent": "recipient", "from": "agent"}),
    "borrow": ("lend", {"agent": "recipient", "from": "agent"}),
    "precede": ("follow", {"agent": "patient", "patient": "agent"}),
    "belong": ("own", {"agent": "patient", "to": "agent"}),
}

#: Verbs whose object, or whose "with", could as well be the subject.
MUTUAL_VERBS = word_set(
    "meet marry resemble equal match agree disagree argue quarrel fight compete collide",
    "collaborate cooperate negotiate chat converse talk speak dance",
)
#: Nouns that only count or sort what follows, as in "millions of children".
QUANTITIES = word_set(
    "lot number kind sort type variety range group couple pair dozen hundred thousand million",
    "billion proportion majority amount plenty bunch some many most all one each several",
)
#: What the parser leaves of "can't", "won't", "shan't", "she'll" and "she'd".
CLIPPED_MODALS = {"ca": "can", "wo": "will", "sha": "shall"}
CLIPPED_MODALS |= {"'ll": "will", "’ll": "will", "'d": "would", "’d": "would"}
#: What each modal verb says of an event. Two that say the same differ only in a detail.
MODALS = {
    **dict.fromkeys(("can", "could", "may", "might"), "possible"),
    **dict.fromkeys(("must", "should", "ought"), "required"),
    **dict.fromkeys(("will", "shall", "would"), "to come"),
}
