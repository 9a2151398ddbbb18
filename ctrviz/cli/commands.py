"""What each command does. Results go to standard output, and remarks to standard error."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from ctrviz import CTRClassifier, Recommender, load, report
from ctrviz.analysis.tasks import choose_split
from ctrviz.cli import tables
from ctrviz.cli.arguments import CLICK_MODELS, RECOMMENDERS
from ctrviz.encoding.labels import match_labels
from ctrviz.encoding.pairs import timed
from ctrviz.io.writing import check_destination, defused, replacing

MANY_ROWS = 100_000


def compare(options: Namespace) -> None:
    _check_outputs([options.file], options.json, options.html)
    settings, (X, y) = _settings(options), tables.training_data(options)
    models = ",".join(options.models or (RECOMMENDERS if y is None else CLICK_MODELS))
    result = report.compare(
        models.split(","),
        X,
        y,
        seeds=(3 if len(X) > MANY_ROWS else 5)
        if options.seeds is None
        else options.seeds,
        split=options.split,
        by=options.by or options.time,
        candidates=options.candidates,
        n_jobs=options.jobs,
        random_state=options.seed,
        **settings,
    )
    if y is not None:
        _describe_columns(next(iter(result.models.values())))
    try:
        print(result, flush=True)
    finally:  # even if the reader, such as `head`, has left
        if options.json:
            result.save_json(options.json)
    if options.html:
        result.save_html(
            options.html,
            f"{y.name} in {options.file.name}" if y is not None else options.file.name,
        )


def train(options: Namespace) -> None:
    _check_outputs([options.file], options.output)
    settings, (X, y) = _settings(options), tables.training_data(options)
    settings |= {"random_state": options.seed} | (
        {"model": options.model} if options.model else {}
    )
    model: Any
    if y is None:
        X, time = timed(X, options.by or options.time)
        model = Recommender(**settings).fit(X)
        order = "no time" if time is None else f"their time in {time!r}"
        _remark(f"{len(X):,} pairs, with {order}.")
    else:
        split, by = options.split, options.by or options.time
        if split != "auto" or by:
            split, by = choose_split(X, split, by, settings.get("kinds", {}))
        held = {"groups" if split == "group" else "time": by}
        model = CTRClassifier(**settings).fit(X, y, **held)
        is_second = match_labels(y, model.classes_, len(y))
        events = is_second == (model.event_ == model.classes_[1])
        share = f"{events.sum():,} ({events.mean():.1%})"
        _remark(f"{len(y):,} rows; {y.name} is {model.event_} in {share}.")
        _describe_columns(model)
    model.save(options.output)
    print(
        f"Saved {model.model}, with {model.n_parameters_:,} parameters, to {options.output}."
    )


def predict(options: Namespace) -> None:
    _check_outputs([options.file, options.saved], options.output)
    if options.output and options.output.suffix.lower() in (".parquet", ".pq", ".xlsx"):
        raise ValueError(f"predict writes CSV, so it cannot write {options.output}.")
    model = load(options.saved)
    written, table = tables.scoring_data(options, model)
    if isinstance(model, Recommender):
        name, scores = "score", model.predict(table)
    else:
        name = f"probability_of_{model.event_}"
        scores = model.predict_proba(table)[:, int(model.event_ == model.classes_[1])]
        is_amount = model.columns_["kind"] == "numeric"
        for column, count in model.encoder_.count_unknown(table).items():
            if count > (0 if is_amount[column] else len(table) / 2):
                _remark(
                    f"{column!r} has {count:,} values that training rarely or never saw."
                )
    while name in written:
        name += "_"
    result = defused(written.assign(**{name: scores}))
    if options.output is None:
        result.to_csv(sys.stdout, index=False)
        return
    compression = "gzip" if options.output.suffix == ".gz" else None
    # The byte-order mark tells Excel that it is UTF-8.
    with replacing(options.output) as file:
        result.to_csv(file, index=False, encoding="utf-8-sig", compression=compression)


def _check_outputs(inputs: list[Path], *outputs: Path | None) -> None:
    """Find a bad destination before the work, not after it."""
    taken = [path.expanduser().resolve() for path in inputs]
    for output in filter(None, outputs):
        if (target := check_destination(output)) in taken:
            raise ValueError(f"Will not write {output}: this command already uses it.")
        taken.append(target)


def _settings(options: Namespace) -> dict[str, Any]:
    known = (CTRClassifier if options.label else Recommender)().get_params()
    settings = dict(options.set)
    if options.label and options.kind:
        settings["kinds"] = dict(options.kind)
    if options.label and options.positive:
        settings["positive"] = options.positive
    for name, value in settings.items():
        if name not in known.keys() - {"model", "random_state"}:
            raise ValueError(f"There is no setting {name!r} for this kind of model.")
        if isinstance(known[name], tuple) and isinstance(value, int):
            settings[name] = (value,)
    return settings


def _describe_columns(model: Any) -> None:
    for kind, columns in model.encoder_.describe().groupby("kind"):
        _remark(f"{kind}: {', '.join(map(repr, columns.index))}")


def _remark(words: str) -> None:
    print(words, file=sys.stderr)
