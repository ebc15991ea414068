//! `rate`: the scale, its intervals, the steps between engines, and its folder.

use crate::every_job::kill_at_work;
use crate::manual::result;
use crate::support::*;

const SCALES: [(&str, &str); 2] =
    [("morabaraba-1", "morabaraba"), ("nine-mens-morris-1", "nine-mens-morris")];

fn rungs_of(scale: &str) -> Vec<Row> {
    result("ladder/rungs.csv").into_iter().filter(|rung| rung["scale"] == *scale).collect()
}

fn expected_score(rating: f64, rungs: &[Row]) -> f64 {
    let against = |rung: &Row| 1.0 / (1.0 + 10f64.powf((rung.number("rating") - rating) / 400.0));
    rungs.iter().map(against).sum::<f64>() / rungs.len() as f64
}

#[test]
fn the_built_in_scales_are_the_fitted_ones() {
    let scratch = Scratch::new();
    for (scale, variant) in SCALES {
        scratch.ok(&format!("rate random --games 20 --variant {variant} --out {variant}"));
        let manifest = scratch.json(&format!("{variant}/manifest.json"));
        let as_stored = |rung: &Row| {
            assert!(rung.number("error") < 5.0);
            serde_json::json!({"engine": rung["engine"], "rating": rung.number("rating") as i64})
        };
        let fitted: Vec<_> = rungs_of(scale).iter().map(as_stored).collect();
        let stored = &manifest["experiment"]["rating"]["scale"];
        assert_eq!((&stored["name"], &stored["rungs"]), (&scale.into(), &fitted.into()));
        assert_eq!(find(&rungs_of(scale), "engine=medium").number("rating"), 1500.0);
    }
}

/// Every third is played here, at a confidence at which none misses by chance. The results have them all.
#[test]
fn rungs_rate_as_themselves() {
    let scratch = Scratch::new();
    for (scale, variant) in SCALES {
        let rungs: Vec<_> = rungs_of(scale).into_iter().skip(2).step_by(3).collect();
        let engines: Vec<_> = rungs.iter().map(|rung| &rung["engine"]).collect();
        let flags = format!("--variant {variant} --games 400 --confidence 0.999 --seed 5");
        let rated = scratch.csv(&format!("rate {} {flags}", engines.join(" ")));
        assert_eq!(rated.len(), 3);
        for (row, rung) in rated.iter().zip(&rungs) {
            assert!(row.covers(rung.number("rating")) && row.width() < 300.0, "{row:?} {rung:?}");
        }
    }
}

#[test]
fn a_rating_is_the_number_at_which_its_score_against_the_ladder_is_expected() {
    let scratch = Scratch::new();
    let line = scratch.ok("rate v1 --out out").out;
    let [row] = &scratch.table("out/rating.csv")[..] else { panic!() };
    let games = scratch.table("out/games.csv");
    let points = |game: &Row| match &game["result"] {
        "draw" => 0.5,
        side => f64::from(game[side] == *"v1:depth=4"),
    };
    let score = games.iter().map(points).sum::<f64>() / 2000.0;
    assert_near(expected_score(row.number("rating"), &rungs_of("morabaraba-1")), score, 1e-4);
    let listed = result("ladder/engines.csv");
    assert_eq!(row["rating"], find(&listed, "scale=morabaraba-1 engine=v1")["rating"]);
    assert!((40.0..70.0).contains(&row.width()), "{row:?}");

    let [rating, low, high] = ["rating", "low", "high"].map(|it| format!("{:.0}", row.number(it)));
    let rest = "on morabaraba-1, with 95% confidence from 2,000 games.\n";
    assert_eq!(line, format!("v1:depth=4 is rated {rating} ({low} to {high}) {rest}"));
}

#[test]
fn the_ratings_in_the_manual_are_those_of_the_results() {
    let listed = result("ladder/engines.csv");
    let lines = include_str!("../../docs/engines.md").lines();
    let lines: Vec<_> = lines.filter_map(|line| line.strip_prefix("| `millstat rate ")).collect();
    assert_eq!(2 * lines.len(), listed.len());
    for line in lines {
        let (engine, cells) = line.split_once('`').unwrap();
        let shown = SCALES.map(|(scale, _)| {
            let row = find(
                &listed,
                &format!("scale={scale} engine={}", engine.replace(":tables=DIR", "")),
            );
            match ["rating", "low", "high"].map(|column| row.number(column)) {
                [_, low, f64::INFINITY] => format!("at least {}", low.floor()),
                [rating, low, high] => format!("{rating:.0} ({low:.0} to {high:.0})"),
            }
        });
        assert_eq!(cells, format!(" | {} |", shown.join(" | ")));
    }
}

