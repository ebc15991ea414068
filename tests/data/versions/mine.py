"""An engine in three files: it shoots with the chance that weights.json gives."""

import json
import sys
from pathlib import Path
from random import Random

from tactics import choose

weights = json.loads(Path("weights.json").read_text())
for line in sys.stdin:
    request = json.loads(line)
    greed = request["options"].get("greed", weights["greed"])
    turn = choose(request["turns"], greed, Random(request["seed"]))
    print(json.dumps({"turn": turn}), flush=True)
