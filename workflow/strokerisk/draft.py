"""Drafting a study file from a table. Every guess in it is marked, for the user to confirm."""

import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.audit.suspects import outcome_lookalikes, suspected_codes
from strokerisk.cohort.recipe import Column, learn
from strokerisk.errors import InputError
from strokerisk.outcome import make_outcome
from strokerisk.reading.cells import as_text, holds
from strokerisk.reading.dates import looks_like_dates, times
from strokerisk.reading.table import Table

# Each role's patterns, most telling first. They are tried on a column's name, then its label.
_ID = [
    r"^(id|seqn|idno|eid|pid)$",
    r"id$|^id|\bid\b",
    r"subject|person|patient|participant|respondent",
]
_TIME = [
    r"follow|^fu|futime|surv|^tt[eo]|^time$",
    r"^(days|months|years|weeks)$",
    r"time|days|months|years|duration",
]
_START = [r"base|entry|start|enrol|exam|visit|from"]
_END = [r"end|exit|last|follow|event|censor|to$"]
_EVENT = [
    r"^(stroke|event|status|outcome|cause)$",
    r"stroke|strk",
    r"event|status|outcome|cause|incident",
    r"death|dead|died",
]
_DEATH = [r"^(death|dead|died|deceased)$", r"death|dead|died|mortal"]
_EARLIER = r"prior|prev|earlier|history|hx|baseline"
_FAMILY = r"fam|mother|father|parent|sibling|relative"
_DIED = r"dead|died|death|deceased"
_NOMINAL = r"race|ethn|ridreth|site|cent(re|er)|clinic|region|marital|country|occupation"


def draft_study(table: Table, source: dict[str, Any]) -> str:
    """``source`` holds the keys that the table was read with, as the study file is to give them."""
    frame = table.frame
    if frame.empty:
        raise InputError(f"{table.file}: it has no rows.")
    distinct = frame.nunique()
    few = [name for name in frame if 2 <= distinct[name] <= 6]
    whole = [n for n in frame if frame[n].dtype == object or (frame[n].dropna() % 1 == 0).all()]
    id_column = _named(table, _ID, [name for name in whole if distinct[name] == len(frame)])
    time, durations = _follow_up(
        table, [name for name in frame if name != id_column and distinct[name] > 2]
    )
    current = [name for name in few if not re.search(_EARLIER, name, re.IGNORECASE)]
    event = _named(table, _EVENT, current)
    others = [name for name in current if name != event]
    death = _named(table, _DEATH, others) or next(
        (n for n in [*others, event] if _worded(table, n, _DIED)), None
    )
    own = [name for name in few if name not in current and not _named(table, [_FAMILY], [name])]
    earlier = _named(table, [r"(prior|prev|earlier).*str(o?ke?)", r"stroke|strk"], own)
    used = {
        id_column,
        event,
        death,
        earlier,
        *([time] if isinstance(time, str) else (time or {}).values()),
    }

    values, deaths = _codes(table, event), _worded(table, death, _DIED) or _codes(table, death)
    death = None if (death, deaths) == (event, values) else death
    happened = holds(frame[event], values).to_numpy() if event else np.zeros(len(frame), bool)
    known = (durations >= 0).to_numpy()
    horizon = float(f"{durations[known].median():.2g}") if known.any() else 0.0
    rest = [name for name in frame if name not in used]
    drop = {name: why for name in rest if (why := _unusable(frame[name]))}
    numeric = frame[[name for name in rest if name not in drop and frame[name].dtype == float]]
    if horizon and 0 < (happened & (durations <= horizon)).sum() < known.sum():
        y = make_outcome(durations[known], happened[known], horizon)
        drop |= {
            name: f"looks like the outcome: {why}"
            for name, why in outcome_lookalikes(numeric[known], y, happened[known])
        }
    drop |= {
        n: "may be another outcome"
        for n in few
        if n in rest and n not in drop and re.search(_DEATH[1], n, re.IGNORECASE)
    }
    numeric = numeric.drop(columns=list(drop), errors="ignore")
    nominal = [
        n
        for n in numeric
        if 2 < distinct[n] <= 20
        and n in whole
        and (n in table.value_labels or _named(table, [_NOMINAL], [n]))
    ]
    codes = {
        name: found for name in numeric if (found := suspected_codes(numeric[name].to_numpy()))
    }

    lines = [
        (
            "# A draft. Check each line marked CONFIRM or CHOOSE, then run: strokerisk run "
            "THIS_FILE audit"
        ),
        "data:",
        *(f"  {key}: {_quoted(value)}" for key, value in source.items()),
        f"  id: {_quoted(id_column)}  # CONFIRM"
        if id_column
        else "  # id: the column that names each person",
        "",
        "  # CONFIRM: people to leave out, such as those who had the event before follow-up began.",
        f"  exclude: [{_rule(earlier, _codes(table, earlier))}]" if earlier else "  exclude: []",
        "",
        (
            "  # CONFIRM: every other column is a feature. Add any that was recorded after "
            "follow-up began."
        ),
        *_listed("drop", drop),
        "",
        (
            "  # CONFIRM: numbers that are names. Take out any whose order matters. Text "
            "needs no listing."
        ),
        *_listed("categorical", {name: table.labels.get(name, "") for name in nominal}),
    ]
    if codes:
        lines += [
            "",
            "  # CONFIRM: these look like codes for a missing value. Uncomment those that are.",
            "  # missing_codes:",
        ]
        lines += [f"  #   {_quoted(name)}: {_quoted(found)}" for name, found in codes.items()]
    held = ", ".join(sorted(map(as_text, frame[event].dropna().unique()))) if event else ""
    lines += [
        "",
        "outcome:",
        f"  time: {_quoted(time)}  # CONFIRM"
        if time
        else "  time: CHOOSE  # the column of follow-up times",
        f"  event: {_rule(event, values)}  # "
        + (f"CONFIRM: it holds {held}" if event else "the column and its values"),
        "  # CONFIRM: what rules the event out, such as death from another cause.",
        f"  {'' if death else '# '}competing: {_rule(death, deaths)}",
        (
            f"  horizon: {horizon or 1:.15g}  # CHOOSE, in "
            f"{'days' if isinstance(time, dict) else 'the unit of time'}. This is about the median "
            "follow-up."
        ),
        "",
        "# Established risk factors, to compare the selected features with.",
        "manual_features: []",
        "",
        "analyses: [paper, clinical]",
        "clinical:",
        "  baseline: []  # the columns of a simple model to beat, such as age and sex",
        "  thresholds: []  # risks at which someone would be flagged, such as 0.1",
        "  subgroups: []  # columns to report by",
    ]
    return "\n".join(lines) + "\n"


