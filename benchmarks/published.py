"""Our recommenders on DeepCF's own splits: `python -m benchmarks.published FOLDER`.

The folder holds that project's lastfm.* and AMusic.* files, gzipped or not.
"""

import sys
from dataclasses import replace
from functools import partial
from itertools import product, starmap
from pathlib import Path
from typing import Any

import pandas as pd

from ctrviz.studies.rankings import RANKINGS, measure, tuned_trials, tuning_trials
from ctrviz.studies.study import Study, Trial

CATALOGUES = {"lastfm": 2665, "AMusic": 12_929}
MODELS = ["popularity", "ease", "mf", "neumf", "dmf", "deepcf", "ddfl"]
CELLS = list(product(CATALOGUES, MODELS))
# HR@10 and NDCG@10 from Deng et al. 2019
PUBLISHED = {
    ("lastfm", "popularity"): (0.6628, 0.3862),
    ("lastfm", "neumf"): (0.8868, 0.6007),
    ("lastfm", "dmf"): (0.8840, 0.5804),
    ("lastfm", "deepcf"): (0.8995, 0.6186),
    ("AMusic", "popularity"): (0.2483, 0.1304),
    ("AMusic", "neumf"): (0.3891, 0.2391),
    ("AMusic", "dmf"): (0.3744, 0.2149),
    ("AMusic", "deepcf"): (0.4116, 0.2601),
}


def read_split(folder: Path, data: str) -> tuple[Any, ...]:
    def read(part: str) -> pd.DataFrame:
        if not (files := sorted(folder.glob(f"{data}.{part}*"))):
            raise FileNotFoundError(f"{folder} has no {data}.{part}.")
        return pd.read_csv(files[0], sep="\t", header=None)

    train, test = (
        read(f"{part}.rating")[[0, 1]].set_axis(["user", "item"], axis=1)
        for part in ("train", "test")
    )
    items = pd.DataFrame(index=range(CATALOGUES[data]))
    return train, test, items, {"given": read("test.negative").iloc[:, 1:100]}


PUBLISHED_SPLITS = replace(RANKINGS, file=Path("benchmarks/published.csv"))


def default_trials(data: str) -> list[Trial]:
    return RANKINGS.trials(data, "ddfl")


def fixed_trials(_: Study) -> list[Trial]:
    groups = [*starmap(tuning_trials, CELLS), *map(default_trials, CATALOGUES)]
    return [trial for group in groups for trial in group]


def final_trials(study: Study) -> list[Trial]:
    return [trial for cell in CELLS for trial in tuned_trials(*cell, study)]


def main(folder: Path) -> None:
    on_splits = partial(measure, load=partial(read_split, folder))
    study = replace(PUBLISHED_SPLITS, measure=on_splits)
    study.record([fixed_trials, final_trials], Path("_build", study.file.name))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
