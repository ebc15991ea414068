"""Plot the first player's rate by depth from a summary.csv, with pandas and matplotlib.

python scripts/plot.py results/parity-sweep/summary.csv by-depth.png
"""

import sys

import matplotlib.pyplot as plt
import pandas as pd


def main(summary_file: str, picture_file: str) -> None:
    summary = pd.read_csv(summary_file)
    most_varied = summary.opening_turns == summary.opening_turns.max()
    rates = summary[most_varied & (summary.metric == "first_win_decided")]
    rates = rates.sort_values("a_depth")

    plt.style.use("tableau-colorblind10")
    figure, axes = plt.subplots(layout="constrained")
    for (variant, engine), line in rates.groupby(["variant", "a_name"]):
        axes.plot(line.a_depth, line.estimate, marker="o", label=f"{variant}, {engine}")
        axes.fill_between(line.a_depth, line.low, line.high, alpha=0.2)
    axes.set(xlabel="Depth", ylabel="First's wins among decided games", ylim=(0, 1))
    axes.legend()
    figure.savefig(picture_file)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
