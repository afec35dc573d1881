"""Finds the real ids that a mistyped one may stand for, without comparing every pair."""

import re
from collections import defaultdict
from collections.abc import Iterable

MOST_SUGGESTIONS = 3
# One slip makes any short id of any other, and a long text is no id.
SLIP_LENGTHS = range(4, 41)
LOOK_ALIKES = str.maketrans("OIL", "011")


def nearest_ids(mistyped: Iterable[str], real_ids: Iterable[str]) -> dict[str, list[str]]:
    """The ids that look the same or, failing that, are one slip away. Where many are as near, none is a help."""
    by_look, by_slip = defaultdict(list), defaultdict(list)
    for text in set(mistyped):
        by_look[_look(text)].append(text)
        for form in _slips(text):
            by_slip[form].append(text)
    alike: dict[str, set[str]] = defaultdict(set)
    near: dict[str, set[str]] = defaultdict(set)
    for real in real_ids:
        for text in by_look.get(_look(real), ()):
            alike[text].add(real)
        for form in by_slip.keys() & _slips(real):
            for text in by_slip[form]:
                if len(near[text]) <= MOST_SUGGESTIONS and _is_one_slip(text.strip().upper(), real.upper()):
                    near[text].add(real)
    return {text: sorted(found) for text, found in (near | alike).items() if 0 < len(found) <= MOST_SUGGESTIONS}


def _look(text: str) -> str:
    """Without case, punctuation and padding zeros, and with O as 0 and I or L as 1."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[\W_]", "", text).upper().translate(LOOK_ALIKES))


def _slips(text: str) -> set[str]:
    """The text, and the text less any one character. Two texts that are a slip apart share one of these."""
    text = text.strip().upper()
    return {text[:at] + text[at + 1 :] for at in range(len(text) + 1)} if len(text) in SLIP_LENGTHS else set()


def _is_one_slip(one: str, other: str) -> bool:
    """Of texts that share a form: a character is added, lost or changed, or two have swapped."""
    if len(one) != len(other):
        return True
    differing = [pair for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 or (len(differing) == 2 and differing[0] == differing[1][::-1])
