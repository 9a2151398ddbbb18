"""Collaborative filtering models as one estimator on raw ids."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import KW_ONLY, dataclass
from functools import partial
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn.utils.validation import check_is_fitted
from torch import nn

from ctrviz.encoding import pairs as tables
from ctrviz.encoding.history import encode_history
from ctrviz.encoding.interactions import Interactions
from ctrviz.estimators import saving
from ctrviz.estimators.estimator import Estimator
from ctrviz.estimators.settings import check_settings, choose_batch_size
from ctrviz.io.conventions import conform, convention_of
from ctrviz.layers import Trace
from ctrviz.layers.history import Newcomer, give_histories
from ctrviz.models import RECOMMENDERS, Builder
from ctrviz.models.hooks import is_pairwise, takes_newcomers
from ctrviz.training.inference import (
    device_of,
    evaluating,
    predict_logits,
    trace_module,
)
from ctrviz.training.loop import HISTORY
from ctrviz.training.negatives import draw_examples, draw_triples
from ctrviz.training.optimizers import SGD, Adam
from ctrviz.training.ranking import CANDIDATES, ndcg, rank_targets

PREDICTION_BATCH = 32_768
MAX_VALIDATION_USERS = 5000


@dataclass(eq=False, repr=False)
class Recommender(Estimator):
    """Rank items for users, from a table of who met what.

    Args:
        model: A name from `ctrviz.models.RECOMMENDERS`, or a callable that takes the
            training `Interactions` and returns a module mapping user codes (B,) and item
            codes (B,) to logits (B,). A callable also gets each setting that it names.
        embedding_dim: K, the length of a user's or an item's vector.
        neighbours: How many similar users or items a KNN model consults.
        hidden: The width of each layer of an MLP.
        ridge: EASE's penalty λ.
        alpha: For MeFL and FML, the distance to an item that the user has not met.
        constant_term: Whether MeFL takes α(1 − Y) literally. That trains badly.
        mask_target: Whether the pair being scored is hidden from its own input.
        normalise: Whether a history of n entries is divided by √n.
        negatives: Unmet items drawn for each pair, anew in every epoch.
        l2: Adds l2/2 × the squared weights to the loss summed over an epoch.
        learning_rate: Adam's rate.
        pretrain: Whether a model with branches trains each alone with Adam, and then
            fine-tunes the whole. Otherwise the whole trains with Adam.
        fine_tune: The optimiser for that, "sgd" or "adam".
        fine_tune_rate: Its rate.
        epochs: The most passes over the pairs, in each stage.
        patience: Stop a stage after this many epochs without a higher `NDCG@10`.
        batch_size: Examples in a step. "auto" is a fiftieth of them, from 32 to 32,768.
        validation: Whether each user's last pair is held out to choose the best epoch.
            Models that read histories then get those pairs back as input, and the
            others train afresh on all pairs for that many epochs. Without validation,
            every stage trains for exactly `epochs` on all pairs.
        precision: As for `CTRClassifier`.
        device: "auto" takes the first that works of CUDA, MPS and the CPU, unless the
            environment variable CTRVIZ_DEVICE names one.
        random_state: Seeds the split, the weights, the negatives and the batches.

    Attributes:
        module_: The trained `torch.nn.Module`, which returns logits.
        users_: The users' ids, in the order of their codes.
        items_: Likewise the items'.
        interactions_: Every pair given to `fit`.
        training_: Those that the weights were trained on.
        history_: Each stage's and epoch's log loss, validation `NDCG@10` and seconds,
            from the run that chose the epochs.
    """

    model: str | Builder = "ddfl"
    _: KW_ONLY
    embedding_dim: int = 64
    hidden: Sequence[int] = (128, 64)
    neighbours: int = 100
    ridge: float = 300.0
    alpha: float = 1.0
    constant_term: bool = False
    mask_target: bool = True
    normalise: bool = True
    negatives: int = 4
    l2: float = 3.0
    learning_rate: float = 0.003
    pretrain: bool = True
    fine_tune: str = "sgd"
    fine_tune_rate: float = 0.1
    epochs: int = 60
    patience: int = 4
    batch_size: int | str = "auto"
    validation: bool = True
    precision: str = "auto"
    device: str = "auto"
    random_state: int | None = None

    MODELS = RECOMMENDERS

    def fit(
        self,
        pairs: pd.DataFrame,
        on_epoch: Callable[[Self, str, int], None] | None = None,
        *,
        items: pd.DataFrame | None = None,
    ) -> Self:
        """Train afresh on the columns user, item and, if there is one, their time.

        `on_epoch(self, stage, epoch)` may look at the model in the run that `history_`
        records. `items`, with the ids in its index or its column `item`, gives attributes
        for "content" and may add items that nobody has met. Without it, the attributes
        are the columns that are fixed for each item.
        """
        with self._fitting() as (device, rng):
            coded = self._learn_ids(tables.check_likes(pairs), items)
            # Only a module shows if it has weights to train. If not, it gets all the pairs.
            state, held = torch.get_rng_state(), coded[:0]
            self._start(self.interactions_, device)
            if self.validation and list(self.module_.parameters()):
                torch.set_rng_state(state)
                kept, held = tables.leave_one_out(coded, self.random_state)
                self._start(self.interactions_.of(kept["user"], kept["item"]), device)
            held = held.iloc[rng.permutation(len(held))[:MAX_VALIDATION_USERS]]
            self.history_ = self._train(held, rng, on_epoch and partial(on_epoch, self))
            if len(held) and not give_histories(self.module_, self.interactions_):
                stages = self.history_.groupby("stage")["validation"]
                best = self.history_.loc[stages.idxmax()].set_index("stage")["epoch"]
                self._start(self.interactions_, device)
                self._train(held[:0], rng, epochs=best.to_dict())
        return self

    def save(self, path: str | PathLike[str]) -> None:
        """Write the settings, ids, pairs and weights to one file, for `ctrviz.load`."""
        saving.save_recommender(self, path)

    @property
    def n_parameters_(self) -> int:
        """The numbers that are stored, whether they were trained or computed."""
        return sum(tensor.numel() for tensor in self.module_.state_dict().values())

    def predict(self, pairs: pd.DataFrame) -> np.ndarray:
        """Return one score a row; higher is better. An unknown id is an error."""
        return self.score_codes(*self.encode(pairs))

    def score_codes(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Like `predict`, for positions in `users_` and `items_`."""
        return _score(self.module_, users, items)

    def recommend(
        self,
        user: Hashable | None = None,
        k: int = 10,
        *,
        history: Iterable[Hashable] | None = None,
    ) -> pd.DataFrame:
        """Return the k best items that someone has not met, and their scores.

        Of equal scores, the more popular item comes first.

        Args:
            user: One of the users that were fitted.
            history: In place of `user`, the items that someone new has met. Nothing is
                refitted, so it needs a model that reads histories, and not one that
                learns a vector for each user.
        """
        check_is_fitted(self)
        check_settings({"k": k})
        if (user is None) == (history is None):
            raise ValueError("Pass either a user or history=[items], and not both.")
        if isinstance(user, list | set):
            raise ValueError("user must be one id. For items, pass history=[items].")
        if history is None:
            (code,) = _known(pd.Series([user], name="user"), self.users_)
            items = self._all_but(self.interactions_.seen(code))
            scores = self.score_codes(np.full(len(items), code), items)
        else:
            check_takes_newcomers(self)
            met = encode_history(history, self.items_)
            items = self._all_but(met)
            scores = self._score_newcomer(met, items)
        popularity = np.bincount(self.interactions_.items, minlength=len(self.items_))
        best = np.lexsort((-popularity[items], -scores))[:k]
        return pd.DataFrame({"item": self.items_[items[best]], "score": scores[best]})

    def encode(self, pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return the user codes and item codes that `module_` takes."""
        check_is_fitted(self)
        users, items = self.read_ids(pairs)
        return _known(users, self.users_), _known(items, self.items_)

    def read_ids(self, pairs: pd.DataFrame) -> list[pd.Series]:
        """Return the users and the items, read as those of training were."""
        pairs = tables.check_pairs(pairs)
        return [conform(pairs[name], own) for name, own in self.conventions_.items()]

    def trace(self, pairs: pd.DataFrame) -> Trace:
        """Return every named tensor of a real forward pass, on the CPU."""
        codes = [torch.tensor(column) for column in self.encode(pairs)]
        return trace_module(self.module_, codes)

    def _all_but(self, items: np.ndarray) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.items_)), items)

    def _score_newcomer(self, met: np.ndarray, items: np.ndarray) -> np.ndarray:
        device = device_of(self.module_)
        y = torch.zeros(1, len(self.items_), device=device)
        y[0, met] = 1
        batches = torch.tensor(items, device=device).split(PREDICTION_BATCH)
        with evaluating(self.module_):
            logits = [self.module_(Newcomer(y), batch) for batch in batches]
        return torch.cat(logits).flatten().cpu().numpy()

    def _learn_ids(
        self, pairs: pd.DataFrame, items: pd.DataFrame | None
    ) -> pd.DataFrame:
        """Return the pairs as codes, with any time."""
        if not len(pairs):
            raise ValueError("pairs has no rows.")
        if items is None:
            items = tables.describe_items(pairs)
        else:
            items = tables.check_items(items, pairs["item"].drop_duplicates())
        listed = pd.Series(items.index, name="item")
        self.conventions_ = {name: convention_of(pairs[name]) for name in tables.IDS}
        self.users_ = tables.list_ids(pairs["user"])
        self.items_ = tables.list_ids(
            pd.concat([pairs["item"].drop_duplicates(), listed])
        )
        users, met = (
            _known(pairs["user"], self.users_),
            _known(pairs["item"], self.items_),
        )
        shape = len(self.users_), len(self.items_)
        items = items.set_axis(_known(listed, self.items_))
        attributes = items[~items.index.duplicated()].reindex(range(shape[1]))
        self.interactions_ = Interactions(users, met, shape, attributes)
        return tables.timed(pairs)[0].filter(["time"]).assign(user=users, item=met)

    def _start(self, training: Interactions, device: torch.device) -> None:
        """Build an untrained module for these pairs."""
        self.training_, self.module_ = training, self._build(training).to(device)

    def _train(
        self,
        held: pd.DataFrame,
        rng: np.random.Generator,
        on_epoch: Any = None,
        epochs: Mapping[str, int] | None = None,
    ) -> pd.DataFrame:
        whole, training = self.module_, self.training_
        if not list(whole.parameters()) or not training.n_unseen[training.users].any():
            return pd.DataFrame(columns=HISTORY)
        draw = draw_triples if is_pairwise(whole) else draw_examples
        count = len(training.keys) * (1 if is_pairwise(whole) else 1 + self.negatives)
        users, targets = held["user"].to_numpy(), held["item"].to_numpy()
        candidates = self.interactions_.draw_candidates(users, CANDIDATES, rng)

        def validate(module: nn.Module) -> float:
            ranks = rank_targets(partial(_score, module), users, targets, candidates)
            return -ndcg(ranks).mean()

        def optimizers(module: nn.Module, fine_tuning: bool) -> Any:
            kind = SGD if fine_tuning and self.fine_tune == "sgd" else Adam
            rate = self.fine_tune_rate if fine_tuning else self.learning_rate
            return nullcontext([kind(module.parameters(), rate, self.l2 / count)])

        history = self._train_stages(
            optimizers,
            partial(draw, training, self.negatives, rng, device_of(whole)),
            validate if len(held) else None,
            choose_batch_size(self.batch_size, count, most=32_768),
            on_epoch,
            epochs,
            keep_pretrained=True,
        )
        return history.assign(validation=-history["validation"])


def check_takes_newcomers(recommender: Recommender) -> None:
    """Say why a fitted model cannot score a history, if it cannot."""
    if takes_newcomers(recommender.module_):
        return
    model = recommender.settings_["model"]
    why = (
        f"{model!r} learns a free vector for each user, so someone new has none until "
        "it is refitted with their pairs"
        if isinstance(model, str)
        else f"{type(recommender.module_).__name__} is not known to read histories. If "
        "its forward passes users only to a HistoryEmbedding, or handles a Newcomer "
        "itself, give it the attribute takes_newcomers = True"
    )
    able = ", ".join(name for name, own in RECOMMENDERS.items() if takes_newcomers(own))
    raise ValueError(f"{why}. These models take a history: {able}.")


def _score(module: nn.Module, users: np.ndarray, items: np.ndarray) -> np.ndarray:
    codes = [torch.tensor(users), torch.tensor(items)]
    return predict_logits(module, codes, PREDICTION_BATCH).numpy()


def _known(column: pd.Series, ids: pd.Index) -> np.ndarray:
    codes = tables.find_ids(column, ids)
    if (codes < 0).any():
        unknown = column[codes < 0].drop_duplicates().tolist()
        raise ValueError(
            f"The model has no history for {len(unknown)} {column.name}(s), such as "
            f"{unknown[0]!r}. It can score only users and items that it was fitted on."
        )
    return codes
