def choose(turns, greed, rng):
    shots = [turn for turn in turns if "x" in turn]
    quiet = [turn for turn in turns if "x" not in turn]
    return rng.choice((shots if rng.random() < greed else quiet) or turns)