def _named(table: Table, patterns: list[str], names: list[str]) -> str | None:
    """The first of the columns to fit the most telling pattern."""
    for texts in (names, [table.labels.get(name, "") for name in names]):
        for pattern in patterns:
            for name, text in zip(names, texts, strict=True):
                if re.search(pattern, text, re.IGNORECASE):
                    return name
    return None


def _follow_up(table: Table, names: list[str]) -> tuple[str | dict[str, str] | None, pd.Series]:
    """The setting for ``outcome.time``, and the times that it gives where they can be read."""
    dated = [name for name in names if looks_like_dates(table[name])]
    numeric = [
        n
        for n in names
        if n not in dated and table[n].dtype == float and not re.search("^age", n, re.IGNORECASE)
    ]
    unknown = pd.Series(np.nan, table.frame.index)
    if len(dated) < 2 or _named(table, _TIME[:2], numeric):
        name = _named(table, _TIME, numeric)
        return name, table[name] if name else unknown
    start = _named(table, _START, dated) or dated[-2]
    later = [name for name in dated if name != start]
    end = _named(table, _END, later) or later[-1]
    try:
        first, last = times([table[start], table[end]], None, "days")[0]
    except InputError:  # the run will say which format to state
        return {"from": start, "to": end}, unknown
    return {"from": start, "to": end}, last - first


def _codes(table: Table, name: str | None) -> list[Any]:
    """The value that most likely means that it happened: by its wording, else 1, or the rarer."""
    if name is None:
        return [1]
    levels = table[name].value_counts().index
    worded = _worded(table, name, r"yes|stroke|event|case") or _worded(table, name, _DIED)
    return worded or _as_written([1 if {0, 1} <= set(levels) else levels[-1]])


def _worded(table: Table, name: str | None, pattern: str) -> list[Any]:
    """The levels whose text or label fits."""
    levels = table[name].dropna().unique() if name else []
    labels = table.value_labels.get(name or "", {})
    texts = [labels.get(as_text(level), as_text(level)) for level in levels]
    return _as_written(
        level
        for level, text in zip(levels, texts, strict=True)
        if re.fullmatch(pattern, text, re.IGNORECASE)
    )


def _as_written(levels: Iterable[Any]) -> list[Any]:
    return [level if isinstance(level, str) else json.loads(as_text(level)) for level in levels]


def _unusable(cells: pd.Series) -> str:
    """Why cleaning would refuse a text column, if it would."""
    if cells.dtype == float:
        return ""
    try:
        learn(Column(cells.name, cells.name), cells, None, 1, 1)
    except InputError:
        return "dates" if looks_like_dates(cells) else "free text"
    return ""


def _rule(name: str | None, values: Iterable[Any]) -> str:
    return f"{{column: {_quoted(name) if name else 'CHOOSE'}, values: {_quoted(values)}}}"


def _listed(key: str, comments: dict[str, str]) -> list[str]:
    items = [
        f"    - {_quoted(name)}" + f"  # {' '.join(why.split())}" * bool(why)
        for name, why in comments.items()
    ]
    return [f"  {key}:", *items] if items else [f"  {key}: []"]


def _quoted(value: Any) -> str:
    """JSON is YAML, and keeps any name as text."""
    return json.dumps(value, ensure_ascii=False)
