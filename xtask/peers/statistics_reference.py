"""Prints fixtures/statistics.json: what SciPy and statsmodels give for seeded samples."""

import json
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

RNG = np.random.default_rng(1)
Rows = list[tuple[int, float]]


def draw(scenarios: range, most: int, shift: float) -> Rows:
    return [
        (scenario, round(scenario % 5 + shift + RNG.normal(), 2))
        for scenario in scenarios
        for _ in range(RNG.integers(1, most + 1))
    ]


def rate(count: int, of: int) -> dict[str, Any]:
    low, high = proportion_confint(count, of, method="wilson")
    return {"count": count, "of": of, "low": low, "high": high}


def mean(rows: Rows) -> dict[str, Any]:
    groups, values = (np.array(column) for column in zip(*rows, strict=True))
    model = sm.OLS(values, np.ones(len(values)))
    if len(set(groups)) == 1:
        fit = model.fit()
    else:
        fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    low, high = fit.conf_int()[0]
    sd = values.std(ddof=1)
    return {"rows": rows, "mean": values.mean(), "sd": sd, "low": low, "high": high}


def by_scenario(rows: Rows) -> Any:
    scenarios = sorted({scenario for scenario, _ in rows})
    return np.array([np.mean([v for s, v in rows if s == one]) for one in scenarios])


def difference(ours: Rows, base: Rows, paired: bool) -> dict[str, Any]:
    a, b = by_scenario(ours), by_scenario(base)
    if paired:
        test, spread = stats.ttest_rel(a, b), (a - b).std(ddof=1)
    else:
        test = stats.ttest_ind(a, b, equal_var=False)
        squares = a.var() * len(a) + b.var() * len(b)
        spread = np.sqrt(squares / (len(a) + len(b) - 2))
    gap, (low, high) = a.mean() - b.mean(), test.confidence_interval()
    exact = {"difference": gap, "effect": gap / spread, "p": test.pvalue}
    return {"ours": ours, "base": base, "paired": paired, "t": [low, high], **exact}


COUNTS = [(0, 1), (1, 1), (0, 50), (50, 50), (47, 50), (3, 1000)]
SAMPLES = [(range(12), 4), (range(9), 1), (range(2), 3), (range(1), 9)]
FAMILY = [0.01, 0.04, 0.03, 0.005, 0.6, 0.7]
REFERENCE = {
    "rates": [rate(*counts) for counts in COUNTS],
    "means": [mean(draw(scenarios, most, 0)) for scenarios, most in SAMPLES],
    "differences": [
        difference(draw(range(20), 3, 0.5), draw(range(20), 2, 0), paired=True),
        difference(draw(range(15), 2, 1), draw(range(20, 45), 2, 0), paired=False),
    ],
    "holm": {"p": FAMILY, "adjusted": multipletests(FAMILY, method="holm")[1].tolist()},
}
print(json.dumps(REFERENCE))
