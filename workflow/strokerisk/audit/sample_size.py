"""Riley et al.'s (2019) minimum sample size for a model of a yes/no outcome."""

import math

SHRINKAGE, OPTIMISM, MARGIN = 0.9, 0.05, 0.05
EXPLAINED = 0.15
"""The share of the largest possible Cox–Snell R² that is assumed where nothing is known."""


def minimum_sample_size(parameters: int, prevalence: float, r_squared: float | None = None) -> int:
    """Enough to hold shrinkage to 10%, optimism in R² to 0.05, and the overall risk to ± 0.05."""
    largest = 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2
    r_squared = EXPLAINED * largest if r_squared is None else r_squared
    shrinkage = max(SHRINKAGE, r_squared / (r_squared + OPTIMISM * largest))
    for_overfitting = parameters / ((shrinkage - 1) * math.log(1 - r_squared / shrinkage))
    return math.ceil(max(for_overfitting, (1.96 / MARGIN) ** 2 * prevalence * (1 - prevalence)))
