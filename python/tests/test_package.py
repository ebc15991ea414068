"""The installed package: `pip install . pytest pandas matplotlib && pytest python/tests`."""

import ast
import copy
import json
import pickle
import random
import shutil
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import millstat
import pandas
import pytest

ROOT = Path(__file__).parents[2]
COMMAND = shutil.which("millstat", path=Path(sys.executable).parent)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    return subprocess.run([COMMAND, *words], capture_output=True, text=True)


def engine(body, signature="game, rng"):
    source = f"import millstat\ndef choose({signature}):\n    {body}\nmillstat.serve(choose)\n"
    Path("mine.py").write_text(source)
    return "./mine.py"


def perft(game, depth):
    if depth == 1:
        return len(game.legal_turns())
    total = 0
    for turn in game.legal_turns():
        game.play(turn)
        total += perft(game, depth - 1)
        assert game.undo() == turn
    return total


def state(game):
    return game.position, game.history, game.legal_turns(), game.outcome


def test_a_game_tells_all_that_an_engine_needs():
    game = millstat.Game("morabaraba")
    for turn in ["a1", "g7", "b2", "g4", "c3xg4"]:
        game.play(turn)
    assert game.position == "a1,b2,c3/g7/9,10/second"
    assert (game.side_to_move, game.opponent, game.outcome) == ("second", "first", None)
    assert (sorted(game.pieces("first")), game.hand("second")) == (["a1", "b2", "c3"], 10)
    assert (len(game.lines), len(millstat.Game("nine-mens-morris").lines)) == (20, 16)
    assert sorted(game.neighbours["a1"]) == ["a4", "b2", "d1"]
    with pytest.raises(ValueError, match="illegal"):
        game.play("a1")
    with pytest.raises(ValueError, match="morabaraba"):
        millstat.Game("morabarba")
    with pytest.raises(IndexError):
        millstat.Game().undo()


def test_play_and_undo_count_the_turns_that_the_command_counts():
    position = "a1,a4,e5/b4,d2,d6,f4/0,0/first"
    ran = command("perft", "--position", position, "--depth", "3")
    assert perft(millstat.Game("morabaraba", position), 3) == int(ran.stdout)


def test_undo_and_copies_keep_the_history_that_draws_need():
    rng, endings = random.Random(1), set()
    for _ in range(40):
        game, plain = millstat.Game("five-mens-morris"), millstat.Game("five-mens-morris")
        while not plain.outcome:
            turn = rng.choice(plain.legal_turns()[:2])
            game.play(rng.choice(game.legal_turns()))
            game.undo()
            game.play(turn)
            plain.play(turn)
            assert state(game) == state(plain)
        for twin in [game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game))]:
            assert state(twin) == state(game)
            twin.undo()
        endings.add(game.outcome.ending)
    assert "repetition" in endings


def test_the_engines_and_the_tables():
    assert millstat.Engine("medium").analyse(millstat.Game()).best[0] == "b2"
    assert command("solve", "--max-pieces", "6", "--out", "tables").returncode == 0
    tables, game = millstat.Tables("tables"), millstat.Game(position="a1,a4,e5/b4,d2,f6/0,0/first")
    assert (tables.value(game).result, tables.value(game).turns) == ("win", 1)
    assert tables.turns(game)[millstat.Engine("easy").choose(game)] == tables.value(game)
    drawn = millstat.Game(position="a1,a4,e5/b4,d2,f6/0,0/first")
    for turn in 2 * ["e5-e4", "f6-f4", "e4-e5", "f4-f6"]:
        drawn.play(turn)
    assert (drawn.position, tables.value(drawn).result) == (game.position, "draw")
    assert tables.value(millstat.Game()) is None
    with pytest.raises(ValueError, match="not for"):
        tables.value(millstat.Game("nine-mens-morris"))


