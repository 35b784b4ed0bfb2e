"""Takes stray tags out of a user's corpus, and refuses what is markup through and through."""

import html
import re

from phrasesim.errors import InputError
from phrasesim.io.doubts import tagged_word
from phrasesim.text.tokens import word_set

_WITHIN_A_WORD = word_set(
    "a abbr b big cite code del dfn em font i ins mark small span strike strong sub sup tt u wbr"
)
_BLOCKS = word_set(
    "article blockquote caption center dd div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p",
    "pre section table tbody td th thead tr ul",
)
#: What stands in the place of each of HTML's tags.
_GAPS = {"br": "\n", "img": " "}
_GAPS |= dict.fromkeys(_WITHIN_A_WORD, "") | dict.fromkeys(_BLOCKS, "\n\n")

# With few exceptions an attribute must have a value, or "a <b and c> d" would pass for a tag.
_ATTRIBUTE = r"""[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']*)|nowrap|noshade|hidden|compact"""
_TAG = re.compile(rf"</?(\w+)(?:\s+(?:{_ATTRIBUTE}))*+\s*/?>")
_UNSEEN = re.compile(r"(?is)<!--.{0,9999}?-->|<(script|style)\b[^<>]*>.{0,9999}?</\1>")
#: The start of XML, a web page, RTF, PDF, LaTeX or JSON, or an OpenDocument's or EPUB's first file.
_DOCUMENT = re.compile(
    r"(?i)\s*(<[?!]|<html|<(?!doc id=)[\w:]+\s+[\w:]+=|<\w+>\s*<\w|\{\\rtf|%PDF-|application/\S+$"
    r'|\\documentclass|[\[{][\s{]*"[^"]*"\s*[:,])'
)
#: Anywhere in a file: XML's tags, JSON's keys, LaTeX's commands, wiki links and CoNLL's gaps.
_MARKUP = re.compile(r'</(?!doc>|s>)\w+>|[{,]\s*"\w+":|\\[a-z]+\{|\[\[\w|\t_\t')


def require_prose(start: str, name: str) -> None:
    """Judge a file by its start. HTML's tags do not count against it, unless it is a whole page."""
    rest = _TAG.sub(lambda tag: _GAPS.get(tag[1].lower(), tag[0]), _UNSEEN.sub("", start))
    words = len(rest.split())
    if _DOCUMENT.match(rest) or len(_MARKUP.findall(rest)) > max(2, words / 50):
        raise InputError(f"{name} is a formatted document, markup or JSON: save it as plain text")
    if words > 5 and (word := tagged_word([rest])):
        raise InputError(f"the words of {name} end in tags, as {word!r} does: take the tags off")


def without_tags(text: str) -> str:
    """The words that a reader would see. `<unk>` is one: it is not HTML's, and is never closed.

    >>> without_tags("An <I>un</I>likely<br/>caf&eacute;, <ref>2</ref> <unk>").split()
    ['An', 'unlikely', 'café,', '2', '<unk>']
    """
    gaps = dict.fromkeys(map(str.lower, re.findall(r"</(\w+)>", text)), " ") | _GAPS
    text = re.sub(r"<[bB][rR] ?/?>\n", "\n", _UNSEEN.sub("", text))
    text = _TAG.sub(lambda tag: gaps.get(tag[1].lower(), " " if "=" in tag[0] else tag[0]), text)
    text = re.sub(r"\\[a-z]+\{", " ", text)  # the name of a LaTeX command
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
