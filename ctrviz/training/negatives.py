"""One epoch's examples for a recommender, with newly drawn unmet items."""

import numpy as np
import torch
from numpy.random import Generator

from ctrviz.encoding.interactions import Interactions
from ctrviz.training.loop import Examples


def draw_examples(
    training: Interactions, negatives: int, rng: Generator, device: torch.device
) -> Examples:
    unmet = training.draw_negatives(negatives, rng)
    users, items = (
        torch.tensor(np.concatenate(both), device=device)
        for both in zip((training.users, training.items), unmet, strict=True)
    )
    rows = torch.arange(len(users), device=device)
    return Examples([users, items], (rows < len(training.keys)).float(), rows)


def draw_triples(
    training: Interactions, negatives: int, rng: Generator, device: torch.device
) -> Examples:
    users, rivals = training.draw_negatives(negatives, rng)
    items = training.items[training.n_unseen[training.users] > 0]
    parts = users[::negatives], items, rivals.reshape(-1, negatives)
    *inputs, targets = (torch.tensor(part, device=device) for part in parts)
    return Examples(inputs, targets, torch.arange(len(items), device=device))