def test_the_example_beats_random_and_its_results_go_into_pandas():
    results = millstat.match(ROOT / "examples" / "alphabeta.py", "random", games=20, turns=True)
    summary = pandas.DataFrame(results["summary"]).set_index("metric")
    assert summary.loc["a_score", "low"] > 0.5
    assert len(results.games) == 20 and "forfeits" not in results
    assert pandas.DataFrame(results.turns)["ms"].dtype == float
    assert list(Path().iterdir()) == []


def test_ratings_come_in_the_order_given_with_their_changes():
    with pytest.warns(UserWarning, match="uncertain"):
        weak, strong = millstat.rate("random", "easy", games=60).rating
    assert (weak["scale"], weak["games"], weak["change"]) == ("morabaraba-1", 60, None)
    assert strong["low"] < strong["rating"] < strong["high"]
    assert strong["change"] == pytest.approx(strong["rating"] - weak["rating"], abs=0.2)
    assert strong["step"] == "gained"
    assert list(Path().iterdir()) == []
    with pytest.raises(ValueError, match="no scale for six-mens-morris"):
        millstat.rate("easy", variant="six-mens-morris")


def test_a_served_engine_gets_settings_a_seeded_rng_and_the_clock_and_may_print():
    answer = "{'turn': rng.choice(game.legal_turns()), 'score': n + time_left // 1e3}"
    mine = engine(f"print('hi'); return {answer}", "game, rng, n=0, time_left=0")
    runs = [
        millstat.match(
            f"{mine}:n=7", "random", games=4, turns=True, clock="5500+0", threads=threads
        )
        for threads in (1, 2)
    ]
    assert runs[0].games == runs[1].games
    assert {row["score"] for row in runs[0].turns if row["engine"] == "./mine.py:n=7"} == {12}


def test_a_traceback_is_shown_and_kept():
    with pytest.raises(ValueError, match="KeyError: 'd9'"):
        millstat.match(engine("return {}['d9']"), "random", games=2)
    later = engine("return {}['d9'] if game.history else 'a1'")
    with pytest.warns(UserWarning) as warnings:
        results = millstat.match(later, "random", games=2, opening_turns=0, out="out")
    assert any("KeyError: 'd9'" in str(warning.message) for warning in warnings)
    assert [row["ending"] for row in results.forfeits] == ["crash", "crash"]
    assert all("Traceback" in log.read_text() for log in Path("out/logs").iterdir())


def test_results_have_their_caveats_and_a_cut_table_is_refused():
    with pytest.warns(UserWarning) as warnings:
        results = millstat.match("v1:depth=1", "v1:depth=2", games=10, opening_turns=0)
    [caveat] = results.caveats
    assert (caveat["kind"], caveat["games"], caveat["total"]) == ("no-randomness", 2, 10)
    assert caveat["text"] in str(warnings[0].message)
    flags = ["--games=10", "--opening-turns=0", "--out=out"]
    assert command("match", "v1:depth=1", "v1:depth=2", *flags).returncode == 0
    assert millstat.load("out").caveats == results.caveats
    summary = Path("out/summary.csv")
    summary.write_text("".join(summary.read_text().splitlines(keepends=True)[:4]))
    with pytest.raises(ValueError, match="summary.csv is cut short"):
        millstat.load("out")["summary"]


def test_run_and_load_agree_and_names_stay_text():
    Path("it.toml").write_text("a = 'v1'\ndepth = [1, 2]\ngames = 4")
    assert dict(millstat.run("it.toml", games_format="csv.gz", out="out")) == dict(
        millstat.load("out")
    )
    assert len(millstat.load("out").games) == 8
    Path("club.csv").write_text("first,second,result\n007,=A1,1-0\n")
    assert command("analyze", "club.csv", "--out", "club").returncode == 0
    assert {(row["a"], row["b"]) for row in millstat.load("club").summary} == {("007", "=A1")}
    with pytest.raises(ValueError, match="medium"):
        millstat.match("mediun", "easy")


