import pandas as pd
import torch

from ctrviz.encoding.encoder import Encoder
from ctrviz.layers import FieldTable


def test_lookup_is_multi_hot_times_the_table():
    X = pd.DataFrame(
        {
            "tags": ["a|b|c", "b", None],
            "city": ["x", "y", "x"],
            "more": ["p", "q|p", "q"],
        }
    )
    encoder = Encoder()
    codes = torch.from_numpy(encoder.fit_transform(X))
    table = FieldTable(encoder.sizes, 4)
    torch.nn.init.normal_(table.weight)

    hot = torch.zeros(3, 3, encoder.sizes.n_features)
    for field, name in enumerate(X):
        for row, cell in enumerate(X[name]):
            own = (
                [encoder.sizes.offsets[field] + 1]
                if pd.isna(cell)
                else encoder.codes_of(name, cell.split("|"))
            )
            hot[row, field, own] = 1
    embeddings, linear = table(codes)
    torch.testing.assert_close(embeddings, hot @ table.vectors)
    torch.testing.assert_close(linear, hot.sum(1) @ table.weight[:, -1])

    alone = torch.from_numpy(encoder.transform(X[2:]))  # narrower, without padding
    assert alone.shape[1] < codes.shape[1]
    torch.testing.assert_close(table(alone)[0], embeddings[2:])
