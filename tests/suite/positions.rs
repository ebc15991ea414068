//! Positions for others to learn from.

use millstat::EngineSpec;

use crate::support::*;

const SMALL: &str = "five-mens-morris:pieces=4,three_piece_limit=0,quiet_limit=0";

#[test]
fn each_turn_has_its_position_its_result_its_true_value_and_its_score() {
    let scratch = Scratch::new();
    scratch.ok(&format!("solve --variant {SMALL} --out tables"));
    scratch
        .ok(&format!("match easy random --variant {SMALL} --games 6 --opening-turns 2 --out run"));
    for threads in [1, 3] {
        let flags = format!("--tables tables --judge easy --threads {threads}");
        std::fs::create_dir(scratch.path(&threads.to_string())).unwrap();
        scratch.ok(&format!("positions run {flags} --out {threads}/positions.csv"));
    }
    scratch.assert_same_tables("1", "3");
    crate::manual::assert_documented(&scratch, "1");
    let (mut rows, judge) =
        (scratch.table("1/positions.csv").into_iter(), "easy".parse::<EngineSpec>());
    for played in scratch.table("run/games.csv") {
        let mut game = game(SMALL, "start", "");
        for (index, turn) in played["moves"].split(' ').enumerate() {
            let (row, position) = (rows.next().unwrap(), game.position());
            assert_eq!([&row["game"], &row["result"]], [&played["game"], &played["result"]]);
            assert_eq!(game.variant().position(&row["position"]).unwrap(), position);
            assert_eq!(&row["played"], turn);
            assert_eq!(row.number("turn"), index as f64 + 1.0);
            assert_eq!(&row["is_opening"] == "true", index < 2);
            let score = judge.as_ref().unwrap().analyse(game.variant(), position).unwrap().score;
            assert_eq!(row.number("score"), f64::from(score));
            if index % 5 == 0 {
                let probed = scratch.csv(&format!("probe --tables tables --position={position}"));
                let keeps = probed[1..].iter().filter(|it| it["value"] == row["value"]);
                let mut best: Vec<_> = keeps.map(|it| &it["turn"]).collect();
                best.sort_unstable();
                assert_eq!([&row["value"], &row["best"]], [&probed[0]["value"], &best.join(" ")]);
            }
            game.play(turn.parse().unwrap()).unwrap();
        }
    }
    assert_eq!(rows.next(), None);
    scratch.refused("positions run --out 1/positions.csv", &["--force"]);
    scratch.refused("positions run --out run/games.csv --force", &["games.csv"]);
    scratch.refused("positions run --judge random --out it.csv", &["does not score"]);
    assert!(!scratch.path("it.csv").exists());
}

#[test]
fn distinct_positions_are_those_that_no_symmetry_joins() {
    let scratch = Scratch::new();
    scratch.ok("match random random --games 300 --out run");
    scratch.ok("positions run/games.csv --distinct --out it.csv");
    let rows = scratch.table("it.csv");
    let at = |turn: &str| rows.iter().filter(|row| row["turn"] == *turn).count();
    assert_eq!(([at("1"), at("2")], &rows[0]["position"]), ([1, 4], "'-/-/12,12/first"));
}

#[test]
fn a_game_of_a_file_that_has_no_result_gets_none() {
    let scratch = Scratch::new();
    scratch.write("club.pgn", "[White \"Ada\"]\n[Black \"Bo\"]\n\n1. a1 g7 2. a4 *\n");
    scratch.ok("positions club.pgn --variant morabaraba --out it.csv");
    let rows = scratch.table("it.csv");
    assert!(rows.len() == 3 && rows.iter().all(|row| row["result"].is_empty()));
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_has_the_same_rows() {
    use parquet::file::reader::SerializedFileReader;
    let scratch = Scratch::new();
    scratch.ok("match easy random --games 4 --out run");
    scratch.ok("positions run --judge easy --out it.csv");
    scratch.ok("positions run --judge easy --out it.parquet");
    let reader = SerializedFileReader::try_from(scratch.path("it.parquet").as_path()).unwrap();
    let rows = reader.into_iter().map(|row| {
        let fields = row.unwrap().into_columns().into_iter();
        Row(fields.map(|(name, it)| (name, it.to_string().replace('"', ""))).collect())
    });
    // Only CSV guards a leading minus from spreadsheets.
    let unguarded = crate::support::rows(&scratch.read("it.csv").replace("'-", "-"));
    assert_eq!(rows.collect::<Vec<_>>(), unguarded);
}
