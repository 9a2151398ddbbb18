import pytest
import torch
from torch.testing import assert_close

from ctrviz.encoding.layout import Sizes
from ctrviz.layers import FieldTable
from ctrviz.training.optimizers import SGD, AdaGrad, Adam
from ctrviz.training.row_optimizers import FTRL, RowAdaGrad


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(Adam, torch.optim.Adam), (SGD, torch.optim.SGD), (AdaGrad, torch.optim.Adagrad)],
)
def test_steps_match_torch(ours, theirs):
    a, b = (torch.nn.Parameter(torch.arange(4.0)) for _ in range(2))
    optimizers = ours([a], 0.1, l2=0.2), theirs([b], lr=0.1, weight_decay=0.2)
    for gradient in torch.randn(5, 4):
        a.grad, b.grad = gradient.clone(), gradient.clone()
        if ours is SGD:
            torch.nn.utils.clip_grad_norm_([b], 1)
        with torch.no_grad():
            for optimizer in optimizers:
                optimizer.step()
    assert_close(a, b)
    assert a.grad is None


@pytest.mark.parametrize(("sparse", "rows"), [(False, 3), (True, 2), (True, 5)])
def test_row_adagrad_matches_a_loop(sparse, rows):  # 5 rows update the table in place
    table, l2 = FieldTable(Sizes((6, 6)), 3), torch.rand(12)
    table.sparse = sparse
    optimizer = RowAdaGrad(table, 0.1, l2)
    expected, squares = table.weight.detach().clone(), torch.zeros(12)
    for _ in range(4):
        codes, pulls = (
            torch.randint(5, (rows, 2)) + torch.tensor([0, 6]),
            torch.randn(rows, 2, 3),
        )
        embeddings, linear = table(codes)
        ((embeddings * pulls).sum() + linear.sum()).backward()
        with torch.no_grad():
            optimizer.step()
        for row in codes.unique():
            own = pulls[codes == row]
            gradient = (
                torch.cat([own.sum(0), torch.tensor([len(own)])])
                + l2[row] * expected[row]
            )
            squares[row] += gradient.square().mean()
            expected[row] -= 0.1 * gradient / squares[row].sqrt()
    assert_close(table.weight, expected)


def run_ftrl(l1, l2, gradients, sparse=False):
    table = FieldTable(Sizes((gradients.shape[1],)), 0)
    optimizer = FTRL(table, 0.3, l1, l2, batch_size=1)
    for gradient in gradients:
        table.weight.grad = (
            gradient[:, None].to_sparse(1) if sparse else gradient[:, None].clone()
        )
        with torch.no_grad():
            optimizer.step()
    return table.weight[:, 0]


@pytest.mark.parametrize("sparse", [False, True])
def test_ftrl_without_penalties_is_adagrad(sparse):
    gradients = torch.randn(6, 5) * (torch.rand(6, 5) < 0.7)
    steps = 0.3 / (1 + gradients.square().cumsum(0).sqrt())
    assert_close(run_ftrl(0, 0, gradients, sparse), -(steps * gradients).sum(0))


def test_ftrl_leaves_weak_features_at_exactly_zero():
    weights = run_ftrl(2, 1, torch.tensor([[0.3, 3.0, -3.0]]))
    assert weights[0] == 0
    assert_close(weights[1:], torch.tensor([-1, 1]) / (4 / 0.3 + 1))
