"""Train v4's networks with PyTorch, on what `examples/v4_samples.rs` wrote.

python scripts/train_v4.py SAMPLES_FOLDER VARIANT STEPS WEIGHTS_FILE

`scripts/train_v4.sh` runs this. `src/engine/v4/network.rs` is the same network in integers.
"""

import sys
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

STAGES, ROWS, ACTIVE_ROWS, FEATURES = 12, 734, 22, 48
SYMMETRIES, FILTERS, HIDDEN = 16, 32, 16
SAMPLE = np.dtype([("result", "u1"), ("features", "u1", FEATURES), ("rows", "<u2", ACTIVE_ROWS)])
BATCH, RATE, HELD_OUT = 1024, 0.012, 50_000
# What 1 is among the integers: in the filters, in the hidden layer's weights, and in the last.
SCALES = 256, 1024, 256


class SumOfRows(torch.autograd.Function):
    """A rectified `embedding_bag`. Its gradient is one too, which is far quicker than torch's."""

    @staticmethod
    def forward(context: Any, table: Tensor, rows: NDArray[np.uint16]) -> Tensor:
        indices = torch.from_numpy(rows.astype(np.int32))
        sums = functional.embedding_bag(indices, table.detach(), mode="sum").relu_()
        context.rows, context.is_active = rows.ravel(), sums.sign()
        return sums

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor, None]:
        samples = np.argsort(context.rows, kind="stable") // ACTIVE_ROWS
        counts = np.bincount(context.rows, minlength=ROWS)
        samples, starts = map(torch.from_numpy, [samples, np.cumsum(counts) - counts])
        slope = context.is_active.mul_(slopes[0])
        return functional.embedding_bag(samples, slope, starts, mode="sum"), None


class Network(nn.Module):
    def __init__(self, images: NDArray[np.uint16]) -> None:
        super().__init__()
        self.images = images
        self.shared_rows = torch.from_numpy(images.T.astype(np.int64).ravel())
        self.filters = nn.Parameter(0.05 * torch.randn(ROWS, FILTERS))
        self.of_filters = nn.Linear(SYMMETRIES * FILTERS, HIDDEN)
        self.of_features = nn.Linear(FEATURES, HIDDEN, bias=False)
        self.last = nn.Linear(HIDDEN, 2)
        self.mean, self.spread = torch.zeros(FEATURES), torch.ones(FEATURES)

    def forward(self, samples: NDArray[Any], symmetry: int) -> Tensor:
        """The logits of winning and of not losing."""
        table = self.filters.index_select(0, self.shared_rows).view(ROWS, -1)
        sums = SumOfRows.apply(table, self.images[symmetry][samples["rows"]])
        features = (features_of(samples) - self.mean) / self.spread
        hidden = self.of_filters(sums) + self.of_features(features)
        logits: Tensor = self.last(functional.leaky_relu(hidden, 1 / 16))
        return logits

    def integers(self) -> bytes:
        of_features = self.of_features.weight / self.spread
        # The last two features are always 1, and so carry the bias.
        of_features[:, -2:] += (self.of_filters.bias - of_features @ self.mean)[:, None] / 2
        hidden = torch.cat([self.of_filters.weight, of_features], dim=1)
        last = torch.cat([self.last.weight, self.last.bias[:, None]], dim=1)
        layers = zip([self.filters, hidden, last], SCALES, strict=True)
        whole = torch.cat([(layer * scale).round().ravel() for layer, scale in layers])
        if whole.abs().max() >= 2**15:
            sys.exit("a weight does not fit in 16 bits")
        return bytes(whole.numpy().astype("<i2").tobytes())


def features_of(samples: NDArray[Any]) -> Tensor:
    return torch.from_numpy(samples["features"].astype(np.float32))


def loss_of(logits: Tensor, samples: NDArray[Any]) -> Tensor:
    truths = np.stack([samples["result"] == 2, samples["result"] >= 1], axis=1)
    return functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(truths).float())


def train(network: Network, samples: NDArray[Any], steps: int, dice: np.random.Generator) -> None:
    samples = samples.take(dice.permutation(len(samples)))
    features = features_of(samples[:HELD_OUT])
    network.mean, network.spread = features.mean(dim=0), features.std(dim=0) + 0.5
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.01, fused=True)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 200, 1 - step / steps)
        start = dice.integers(len(samples) - BATCH)
        batch = samples[start : start + BATCH]
        optimiser.zero_grad()
        loss_of(network(batch, dice.integers(SYMMETRIES)), batch).backward()
        optimiser.step()


def main(folder: Path, variant: str, steps: int, weights_file: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    network = Network(np.fromfile(folder / "images.bin", "<u2").reshape(SYMMETRIES, ROWS))
    dice, stages = np.random.default_rng(1), []
    # Each stage begins with what the one before it in the game has learnt.
    for stage in reversed(range(STAGES)):
        samples = np.fromfile(folder / f"stage-{stage}.bin", SAMPLE)
        held_out = samples[-min(HELD_OUT, len(samples) // 10) :]
        train(network, samples[: -len(held_out)], steps, dice)
        with torch.no_grad():
            stages.append(network.integers())
            results = (network(held_out, 0) > 0).sum(dim=1).numpy()
        wrong = np.mean(results != held_out["result"])
        print(
            f"{variant}, stage {stage}: {len(samples):,} samples, {wrong:.1%} misjudged", flush=True
        )
    packed = zlib.compress(b"".join(reversed(stages)), level=9)
    # Earlier weights stay whole until these are.
    with tempfile.TemporaryDirectory(dir=weights_file.parent) as scratch:
        part = Path(scratch, "weights")
        part.write_bytes(f"millstat v4 1 {variant}\n".encode() + packed)
        part.replace(weights_file)


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), Path(sys.argv[4]))
