"""Recommenders that train nothing: they look up similar users, items or attributes."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ctrviz.encoding.interactions import Interactions
from ctrviz.layers import note
from ctrviz.layers.history import History, Newcomer, Users
from ctrviz.layers.neighbours import Neighbours


class UserKNN(nn.Module):
    """z = Σ_v cos(Y_u, Y_v) Y_vi, over the user's nearest other users v."""

    takes_newcomers = True

    def __init__(self, interactions: Interactions, neighbours: int) -> None:
        super().__init__()
        self.history = History(interactions)
        self.neighbours = Neighbours(interactions.matrix(), neighbours)

    def forward(self, users: Users, items: Tensor) -> Tensor:
        others, cosines = self.neighbours(users)  # (B, k)
        votes = note("votes", cosines * self.history(others, items[:, None]), "user")
        return note("logit", votes.sum(1))


class ItemKNN(nn.Module):
    """z = Σ_j cos(Y_:i, Y_:j) Y_uj, over the item's nearest other items j."""

    takes_newcomers = True

    def __init__(self, interactions: Interactions, neighbours: int) -> None:
        super().__init__()
        self.history = History(interactions)
        self.neighbours = Neighbours(interactions.matrix().T.tocsr(), neighbours)

    def forward(self, users: Users, items: Tensor) -> Tensor:
        others, cosines = self.neighbours(items)  # (B, k)
        votes = note("votes", cosines * self.history(users, others), "item")
        return note("logit", votes.sum(1))


class Content(nn.Module):
    """z = the cosine between an item's attributes and the mean of the user's items'."""

    takes_newcomers = True
    profiles: Tensor
    attributes: Tensor

    def __init__(self, interactions: Interactions) -> None:
        super().__init__()
        attributes = interactions.item_attributes()  # (N, attributes), ones and zeros
        profiles = interactions.matrix() @ attributes  # (M, attributes)
        for name, rows in (("attributes", attributes), ("profiles", profiles)):
            self.register_buffer(name, normalize(torch.tensor(rows).float()))

    def forward(self, users: Users, items: Tensor) -> Tensor:
        terms = self._profiles(users) * self.attributes[items]  # (B, attributes)
        return note("logit", note("terms", terms, "attribute").sum(1))

    def _profiles(self, users: Users) -> Tensor:
        if isinstance(users, Newcomer):  # the signs are the ones and zeros again
            return normalize(users.y @ self.attributes.sign())
        return self.profiles[users]