#[test]
fn steps_are_told_in_the_order_given_and_an_engine_may_come_twice() {
    let scratch = Scratch::new();
    let command = "rate easy v3:depth=4 v3:depth=4 easy --games 400";
    let csv = scratch.ok(&format!("{command} --format csv")).out;
    assert!(csv.starts_with("engine,scale,rating,low,high,games,change,change_low,change_high,"));
    let rows = rows(&csv);
    let steps: Vec<_> = rows.iter().map(|row| &row["step"]).collect();
    assert_eq!(steps, ["", "gained", "unclear", "lost"]);
    assert_near(
        rows[1].number("change"),
        rows[1].number("rating") - rows[0].number("rating"),
        0.11,
    );
    assert_eq!(
        (rows[2].number("change"), rows[3].number("change")),
        (0.0, -rows[1].number("change"))
    );
    // With the same luck, two equal engines are known to be closer than either is known at all.
    assert!(2.0 * rows[2].number("change_high") < rows[2].width());
    assert_eq!(scratch.csv("rate easy --games 400 --threads 1")[0], rows[0]);

    let ran = scratch.ok(command);
    let told = ["to v3:depth=4 gained", "to easy lost", "cannot be told", "settles a close call"];
    assert_mentions(&ran.out, &told);
    assert_eq!(ran.err, "");
}

