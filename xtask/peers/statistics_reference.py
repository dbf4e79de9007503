"""Prints fixtures/statistics.json: what statsmodels gives for seeded samples."""

import json
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

RNG = np.random.default_rng(1)
Rows = list[tuple[int, float]]


def draw(scenarios: range, most: int, shift: float) -> Rows:
    return [
        (scenario, round(scenario % 5 + 10 + shift + RNG.normal(), 2))
        for scenario in scenarios
        for _ in range(RNG.integers(1, most + 1))
    ]


def rate(count: int, of: int) -> dict[str, Any]:
    """Each observation is a unit of its own."""
    low, high = proportion_confint(count, of, method="beta")
    wilson_low, wilson_high = proportion_confint(count, of, method="wilson")
    wilson = {"wilson_low": wilson_low, "wilson_high": wilson_high}
    return {"count": count, "of": of, "low": low, "high": high, **wilson}


def mean(rows: Rows) -> dict[str, Any]:
    """Units of unequal size get their degrees of freedom from Kish's effective number of units."""
    groups, values = (np.array(column) for column in zip(*rows, strict=True))
    model = sm.OLS(values, np.ones(len(values)))
    fit = model.fit(cov_type="cluster-crv3", cov_kwds={"groups": groups}, use_t=True)
    sizes = np.bincount(groups)
    low, high = fit.conf_int()[0]
    if len(set(sizes)) > 1:
        freedom = max(sizes.sum() ** 2 / (sizes**2).sum() - 1, 1)
        low, high = stats.t.interval(0.95, freedom, fit.params[0], fit.bse[0])
    sd = values.std(ddof=1)
    return {"rows": rows, "mean": values.mean(), "sd": sd, "low": low, "high": high}


def by_scenario(rows: Rows) -> Any:
    scenarios = sorted({scenario for scenario, _ in rows})
    return np.array([np.mean([v for s, v in rows if s == one]) for one in scenarios])


def difference(ours: Rows, base: Rows, paired: bool) -> dict[str, Any]:
    a, b = by_scenario(ours), by_scenario(base)
    if paired:
        gaps = DescrStatsW(a - b)
        p, (low, high) = gaps.ttest_mean()[1], gaps.tconfint_mean()
        spread = (a - b).std(ddof=1)
    else:
        both = CompareMeans.from_data(a, b)
        p, (low, high) = both.ttest_ind(usevar="unequal")[1], both.tconfint_diff(usevar="unequal")
        spread = np.sqrt((a.var() * len(a) + b.var() * len(b)) / (len(a) + len(b) - 2))
    gap = a.mean() - b.mean()
    found = {"difference": gap, "effect": gap / spread, "p": p, "low": low, "high": high}
    return {"ours": ours, "base": base, "paired": paired, **found}


def two_factors() -> dict[str, Any]:
    """Every scenario is held under all four conditions, which are in the order 00, 01, 10, 11."""
    levels = list(product((0, 1), repeat=2))
    cells = [draw(range(12), 3, 0.4 * a + 0.2 * b + 0.5 * a * b) for a, b in levels]
    rows = [(*cell, *row) for cell, drawn in zip(levels, cells, strict=True) for row in drawn]
    frame = pd.DataFrame(rows, columns=["a", "b", "scenario", "value"])
    anova = AnovaRM(frame, "value", "scenario", within=["a", "b"], aggregate_func="mean").fit()
    p = anova.anova_table["Pr > F"]
    return {"cells": cells, "p": [p["a"], p["b"], p["a:b"]]}


COUNTS = [(0, 1), (1, 1), (0, 50), (50, 50), (47, 50), (3, 1000)]
SAMPLES = [(range(12), 4), (range(9), 1), (range(3), 5)]
FAMILY = [0.01, 0.04, 0.03, 0.005, 0.6, 0.7]
REFERENCE = {
    "rates": [rate(*counts) for counts in COUNTS],
    "means": [mean(draw(scenarios, most, 0)) for scenarios, most in SAMPLES]
    + [mean(draw(range(5), 1, 0) + draw(range(5), 1, 0))],
    "differences": [
        difference(draw(range(20), 3, 0.5), draw(range(20), 2, 0), paired=True),
        difference(draw(range(2), 3, 0.5), draw(range(2), 2, 0), paired=True),
        difference(draw(range(15), 2, 1), draw(range(20, 45), 2, 0), paired=False),
    ],
    "two_factors": two_factors(),
    "holm": {"p": FAMILY, "adjusted": multipletests(FAMILY, method="holm")[1].tolist()},
}
print(json.dumps(REFERENCE))