def test_help_explains_every_member_as_the_stubs_do():
    stubs = ast.parse(Path(millstat.__file__).with_name("_native.pyi").read_text())
    for stub in (it for it in stubs.body if isinstance(it, ast.ClassDef)):
        kind = getattr(millstat, stub.name)
        assert kind.__doc__ == ast.get_docstring(stub)
        members = [it for it in stub.body if isinstance(it, ast.FunctionDef) and it.name[0] != "_"]
        for member in members:
            assert getattr(kind, member.name).__doc__ == (ast.get_docstring(member) or "missing")
    assert all(getattr(millstat, name).__doc__ for name in millstat.__all__)


@pytest.mark.parametrize("spec", ["v2:depth=40", "v3:depth=60", "mcts:playouts=10000000"])
def test_ctrl_c_ends_a_search(spec):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        millstat.Engine(spec).choose(millstat.Game())
    signal.signal(signal.SIGALRM, previous)


def test_pip_gives_an_engine_to_start_from_and_the_browser_board():
    assert "./mine.py" in command("init", "mine.py").stderr
    assert command("init", "mine.py").returncode == 2
    tune = ["--engine=./mine.py:depth=1", "--games=2", "--out=tuned"]
    assert "`tow`" in command("tune", *tune, "--parameter=tow=0..40").stderr.replace("'", "`")
    assert command("tune", *tune, "--parameter=two=0..40").returncode == 0
    with subprocess.Popen([COMMAND, "web", "--port=0"], stdout=subprocess.PIPE, text=True) as web:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"<title>" in direct.open(web.stdout.readline().split()[2]).read()
        finally:
            web.kill()


def test_a_pass_that_is_left_out_is_played_and_can_be_taken_back():
    game = millstat.Game("nerenchi-keliya")
    for turn in ["a1", "b2", "a4", "b4", "a7", "d2"]:
        game.play(turn)
    assert [game.undo(), game.legal_turns()[0], game.undo()] == ["d2", "b6", "pass"]
    assert game.legal_turns() == ["pass"] and game.undo() == "a7"


def test_a_match_takes_a_position():
    summary = millstat.match("easy", "random", games=2, position="-/-/11,12/first")["summary"]
    assert {row["position"] for row in summary} == {"-/-/11,12/first"}


def test_a_dry_run_gives_the_forecast_and_never_an_earlier_run():
    millstat.match("easy", "random", games=4, out="out")
    for out in [None, "out"]:
        results = millstat.match("easy", "random", games=10, dry_run=True, out=out)
        assert list(results) == ["forecast"]
        assert [(row["games"], row["opening"]) for row in results.forecast] == [(10, "standard")]


def test_games_in_parquet_are_those_in_csv():
    as_csv, as_parquet = (
        millstat.match("easy", "random", games=6, position="-/-/11,12/first", games_format=kind)
        for kind in ["csv", "parquet"]
    )
    assert len(as_csv.games) == 6 and as_parquet.games == as_csv.games


def test_an_edit_to_a_module_of_a_served_engine_is_refused():
    Path("weights.py").write_text("PLACE = 0\n")
    mine = engine("import weights; return game.legal_turns()[weights.PLACE]")
    millstat.match(mine, "random", games=2, out="out")
    millstat.match(mine, "random", games=4, out="out", resume=True)
    Path("weights.py").write_text("PLACE = -1\n")
    with pytest.raises(ValueError, match="weights.py"):
        millstat.match(mine, "random", games=6, out="out", resume=True)


def test_the_board_that_games_share_cannot_be_changed_but_its_copies_can():
    game = millstat.Game()
    changes = [
        game.lines.clear,
        game.neighbours.popitem,
        lambda: game.neighbours["a1"].remove("a4"),
    ]
    for change in changes:
        with pytest.raises(TypeError, match="change a copy"):
            change()
    own = copy.deepcopy(game.neighbours)
    own["a1"].remove("a4")
    assert json.loads(json.dumps(game.neighbours))["a1"] == millstat.Game().neighbours["a1"]
    assert len(own["a1"]) == len(game.neighbours["a1"]) - 1 == 2
    assert pickle.loads(pickle.dumps(game.lines)) == game.lines[:]
