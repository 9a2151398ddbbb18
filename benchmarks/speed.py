"""Time one library on one model and table. Each call gets a process of its own."""

import resource
import sys
from collections.abc import Callable
from dataclasses import asdict
from itertools import pairwise
from timeit import repeat

import numpy as np
import psutil
import torch

from benchmarks.peers import Sizes, peer_class
from benchmarks.workloads import Workload
from ctrviz import CTRClassifier
from ctrviz.layers.fast.products import product

EPOCHS = 3  # ctrviz pays for encoding and set-up once in this many
PEER_SECONDS = 1.5  # a peer's speed is steady, so it is timed on about this much


def fastest(call: Callable[[], object], times: int = 3) -> float:
    return min(repeat(call, number=1, repeat=times))


class PeakMemory:
    """Megabytes of resident memory above the level at creation."""

    def __init__(self) -> None:
        self.start = psutil.Process().memory_info().rss

    def __call__(self) -> float:
        unit = 1 if sys.platform == "darwin" else 1024
        return (
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit - self.start
        ) / 1e6


def classifier(model: str, sizes: Sizes, **settings: object) -> CTRClassifier:
    return CTRClassifier(
        model, **asdict(sizes), min_count=1, random_state=0
    ).set_params(**settings)


def time_ctrviz(
    model: str, data: Workload, sizes: Sizes, device: str, precision: str
) -> dict[str, float]:
    X, y, memory = data.train.X, data.train.y, PeakMemory()
    fitted = classifier(model, sizes, device=device, precision=precision)
    fitted.set_params(validation_fraction=0, epochs=1)
    fitted.fit(X[: 2 * sizes.batch_size], y[: 2 * sizes.batch_size])  # warm up
    seconds = fastest(lambda: fitted.set_params(epochs=EPOCHS).fit(X, y), times=1)
    peak, test, row = memory(), data.test.X, data.test.X[:1]
    return {
        "train": EPOCHS * len(X) / seconds,
        "predict": len(test) / fastest(lambda: fitted.predict_proba(test)),
        "latency": 1000 * fastest(lambda: fitted.predict_proba(row), times=20),
        "memory": peak,
    }


def time_peer(
    model: str, data: Workload, sizes: Sizes, device: str, library: str
) -> dict[str, float]:
    adapter, memory = peer_class(library), PeakMemory()
    peer = adapter(model, data.cardinalities, sizes, seed=0, device=device)

    def rows_a_second(batches: int) -> float:
        rows = min(batches * sizes.batch_size, len(data.train.y))
        peer.load(data.train.codes[:rows], data.train.y[:rows])
        return rows / fastest(peer.train_epoch, times=1)

    speed = rows_a_second(1)  # warm up
    for _ in range(2):  # the first pass tells how many batches the second needs
        batches = max(int(PEER_SECONDS * speed / sizes.batch_size), 1)
        speed = max(speed, rows_a_second(batches))
    peak, test = memory(), data.test.codes[: batches * sizes.batch_size]
    return {
        "train": speed,
        "predict": len(test) / fastest(lambda: peer.predict(test), times=2),
        "latency": 1000 * fastest(lambda: peer.predict(test[:1]), times=20),
        "memory": peak,
    }


def time_limit(
    model: str, data: Workload, sizes: Sizes, device: str, precision: str
) -> dict[str, float]:
    """Time the model's matrix products alone, forward and backward. FM has none."""
    m, rows = len(data.cardinalities), sizes.batch_size
    widths = pairwise([m * sizes.embedding_dim, *sizes.hidden])
    shapes = [(rows, inputs, outputs) for inputs, outputs in widths]
    if model == "xdeepfm":  # the folded CIN's one product
        shapes.append(
            (rows * sizes.embedding_dim, m * (m + 1) // 2, 2 * sizes.cin_maps[0])
        )
    dtype = getattr(torch, precision)
    tensors = [
        [
            torch.randn(shape, dtype=dtype, device=device)
            for shape in ((b, i), (i, o), (b, o))
        ]
        for b, i, o in shapes
    ]

    def step() -> None:
        for inputs, weight, gradient in tensors:
            wanted = inputs.requires_grad_(), weight.requires_grad_()
            result = torch.autograd.grad(product(*wanted), wanted, gradient)
        result[1][0, 0].item()  # wait for the device

    return {"train": np.nan if model == "fm" else rows / fastest(step, times=10)}