#[cfg(unix)]
#[test]
fn beyond_the_ladder_there_is_a_bound() {
    let scratch = Scratch::new();
    for file in ["mine.py", "tactics.py"] {
        scratch.write(file, std::fs::read(data_file("versions").join(file)).unwrap());
    }
    // It shoots only when it must.
    scratch.write("weights.json", r#"{"greed": 0}"#);
    let rows = scratch.csv("rate mine.py easy --games 600");
    assert_eq!(rows[0].number("low"), f64::NEG_INFINITY);
    assert!(rows[0].number("high") < rungs_of("morabaraba-1")[0].number("rating"));
    assert_eq!(&rows[1]["step"], "gained");
    let ran = scratch.ok("rate mine.py --precision 30 --out out");
    assert_mentions(&ran.out, &["is rated at most -"]);
    assert_mentions(
        &scratch.ok("compare out out").out,
        &["on morabaraba-1, but a rating lies beyond"],
    );
    scratch.ok("report out");
    assert_mentions(&scratch.read("out/figures/rating.svg"), &["at most this", "≤ −", ">random<"]);
}

#[test]
fn a_precision_is_reached_with_the_games_of_a_run_of_that_size() {
    let scratch = Scratch::new();
    let command = "rate easy random --precision 55";
    let rows = scratch.csv(&format!("{command} --out precise"));
    assert!(rows.iter().all(|row| row.width() <= 110.1));
    assert!(rows.iter().any(|row| row.width() > 90.0), "{rows:?}");
    assert_eq!(scratch.csv(&format!("{command} --threads 1")), rows);
    assert_eq!(
        scratch.csv(&format!("rate easy random --games {} --out fixed", &rows[0]["games"])),
        rows
    );
    assert!(scratch.read("precise/games.csv") == scratch.read("fixed/games.csv"));
    assert_eq!(scratch.json("precise/manifest.json")["cells"][19]["stopped"], "precision");
    assert_eq!(scratch.csv("analyze precise/games.csv"), rows);

    let changes = scratch.csv("compare precise fixed --confidence 0.99");
    assert_eq!(find(&changes, "metric=rating a_after=random").number("estimate"), 0.0);
    let capped = scratch.ok("rate easy --precision 5 --games 400");
    assert_mentions(&capped.err, &["reached the cap on games"]);
}

#[test]
fn a_rating_resumes_grows_merges_and_repeats_as_any_run_does() {
    let scratch = Scratch::new();
    let command = "rate easy random --games 120";
    scratch.ok(&format!("{command} --out whole"));

    scratch.ok("rate easy --games 40 --out grown");
    scratch.refused(&format!("{command} --out grown"), &["--resume"]);
    scratch.ok(&format!("{command} --out grown --resume"));
    scratch.ok(&format!("{command} --shard 1/2 --out one"));
    scratch.ok(&format!("{command} --shard 2/2 --out two"));
    scratch.ok("merge two one --out merged");
    scratch.ok("run whole --out again");
    for folder in ["grown", "merged", "again"] {
        scratch.assert_same_tables("whole", folder);
    }

    let precise = "rate easy --precision 35";
    kill_at_work(&scratch, precise, "killed");
    assert_eq!(scratch.csv(&format!("{precise} --out killed --resume")), scratch.csv(precise));
}

#[test]
fn the_page_opens_with_the_ratings_over_the_rungs_and_others_read_the_folder() {
    let scratch = Scratch::new();
    let rows = scratch.csv("rate v1:depth=2 easy --games 100 --out out");
    scratch.ok("review out --judge v2:depth=1");
    scratch.ok("report out");
    let page = scratch.read("out/report.html");
    let first_figure = page.split("<figure>").nth(1).unwrap();
    assert_mentions(first_figure, &["Ratings on morabaraba-1", ">v2:depth=1<", ">v1:depth=2<"]);
    assert_mentions(&page, &["easy is rated", "Scores against the rungs"]);
    let drawn = scratch.table("out/figures/rating.csv");
    assert_eq!(find(&drawn, "kind=engine label=easy")["estimate"], rows[1]["rating"]);
    assert_eq!(scratch.csv("export out"), rows);
    assert_mentions(&scratch.ok("export out --rounded").out, &["| easy ", "morabaraba-1"]);

    scratch.ok("rate v1:depth=2 --games 100 --out before");
    scratch.ok("rate easy --games 100 --out after");
    let compared = scratch.csv("compare before after");
    for (column, own) in [("estimate", "change"), ("low", "change_low"), ("high", "change_high")] {
        assert_near(find(&compared, "metric=rating").number(column), rows[1].number(own), 0.051);
    }
}

#[cfg(unix)]
#[test]
fn forfeits_stand_in_the_line_and_decide_no_step() {
    let scratch = Scratch::new();
    let program = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    turns = sorted(request["turns"], key=lambda turn: "x" not in turn)
    is_wrong = request["seed"] % request["options"]["fails"] == 0
    print(json.dumps({"turn": "z9" if is_wrong else turns[0]}), flush=True)
"#;
    scratch.write("it.py", program);
    let rows =
        scratch.csv("rate it.py:fails=1000000000 it.py:fails=15 --games 100 --confidence 0.8");
    assert!(rows[1].number("change_high") < 0.0 && rows[1].number("forfeits") > 0.0, "{rows:?}");
    assert_eq!(&rows[1]["step"], "unclear");
    let line = scratch.ok("rate it.py:fails=15 --games 20").out;
    assert_mentions(&line, &["20 games, but it forfeited", "of them, and there are too few games"]);
    assert_mentions(&scratch.ok("rate it.py:fails=1 --games 20").out, &["has no rating", "all 20"]);
}

#[test]
fn a_clock_is_only_for_the_rated_engine_and_its_rating_says_so() {
    let scratch = Scratch::new();
    let ran = scratch.ok("rate v3:depth=1 --clock 600+1 --games 20 --out out");
    assert_mentions(&ran.out, &["v3:depth=1 at 600+1 is rated"]);
    assert_mentions(&ran.err, &["depend on the machine"]);
    let json = scratch.ok("rate v3:ms=1 random --games 20 --format json").out;
    let rows: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
    let is_timed = |row: &serde_json::Value| row["caveats"].to_string().contains("timed");
    assert_eq!(rows.iter().map(is_timed).collect::<Vec<_>>(), [true, false]);
    let experiment = &scratch.json("out/manifest.json")["experiment"];
    assert!(experiment["a_clock"].is_string() && experiment["b_clock"].is_null());
}

#[test]
fn whatever_would_change_the_scale_is_refused() {
    let scratch = Scratch::new();
    for variant in ["six-mens-morris", "morabaraba:pieces=9", "morabaraba:quiet_limit=20"] {
        scratch.refused(&format!("rate easy --variant {variant}"), &[variant, "league"]);
    }
    scratch.refused("rate easy --precision 0.01", &["--precision", "in Elo"]);
    scratch.refused("rate easy --resume", &["--out"]);
    for key in ["depth = 2", "b = 'easy'", "opening_turns = 0", "sprt = [0, 5]", "b_clock = '1+1'"]
    {
        scratch.write("it.toml", format!("rating_scale = 'morabaraba-1'\na = 'easy'\n{key}"));
        scratch.refused("run it.toml", &["it.toml:3", "its scale fixes"]);
    }
    scratch.write("it.toml", "rating_scale = 'morabaraba-2'\na = 'easy'");
    scratch.refused("run it.toml", &["unknown scale", "morabaraba-1"]);
}
