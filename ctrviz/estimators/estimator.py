"""What both estimators share: one fit in stages, which succeeds whole or not at all."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import torch
from sklearn.base import BaseEstimator
from torch import nn

from ctrviz.estimators.settings import check_settings
from ctrviz.models import Builder, build, find_builder
from ctrviz.models.hooks import find_hook
from ctrviz.training.device import (
    choose_device,
    has_fast_bfloat16,
    ignore_gpu_warnings,
    seeded,
)
from ctrviz.training.inference import device_of
from ctrviz.training.loop import Examples, train
from ctrviz.training.optimizers import Optimizer

# PyTorch's words on Linux and macOS, on Windows, and on a GPU.
OUT_OF_MEMORY = ("allocate memory", "not enough memory", "out of memory")


class Estimator(BaseEstimator):
    MODELS: ClassVar[Mapping[str, Builder]]
    module_: nn.Module

    @contextmanager
    def _fitting(self) -> Iterator[tuple[torch.device, np.random.Generator]]:
        """Check the settings and seed the fit. If it fails, nothing has changed."""
        before, settings = dict(vars(self)), self.get_params(deep=False)
        check_settings(settings)
        find_builder(self.model, self.MODELS)
        device = choose_device(self.device)
        try:
            self.settings_ = settings
            with seeded(self.random_state, device) as rng, warnings.catch_warnings():
                ignore_gpu_warnings()
                yield device, rng
        except BaseException as error:
            self.__dict__ = before
            words = str(error) if isinstance(error, RuntimeError) else ""
            if any(phrase in words for phrase in OUT_OF_MEMORY):
                raise MemoryError(
                    "The fit ran out of memory. Lower batch_size or the layers' sizes."
                ) from error
            raise

    def _build(self, sizes: Any) -> nn.Module:
        return build(find_builder(self.model, self.MODELS), sizes, self.settings_)

    def _train_stages(
        self,
        optimizers: Callable[
            [nn.Module, bool], AbstractContextManager[Sequence[Optimizer]]
        ],
        examples: Callable[[], Examples],
        validate: Callable[[nn.Module], float] | None,
        batch_size: int,
        on_epoch: Callable[[str, int], None] | None = None,
        epochs: Mapping[str, int] | None = None,
        keep_pretrained: bool = False,
    ) -> pd.DataFrame:
        """Train any branches of `module_` alone, then the whole. Return the history.

        Args:
            optimizers: Gets a stage's module, and whether it is being fine-tuned.
            epochs: Each stage's own number, in place of the setting.
            keep_pretrained: Whether fine-tuning is undone if it gains nothing.
        """
        whole, hook = self.module_, find_hook(self.module_, "branches")
        branches = hook() if hook and self.pretrain else {}
        name = self.model if isinstance(self.model, str) else "model"
        # In small batches, converting the weights costs more than bfloat16 saves.
        gains = batch_size >= 1024 and has_fast_bfloat16(device_of(whole))
        histories = []
        for stage, module in [*branches.items(), (name, whole)]:
            fine_tuning = bool(branches) and module is whole
            with optimizers(module, fine_tuning) as own:
                history = train(
                    module,
                    own,
                    examples,
                    epochs=self.epochs if epochs is None else epochs[stage],
                    batch_size=batch_size,
                    validate=partial(validate, module) if validate else None,
                    patience=self.patience,
                    bfloat16={"auto": gains, "bfloat16": True}.get(
                        self.precision, False
                    ),
                    stage=stage,
                    pretrained=fine_tuning and keep_pretrained,
                    on_epoch=partial(on_epoch, stage) if on_epoch else None,
                )
            histories.append(history)
        return pd.concat(histories, ignore_index=True)
