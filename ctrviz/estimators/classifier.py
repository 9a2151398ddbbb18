"""Click models as one scikit-learn classifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from scipy.special import expit
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted
from torch import Tensor, nn

from ctrviz.encoding.copies import find_originals
from ctrviz.encoding.encoder import Encoder
from ctrviz.encoding.labels import (
    check_weights,
    encode_labels,
    find_event,
    match_labels,
)
from ctrviz.encoding.layout import Sizes
from ctrviz.encoding.tables import as_table, column_or_values, has_names
from ctrviz.estimators import saving
from ctrviz.estimators.effects import Probe
from ctrviz.estimators.estimator import Estimator
from ctrviz.estimators.settings import check_cin_memory, choose_batch_size
from ctrviz.io.conventions import Convention
from ctrviz.layers import Trace
from ctrviz.models import CLICK_MODELS, Builder, find_builder, settings_of
from ctrviz.models.base import Model
from ctrviz.training.device import choose_device
from ctrviz.training.inference import predict_logits, trace_module
from ctrviz.training.loop import Examples, log_loss
from ctrviz.training.recipes import click_optimizers
from ctrviz.training.splits import validation_rows


@dataclass(eq=False, repr=False)
class CTRClassifier(ClassifierMixin, Estimator):
    """Predict a click, or any two-valued label, from a table's raw columns.

    Args:
        model: A name from `ctrviz.models.CLICK_MODELS`, or a callable that takes the
            fitted `Sizes` and returns a module mapping codes (B, slots) to logits (B,).
            A callable also gets each setting below that it names.
        kinds: What to take some columns for, such as `{"zip": "categorical"}`. The kinds
            are "categorical", "numeric" (binned), "scaled", "date", "multi-valued" and
            "ignored". The other columns' kinds are guessed.
        positive: The label that is the event, where `event_` would choose wrongly.
        embedding_dim: D, the length of each feature's vector.
        hidden: The width of each layer of the MLP.
        cin_maps: The number of feature maps in each layer of the CIN.
        cross_layers: The depth of the cross network.
        cross_bias: Whether cross layers have a bias.
        activation: The MLP's: "relu", "tanh", "sigmoid" or "identity". None is the
            paper's, which is tanh for FNN and otherwise ReLU.
        cin_rank: The rank of each CIN filter; None is full.
        cin_activation: Applied to CIN's maps. Any but "identity" is several times slower.
        cin_split_half: Whether a CIN layer pools half its maps and sends half onward, as
            the official code does. This too is slower.
        cross_rank: The rank of DCN-V2's matrices; None is full.
        crosses: Groups of fields that "lr" and "wide_deep" cross by hand, such as
            `[("app", "hour")]`. They share 4 million weights, and are hashed beyond that.
        wide: The wide half of "wide_deep": "lr", or "fm" on a table of its own.
        pretrain: Whether FNN starts from a trained FM.
        optimizer: With "ftrl", a model that has tables of linear weights alone trains
            those with FTRL-Proximal, and everything else with AdaGrad.
        l1: FTRL's L1 penalty.
        dropout: The probability of dropping a unit of the MLP.
        l2: Adds l2/2 × the field table's squared weights, and a tenth of that for the
            others, to the loss summed over all rows. So one value holds back a model
            firmly on few rows and lightly on many.
        learning_rate: Adam's rate for dense weights. The field table takes row-wise
            AdaGrad steps at 15 times this rate, and less with over 12 fields.
        min_count: A value with fewer training rows counts as unknown.
        epochs: The most passes over the training rows.
        patience: Stop after this many epochs without a lower validation log loss.
        batch_size: Rows in a step. "auto" is a fiftieth of them, from 32 to 2,048.
        validation_fraction: The share of rows held out to choose the best epoch. With
            0, the model trains for exactly `epochs` on all rows.
        precision: Of the MLP's and CIN's products in training. "auto" takes bfloat16
            where that is faster. Weights and predictions are always float32.
        device: "auto" takes the first that works of CUDA, MPS and the CPU, unless the
            environment variable CTRVIZ_DEVICE names one.
        random_state: Seeds the split, the weights and the batches.

    Attributes:
        module_: The trained `torch.nn.Module`, which returns logits.
        columns_: What each column was taken for.
        encoder_: The fitted `Encoder`.
        classes_: The two labels, sorted. Logits are those of the second.
        event_: The label that the command line scores: the greater number, the word
            that says yes, or else the rarer word.
        history_: Each stage's and epoch's training and validation log loss, and seconds.
    """

    model: str | Builder = "deepfm"
    _: KW_ONLY
    kinds: Mapping[Any, str] | None = None
    positive: Any = None
    embedding_dim: int = 16
    hidden: Sequence[int] = (128, 64)
    cin_maps: Sequence[int] = (16, 16, 16)
    cross_layers: int = 3
    cross_bias: bool = True
    activation: str | None = None
    cin_rank: int | None = None
    cin_activation: str = "identity"
    cin_split_half: bool = False
    cross_rank: int | None = None
    crosses: Sequence[Sequence[str | int]] = ()
    wide: str = "lr"
    pretrain: bool = True
    optimizer: str = "adam"
    l1: float = 1.0
    dropout: float = 0.0
    l2: float = 8.0
    learning_rate: float = 0.01
    min_count: int = 2
    epochs: int = 40
    patience: int = 3
    batch_size: int | str = "auto"
    validation_fraction: float = 0.1
    precision: str = "auto"
    device: str = "auto"
    random_state: int | None = None

    MODELS = CLICK_MODELS

    def fit(
        self,
        X: Any,
        y: Any,
        on_epoch: Callable[[Self, int], None] | None = None,
        *,
        sample_weight: Any = None,
        time: Any = None,
        groups: Any = None,
        validation_data: tuple[Any, Any] | None = None,
    ) -> Self:
        """Train afresh. Early stopping uses random rows, unless you choose others.

        Args:
            on_epoch: `on_epoch(self, epoch)` may look at the model as it learns.
            sample_weight: Each row's weight in the loss, relative to their mean.
            time: A column's name, or the values. The latest rows are held out.
            groups: Likewise. Whole groups are held out.
            validation_data: Other rows and their labels. Then all of X is trained on.
        """
        if sum(way is not None for way in (time, groups, validation_data)) > 1:
            raise ValueError("Pass only one of time, groups and validation_data.")
        if validation_data is not None and len(validation_data) != 2:
            raise ValueError("validation_data must be one pair, (X, y).")
        with self._fitting() as (device, rng):
            table = as_table(X)
            classes, clicks = encode_labels(y, len(table))
            event = find_event(classes, clicks, self.positive)
            self.classes_, self.event_ = classes, classes[event]
            weights = check_weights(sample_weight, clicks)
            originals = find_originals(table, clicks)
            fraction = self.validation_fraction if validation_data is None else 0
            by = (column_or_values(table, own) for own in (time, groups))
            is_held = validation_rows(clicks, originals, fraction, rng, *by)
            kept, held = np.flatnonzero(~is_held & (weights > 0)), is_held.nonzero()[0]

            self.encoder_ = encoder = Encoder(self.min_count, self.kinds)
            codes = encoder.fit_transform(table, kept[originals[kept] == kept], clicks)
            inputs, rows = (torch.from_numpy(own).to(device) for own in (codes, kept))
            labels, weight = torch.tensor(clicks).float(), torch.tensor(weights).float()
            held_codes, held_loss = inputs[held], (labels[held], weight[held])
            if validation_data is not None:
                held_codes = self.encode(validation_data[0])
                truth = match_labels(validation_data[1], classes, len(held_codes))
                held_loss = torch.tensor(truth).float(), torch.ones(len(truth))

            def validate(module: nn.Module) -> float:
                return log_loss(predict_logits(module, [held_codes]), *held_loss).item()

            size = self.plan_batches(encoder.sizes, len(kept))
            self.module_ = self._build(encoder.sizes).to(device)
            if isinstance(self.module_, Model):  # start at the base rate
                self.module_.bias.data = (labels * weight).mean().logit().to(device)
            own_weight = None if sample_weight is None else weight.to(device)
            examples = Examples([inputs], labels.to(device), rows, own_weight)
            recipe = partial(
                click_optimizers, examples, encoder.counts, size, self.settings_
            )
            self.history_ = self._train_stages(
                lambda module, _: recipe(module),
                lambda: examples,
                validate if len(held_codes) else None,
                size,
                (lambda _, epoch: on_epoch(self, epoch)) if on_epoch else None,
            )
        return self

    def plan_batches(self, sizes: Sizes, rows: int) -> int:
        """Return the batch size for such a table, or refuse if a batch cannot fit."""
        size = choose_batch_size(self.batch_size, rows, most=2048)
        if "cin_maps" in settings_of(find_builder(self.model, CLICK_MODELS)):
            device = choose_device(self.device)
            check_cin_memory(sizes.n_fields, min(size, rows), self.get_params(), device)
        return size

    def save(self, path: str | PathLike[str]) -> None:
        """Write the settings, values, bins and weights to one file, for `ctrviz.load`."""
        saving.save_classifier(self, path)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    @property
    def conventions_(self) -> dict[str, Convention]:
        return self.encoder_.conventions

    @property
    def columns_(self) -> pd.DataFrame:
        return self.encoder_.describe()

    @property
    def n_features_in_(self) -> int:
        return len(self.conventions_)

    @property
    def feature_names_in_(self) -> np.ndarray:
        return np.array(list(self.conventions_), dtype=object)

    @property
    def n_parameters_(self) -> int:
        return sum(weight.numel() for weight in self.module_.parameters())

    @property
    def validation_loss_(self) -> float:
        """The log loss, on the held-out rows, of the weights that were kept."""
        last_stage = self.history_["stage"] == self.history_["stage"].iloc[-1]
        return self.history_["validation"][last_stage].min()

    def decision_function(self, X: Any) -> np.ndarray:
        """Return each row's logit."""
        codes = self.encode(X)
        return predict_logits(self.module_, [codes]).numpy()

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return (rows, 2) probabilities, in the order of `classes_`."""
        logits = self.decision_function(X)
        return expit(np.column_stack([-logits, logits]))

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's likelier label."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def table(self, X: Any) -> pd.DataFrame:
        """Return X as a table whose columns are named as they were in training."""
        check_is_fitted(self)
        table = as_table(X)
        if has_names(X):
            return table
        if table.shape[1] != self.n_features_in_:  # without names, order is all we have
            raise ValueError(
                f"X has {table.shape[1]} features, but CTRClassifier is expecting "
                f"{self.n_features_in_} features as input."
            )
        return table.set_axis(list(self.conventions_), axis=1)

    def encode(self, X: Any) -> Tensor:
        """Return the (rows, slots) codes that `module_` takes, on the CPU."""
        table = self.table(X)
        return torch.from_numpy(self.encoder_.transform(table))

    def trace(self, X: Any) -> Trace:
        """Return every named tensor of a real forward pass, on the CPU."""
        codes = self.encode(X)
        return trace_module(self.module_, [codes])

    def interactions(self, X: Any, order: int = 2) -> pd.DataFrame | pd.Series:
        """Return how strongly fields interact in the rows of X, in units of the logit.

        Order 2 gives a field × field table. Another order gives one value for each group
        of that many fields, strongest first. A group's value includes the larger groups
        that contain it, so a triple shows in its three pairs too.
        """
        return Probe(self, X).strengths(order)

    def effects(self, X: Any, *fields: str, top: int = 24) -> pd.DataFrame:
        """Return what each combination of the fields' values adds to the logit.

        The last field runs along the columns, and each shows its `top` commonest values,
        or its whole range in as many bins. What fewer fields would explain is removed.
        """
        return Probe(self, X).effects(fields, top)
