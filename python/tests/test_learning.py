"""Positions as numbers, many values at once, and the workbench's learnt evaluator."""

import os
import subprocess
import sys
from pathlib import Path

import millstat
import pandas
import pytest

ROOT = Path(__file__).parents[2]
POINTS = sorted(millstat.Game().neighbours)


def test_a_row_is_the_board_as_the_side_to_move_sees_it():
    game = millstat.Game()
    for turn in ["a1", "g7", "b2", "g4", "c3xg4"]:
        game.play(turn)
    rows = millstat.encode([game, game.position])
    own, other = ([point in game.pieces(side) for point in POINTS] for side in ["second", "first"])
    assert rows.tolist() == [[*own, *other, 10, 9]] * 2
    assert millstat.encode(["start", "'-/-/12,12/first"]).sum() == 48
    assert millstat.encode([]).shape == (0, 50)
    with pytest.raises(ValueError, match="position 1"):
        millstat.encode([game.position, "z9//0,0/first"])
    for wrong in [game.position, [None]]:
        with pytest.raises(TypeError):
            millstat.encode(wrong)


def test_only_encode_needs_numpy():
    lines = "import sys; sys.modules['numpy'] = None; import millstat; millstat.encode([])"
    ran = subprocess.run([sys.executable, "-c", lines], capture_output=True, text=True)
    assert "pip install numpy" in ran.stderr


def test_many_values_are_those_of_each(tmp_path):
    solve = ["solve", "--max-pieces", "6", "--out", tmp_path]
    subprocess.run([sys.executable, "-m", "millstat", *solve], check=True)
    tables = millstat.Tables(tmp_path)
    texts = ["a1,a4,e5/b4,d2,f6/0,0/first", "a1,a4,e5/b4,d2,f6/0,0/second", "start"]
    games = [millstat.Game(position=text) for text in texts]
    assert tables.values(texts) == tables.values(games) == [tables.value(it) for it in games]
    assert tables.values(texts)[0].result == "win"
    with pytest.raises(ValueError, match="not for"):
        tables.values([millstat.Game("nine-mens-morris")])


def test_the_workbench_learns_an_evaluation_that_beats_random(tmp_path):
    page = (ROOT / "docs" / "workbench.md").read_text()
    section = page.split("## Learning an evaluation")[1].split("\n## ")[0]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = [block.split("\n", 1) for block in section.split("```")[1::2]]
    for text in (text for language, text in blocks if language == "python"):
        (tmp_path / text.split()[1]).write_text(text)
    for text in (text for language, text in blocks if language == "sh"):
        subprocess.run(["sh", "-ec", text], cwd=tmp_path, env={"PATH": path}, check=True)
    summary = millstat.load(tmp_path / "runs" / "learnt").summary
    assert next(row["low"] for row in summary if row["metric"] == "a_score") > 0.5


def test_the_sesotho_board_has_a_longer_row():
    game = millstat.Game("sesotho-morabaraba:centre=any")
    game.play("d4")
    assert len(game.lines) == 22 and sorted(game.neighbours["d4"]) == ["c4", "d3", "d5", "e4"]
    [row] = millstat.encode([game], game.variant).tolist()
    assert row == [0] * 25 + [point == "d4" for point in sorted(game.neighbours)] + [12, 11]
    with pytest.raises(ValueError, match="other points"):
        millstat.encode([game])


def test_the_start_of_any_game_is_encoded_with_its_own_hands(tmp_path):
    millstat.match("random", "random", variant="nine-mens-morris", games=2, out=tmp_path / "run")
    positions = ["positions", tmp_path / "run", "--out", tmp_path / "it.csv"]
    subprocess.run([sys.executable, "-m", "millstat", *positions], check=True)
    rows = pandas.read_csv(tmp_path / "it.csv")
    assert millstat.encode(rows.position)[0].tolist() == [0] * 48 + [9, 9]
