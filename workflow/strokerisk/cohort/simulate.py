"""A simulated cohort with the size and the awkwardness of the paper's, and a known true risk.

No real person is in it. People differ in age and in a number of hidden traits. Features are noisy
readings of those traits, and some of the traits drive strokes, deaths and missed examinations.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from strokerisk.arrays import Floats

PEOPLE, EARLIER_STROKES, STROKES, FEATURES = 5201, 213, 299, 796
HORIZON, STUDY_DAYS = 1826, 3652
MISSING_SHARE = 0.25
TRAITS = 60

# The log hazard ratio of stroke for a standard deviation of each trait that has an effect.
_EFFECTS = {
    "age": 0.42,
    "pressure": 0.45,
    "glucose": 0.26,
    "heart": 0.32,
    "arteries": 0.32,
    "cognition": -0.30,
    "mobility": -0.22,
    "kidney": 0.16,
    "smoking": 0.15,
    "lungs": -0.14,
}


class _Reading(NamedTuple):
    """A feature: how closely it follows its trait, and its distribution."""

    label: str
    trait: int
    loading: float
    kind: str  # normal, skewed, yes/no or graded
    location: float  # the mean; the median if skewed; the prevalence; the number of grades
    scale: float = 1.0


def _trait(name: str) -> int:
    return list(_EFFECTS).index(name)


_CLINICAL = {
    "age": _Reading("Age (years)", _trait("age"), 1, "skewed", 72, 0.07),
    "male": _Reading("Male sex", _trait("smoking"), 0.2, "yes/no", 0.43),
    "systolic": _Reading("Systolic pressure", _trait("pressure"), 0.85, "normal", 136, 21),
    "diastolic": _Reading("Diastolic pressure", _trait("pressure"), 0.5, "normal", 71, 11),
    "treated": _Reading("Treated for hypertension", _trait("pressure"), 0.5, "yes/no", 0.42),
    "glucose": _Reading("Fasting glucose", _trait("glucose"), 0.8, "skewed", 104, 0.2),
    "diabetes": _Reading("Diabetes", _trait("glucose"), 0.85, "yes/no", 0.15),
    "fibrillation": _Reading("Atrial fibrillation", _trait("heart"), 0.7, "yes/no", 0.03),
    "hypertrophy": _Reading("Ventricular hypertrophy", _trait("heart"), 0.7, "yes/no", 0.05),
    "infarction": _Reading("Earlier heart attack", _trait("heart"), 0.6, "yes/no", 0.1),
    "stenosis": _Reading("Carotid stenosis grade", _trait("arteries"), 0.7, "graded", 5),
    "creatinine": _Reading("Creatinine", _trait("kidney"), 0.8, "skewed", 1, 0.25),
    "smoker": _Reading("Current smoker", _trait("smoking"), 0.9, "yes/no", 0.12),
    "walk_time": _Reading("Time to walk 15 feet", _trait("mobility"), -0.75, "skewed", 5.5, 0.3),
    "cholesterol": _Reading("Total cholesterol", _trait("arteries"), 0.15, "normal", 212, 39),
    "body_mass": _Reading("Body mass index", _trait("glucose"), 0.3, "normal", 26.5, 4.5),
}
_CLINICS = ["east", "north", "south", "west"]
_QUESTIONNAIRES, _ITEMS = 13, 10
_MODULES = 24
_MOSTLY_MISSING = 40


class Simulation(NamedTuple):
    table: pd.DataFrame  # a row per person, at the first visit
    dictionary: pd.DataFrame  # labels and missing codes
    visits: pd.DataFrame  # a row per person and later visit


def simulate(seed: int = 2010) -> Simulation:
    rng = np.random.default_rng(seed)
    traits = _traits(rng)
    frailty = (traits[_trait("age")] - traits[_trait("mobility")] + traits[_trait("heart")]) / 2
    readings, modules = _catalogue(rng)
    values = {name: _measure(rng, traits, reading) for name, reading in readings.items()}
    table = pd.DataFrame(values)
    gaps = _gaps(rng, table, modules, frailty)

    # Half of the discrete features record a refusal as 9 or 99; the other gaps are blank.
    discrete = [name for name, reading in readings.items() if reading.kind in ("yes/no", "graded")]
    codes = {name: 9 if readings[name].kind == "yes/no" else 99 for name in discrete[::2]}
    refused = gaps & (rng.random(table.shape) < 0.2)
    table = table.mask(gaps).mask(refused, pd.Series(codes).reindex(table.columns), axis=1)

    people = _follow_up(rng, traits, frailty).assign(clinic=rng.choice(_CLINICS, PEOPLE))
    labels = {"clinic": "Clinic"} | {name: reading.label for name, reading in readings.items()}
    dictionary = pd.DataFrame(
        [(name, label, codes.get(name, "")) for name, label in labels.items()],
        columns=["column", "label", "missing_codes"],
    )
    visits = [_later_visit(rng, number, traits, frailty, people, readings) for number in (2, 3)]
    return Simulation(pd.concat([people, table], axis=1), dictionary, pd.concat(visits))


def _traits(rng: np.random.Generator) -> Floats:
    """Standard normal traits. Those that bear on stroke worsen with age."""
    traits = rng.standard_normal((TRAITS, PEOPLE))
    for index, effect in enumerate(_EFFECTS.values()):
        if index != _trait("age"):
            traits[index] = 0.25 * np.sign(effect) * traits[0] + np.sqrt(0.9375) * traits[index]
    return traits


def _catalogue(rng: np.random.Generator) -> tuple[dict[str, _Reading], dict[str, int]]:
    """Every feature, and the examination module that it belongs to (−1: everyone attends)."""
    readings, modules = dict(_CLINICAL), dict.fromkeys(_CLINICAL, -1)
    names = [*_EFFECTS, *(f"trait {index + 1}" for index in range(len(_EFFECTS), TRAITS))]
    for group in range(_QUESTIONNAIRES):
        trait, grades = _trait("cognition") + 4 * group, int(rng.integers(3, 7))
        for item in range(1, _ITEMS + 1):
            name = f"q{group + 1:02}_{item:02}"
            label = f"Questionnaire {group + 1} ({names[trait]}), item {item}"
            readings[name] = _Reading(label, trait, rng.uniform(0.4, 0.7), "graded", grades)
            modules[name] = trait % _MODULES
    kept = FEATURES - len(_CLINICS) - len(readings)
    for number in range(1, kept + _MOSTLY_MISSING + 1):
        trait = int(rng.integers(1, TRAITS))
        kind, noun, location, scale = [
            ("normal", "Measurement", rng.uniform(20, 150), rng.uniform(2, 15)),
            ("skewed", "Assay", rng.uniform(1, 100), rng.uniform(0.2, 0.7)),
            ("yes/no", "Finding", np.exp(rng.uniform(np.log(0.01), np.log(0.5))), 1),
            ("graded", "Rating", int(rng.integers(3, 8)), 1),
        ][rng.choice(4, p=[0.25, 0.15, 0.4, 0.2])]
        name, loading = f"x{number:03}", rng.choice([-1, 1]) * rng.uniform(0.1, 0.85)
        label = f"{noun} {number} ({names[trait]})"
        readings[name] = _Reading(label, trait, loading, kind, location, scale)
        modules[name] = trait % _MODULES if number <= kept else _MODULES
    return readings, modules


def _measure(rng: np.random.Generator, traits: Floats, reading: _Reading) -> Floats:
    noise = np.sqrt(1 - reading.loading**2) * rng.standard_normal(PEOPLE)
    z = reading.loading * traits[reading.trait] + noise
    if reading.kind == "yes/no":
        return np.asarray(z > ndtri(1 - reading.location), dtype=float)
    if reading.kind == "graded":
        return 1.0 + np.digitize(z, np.linspace(-1, 1.5, int(reading.location) - 1))
    if reading.kind == "skewed":
        return np.asarray(np.round(reading.location * np.exp(reading.scale * z), 2))
    return np.asarray(np.round(reading.location + reading.scale * z, 1))


def _gaps(
    rng: np.random.Generator, table: pd.DataFrame, modules: dict[str, int], frailty: Floats
) -> pd.DataFrame:
    """The frail miss whole modules, and high values go unrecorded more often than low ones."""
    module = np.array([modules[name] for name in table.columns])
    standard = ((table - table.mean()) / table.std()).to_numpy()
    skipped = rng.random(table.shape) < expit(-3.7 + 0.4 * np.minimum(standard, 3))
    skipped[:, table.columns.isin(["age", "male"])] = False
    reluctance = 0.7 * frailty[:, None] + rng.logistic(size=(PEOPLE, _MODULES))
    reluctance += rng.uniform(-1.2, 0.9, _MODULES)
    outside_substudy = rng.random(PEOPLE) < 0.8

    def gaps(bar: float) -> Floats:
        absent = np.column_stack([reluctance > bar, outside_substudy, np.zeros(PEOPLE, bool)])
        return np.asarray(skipped | absent[:, module])

    kept = module < _MODULES
    bar = brentq(lambda bar: gaps(bar)[:, kept].mean() - MISSING_SHARE, -5, 5, xtol=1e-4)
    return pd.DataFrame(gaps(bar), columns=table.columns)


def _follow_up(rng: np.random.Generator, traits: Floats, frailty: Floats) -> pd.DataFrame:
    """Constant hazards of stroke, death and dropout; the last is the same for everyone."""
    relative = np.exp(np.array(list(_EFFECTS.values())) @ traits[: len(_EFFECTS)])
    earlier = np.zeros(PEOPLE, bool)
    earlier[rng.choice(PEOPLE, EARLIER_STROKES, replace=False, p=relative / relative.sum())] = True
    death_rate = 0.09 / HORIZON * np.exp(0.7 * frailty)
    death = rng.exponential(1 / death_rate)
    censoring = np.minimum(rng.exponential(HORIZON / 0.05, PEOPLE), STUDY_DAYS)
    otherwise = np.minimum(death, censoring)

    # Each person has a baseline rate above which their stroke is seen by the horizon. Set the rate
    # between two of those, so that the cohort has the paper's number of strokes.
    unit_time = rng.exponential(1 / relative)
    thresholds = np.sort((unit_time / np.minimum(otherwise, HORIZON))[~earlier])
    baseline = thresholds[STROKES - 1 : STROKES + 1].mean()
    stroke, either = unit_time / baseline, baseline * relative + death_rate
    return pd.DataFrame(
        {
            "id": np.arange(1, PEOPLE + 1),
            "days": np.ceil(np.minimum(stroke, otherwise)).astype(int),
            "stroke": (stroke <= otherwise).astype(int),
            "death": (death < np.minimum(stroke, censoring)).astype(int),
            "earlier_stroke": earlier.astype(int),
            "true_risk": baseline * relative / either * -np.expm1(-either * HORIZON),
        }
    )


def _later_visit(
    rng: np.random.Generator,
    number: int,
    traits: Floats,
    frailty: Floats,
    people: pd.DataFrame,
    readings: dict[str, _Reading],
) -> pd.DataFrame:
    """A yearly visit: the clinical features afresh, and a hundred others that vary by year."""
    names = [
        *list(_CLINICAL)[2:],
        *rng.choice(list(readings)[len(_CLINICAL) :], 100, replace=False),
    ]
    table = pd.DataFrame({name: _measure(rng, traits, readings[name]) for name in names})
    day = 365 * (number - 1) + rng.integers(-30, 31, PEOPLE)
    # Someone who has had a stroke may still attend.
    able = (people["days"] > day) | (people["stroke"] == 1)
    attended = able & (rng.random(PEOPLE) > expit(-2.4 + 0.6 * frailty))
    when = people[["id"]].assign(visit=number, visit_day=day)
    return pd.concat([when, table.mask(rng.random(table.shape) < 0.08)], axis=1)[attended]
