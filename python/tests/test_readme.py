"""The README's lines for pandas, on the shipped data."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_readme_plots_the_shipped_claims(tmp_path):
    (tmp_path / "results").symlink_to(ROOT / "results")
    lines = (ROOT / "README.md").read_text().split("```python\n")[1].split("```")[0]
    check = "assert len(plt.gca().get_yticklabels()) == 7"
    subprocess.run([sys.executable, "-c", lines + check], cwd=tmp_path, check=True)
    assert (tmp_path / "claims.png").stat().st_size > 0
