"""Lesson 10: xDeepFM."""

import json
from collections import Counter

from ctrviz.course import lab
from ctrviz.course.figures.planted import learned_table
from ctrviz.data.planted import PLANTED_FIELDS
from ctrviz.plots import charts, svg
from ctrviz.plots.tensors import heatmap
from ctrviz.studies import contests
from ctrviz.studies.clicks import CLICKS, ORDER_STRENGTH
from ctrviz.widgets import Explorer, Slider, Switch

FAMILY = {
    ("learned", True): "xdeepfm",
    ("learned", False): "cin",
    ("fixed to FM's", True): "deepfm",
    ("fixed to FM's", False): "fm",
    ("off", True): "wide_deep",
    ("off", False): "lr",
}


def branches(data: lab.Split) -> Explorer:
    """Switch xDeepFM's branches off. Each setting is a model that is trained afresh."""
    models = {key: data.fit(name) for key, name in FAMILY.items()}

    def draw(cin: str, mlp: bool) -> list[str]:
        model = models[cin, mlp]
        terms = {"learned": ["CIN"], "fixed to FM's": ["pairs"], "off": []}[cin] + [
            "MLP"
        ] * mlp
        return [
            svg.banner(
                f"z = {' + '.join(['linear', *terms])}. This is "
                f"{lab.NAMES[FAMILY[cin, mlp]]}."
            ),
            heatmap(
                learned_table(model, data.X, 2), "The pair that it learned", limit=3
            ),
            heatmap(
                learned_table(model, data.X, 3), "The triple that it learned", limit=3
            ),
            svg.banner(
                f"Test AUC {data.auc(model):.3f} of a possible {data.ceiling:.3f}, "
                f"with {model.n_parameters_:,} parameters."
            ),
        ]

    controls = [
        Switch("cin", "CIN's filters", ["learned", "fixed to FM's", "off"]),
        Switch("mlp", "MLP", [True, False], show=lambda on: "on" if on else "off"),
    ]
    return Explorer(controls, draw)


def orders() -> Explorer:
    """Show which models find a planted effect of each order, from recorded runs."""

    def draw(order: int, percent: int, noise: int) -> list[str]:
        planted, auc, strength, strongest = (
            " × ".join(PLANTED_FIELDS[order]),
            {},
            {},
            [],
        )
        for name in contests.ORDER_MODELS:
            runs = CLICKS.rows(contests.order_trials(name, order, percent, noise))
            found = runs["found"].map(json.loads)
            auc[name] = lab.extent(runs["auc"])
            strength[name] = lab.extent(found.map(lambda groups: groups[planted]))
            tops = [
                max(g, key=g.get) if max(g.values()) > 0.1 else "nothing" for g in found
            ]
            group, count = Counter(tops).most_common(1)[0]
            strongest.append((f"{name}: {group}", f"{count}/{len(runs)}"))
        ceiling = runs["ceiling"].iloc[0]
        return [
            svg.banner(f"Planted: {planted}, with strength {ORDER_STRENGTH}."),
            charts.intervals(
                auc,
                "Test AUC",
                "Lines span three seeds. The dashed line is the ceiling, "
                f"{ceiling:.3f}.",
                domain=(0.47, 0.87),
                reference=ceiling,
            ),
            charts.intervals(
                strength,
                "Strength that it gives the planted group",
                "The dashed line is the truth.",
                domain=(-0.05, 1.9),
                reference=ORDER_STRENGTH,
                digits=2,
            ),
            charts.listing(
                strongest,
                f"Its strongest group of {order}",
                "With the number of seeds that agree. “Nothing” means that no group "
                "is above 0.1.",
            ),
        ]

    controls = [
        Switch("order", "order", contests.ORDERS, start=3),
        Slider(
            "percent",
            "training rows",
            contests.PERCENTS,
            start=100,
            show=lambda p: f"{240 * p:,}",
        ),
        Switch("noise", "extra noise fields", contests.NOISE_FIELDS),
    ]
    return Explorer(controls, draw)
