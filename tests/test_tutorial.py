"""The tutorial's regression, on the games of its sweep. MILLSTAT may name the binary."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

TUTORIAL = (Path(__file__).parents[1] / "docs/tutorial.md").read_text()
BLOCKS = re.findall(r"^```(\w*)\n(.*?)^```$", TUTORIAL, re.MULTILINE | re.DOTALL)


def test_the_regression_prints_what_the_tutorial_shows(tmp_path):
    def run(*words):
        return subprocess.run(
            words, cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    place = [kind for kind, _ in BLOCKS].index("python")
    (tmp_path / "depths.toml").write_text(dict(BLOCKS)["toml"])
    millstat = shlex.quote(os.environ.get("MILLSTAT", "millstat"))
    lines = "".join(text for kind, text in BLOCKS[:place] if kind == "sh")
    run("bash", "-ec", re.sub(r"^millstat", millstat, lines, flags=re.MULTILINE))
    assert run(sys.executable, "-c", BLOCKS[place][1]) == BLOCKS[place + 1][1]
