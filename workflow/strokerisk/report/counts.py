"""Counts of people, with the small ones hidden."""

from collections.abc import Iterable

from strokerisk.cohort.cohort import Cohort


def count(people: float, minimum: int) -> str:
    return f"<{minimum}" if 0 < people < minimum else f"{people:,.0f}"


def share(people: float, total: float, minimum: int) -> str:
    """``120 (40%)``, unless that would give away a small group on either side."""
    if 0 < total - people < minimum <= people:
        return f">{total - minimum:,.0f}"
    return count(people, minimum) + (f" ({people / total:.0%})" if people >= minimum else "")


def parts(people: Iterable[int], minimum: int) -> list[str]:
    """Counts with a known sum. If one is hidden the largest is rounded, to foil subtraction."""
    counts = list(people)
    texts = [count(each, minimum) for each in counts]
    if any(0 < each < minimum for each in counts) and max(counts) >= minimum:
        step = 2 * minimum
        texts[counts.index(max(counts))] = f"about {round(max(counts) / step) * step:,}"
    return texts


def endings(cohort: Cohort, horizon: float, minimum: int) -> dict[str, str]:
    """How everyone stood at the horizon."""
    y = cohort.outcome(horizon, "weighted")
    competing, lost = cohort.competing & (cohort.time <= horizon), y["weight"] == 0
    groups = {
        "had the event": y["case"],
        "had a competing event": competing,
        "were lost to follow-up": lost,
        "were free of the event": ~(y["case"] | competing | lost),
    }
    return dict(
        zip(groups, parts((int(rows.sum()) for rows in groups.values()), minimum), strict=True)
    )


def flow(cohort: Cohort, minimum: int) -> dict[str, str]:
    """The rows at the outset, and then those lost at each step."""
    return dict(zip(cohort.flow, parts(cohort.flow.values(), minimum), strict=True))
