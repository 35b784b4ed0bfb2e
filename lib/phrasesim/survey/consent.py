"""What a participant agrees to. The standard text is put together from what the page does."""

import re
from pathlib import Path

from phrasesim.errors import InputError
from phrasesim.io.tables import read_text

_SECONDS_AN_ITEM = 20

_SENT = (
    "Nothing is sent until you choose to send it, at the end. Your answers then go to the person "
    "who runs the study through DataPipe (pipe.jspsych.org), a service whose host may log your "
    "internet address."
)
_SAVED = (
    "It does not send your answers anywhere. At the end you save them, and decide whether to hand "
    "them in."
)
_RETURN = "A link at the end leads to {host}, which tells that site that you finished."
_IDENTIFIED = "Your ID is recorded with your answers, so they are not anonymous."


def read_paragraphs(path: Path) -> list[str]:
    """Blank lines part paragraphs. Other line breaks are kept, as in a list or an address."""
    text = "\n".join(line.rstrip() for line in read_text(path).splitlines()).strip()
    if not text:
        raise InputError(f"{path} is empty")
    return re.split(r"\n{2,}", text)


def consent_text(
    own: list[str] | None, items: int, *, with_id: bool, sends: bool, return_host: str | None
) -> list[str]:
    """The paragraphs to show. An instructor's `own` are followed by whatever leaves the default."""
    facts = [_IDENTIFIED] if with_id else []
    if sends:
        facts.append(_SENT)
    if return_host:
        facts.append(_RETURN.format(host=return_host))
    if own:
        return own + facts

    minutes = round(items * _SECONDS_AN_ITEM / 60)
    length = f"about {minutes} minutes" if minutes > 1 else "a minute or so"
    choice = "Taking part is your choice"
    # Only an anonymous class exercise can promise this: an ID may be there to give credit.
    choice += "." if facts else ", and your grade does not depend on it."
    recorded = "your ID, your rankings" if with_id else "your rankings"
    records = (
        f"The page records {recorded}, their order, how long each took, and a random code. "
        "It records nothing else about you, and keeps your answers in this browser until you "
        "clear them."
    )
    return [
        f"This is a study of how people understand short phrases. It takes {length}.",
        f"{choice} You may stop and erase your answers at any time before you hand them in.",
        records if sends else f"{records} {_SAVED}",
        *facts,
    ]
