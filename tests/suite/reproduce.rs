//! The main job.

use crate::reports::figures;
use crate::support::*;

const CLAIMS: &str = "board full-board-random full-board-engine first-move nine-less-lopsided parity-even \
                      parity-odd rebuild-morabaraba rebuild-nine levels corner";

/// It is played as two shards. `.ci/run` plays it whole, and once more here would take minutes.
#[test]
fn the_quick_run_judges_every_claim_on_enough_games() {
    let scratch = Scratch::new();
    scratch.ok("reproduce --quick --shard 1/2 --out one");
    scratch.ok("reproduce --quick --shard 2/2 --out two");
    let ran = scratch.ok("merge two one --out results/quick");
    assert_mentions(&ran.out, &CLAIMS.split(' ').chain(["1.16066%"]).collect::<Vec<_>>());
    assert!(!ran.err.contains('\r'), "no progress bar is drawn without a terminal");

    let claims = scratch.table("results/quick/claims.csv");
    assert_eq!(claims.iter().map(|row| &row["claim"]).collect::<Vec<_>>().join(" "), CLAIMS);
    find(&claims, "claim=board verdict=consistent engine_dependent=false");
    let random = find(
        &claims,
        "claim=full-board-random total=1000000 verdict=consistent engine_dependent=false",
    );
    assert_near(random.number("estimate"), 31_386.0 / 2_704_156.0, random.width());
    find(&scratch.table("results/quick/exact.csv"), "fact=full_boards_without_a_mill value=31386");
    for row in &claims[1..] {
        assert!(row.number("effective_n") >= row.number("published_n"), "{row:?}");
        if !row["published"].is_empty() {
            let is_predicted = (row.number("predicted_low")..=row.number("predicted_high"))
                .contains(&row.number("published"));
            assert_eq!(&row["verdict"], if is_predicted { "consistent" } else { "differs" });
        }
    }

    let (spread, engines) = (
        scratch.table("results/quick/multiverse/spread.csv"),
        scratch.table("results/quick/multiverse/engines.csv"),
    );
    assert_eq!(spread.len(), 9);
    for row in &spread {
        let agree =
            engines.iter().filter(|e| e["claim"] == row["claim"] && e["verdict"] == *"consistent");
        assert_eq!(agree.count() as f64, row.number("consistent"));
    }
    let matched = |rows: &[Row], engine: &str| {
        rows.iter()
            .filter(|row| row["engine"] == *engine && row["verdict"] == *"consistent")
            .count()
    };
    let fitted = scratch.table("results/quick/multiverse/fitted.csv");
    assert_eq!(fitted.len(), 3 * spread.len());
    let is_fitted = |row: &&Row| fitted.iter().any(|it| it["engine"] == row["engine"]);
    let best_of_the_rest = engines
        .iter()
        .filter(|row| !is_fitted(row))
        .map(|row| matched(&engines, &row["engine"]))
        .max();
    let mut changed = 0;
    for row in &fitted {
        let (engine, claim) = (&row["engine"], &row["claim"]);
        assert_eq!(row.number("claims_fitted_in_grid") as usize, matched(&engines, engine));
        assert_eq!(row.number("claims_fitted_afresh") as usize, matched(&fitted, engine));
        assert!(Some(matched(&engines, engine)) >= best_of_the_rest);
        changed += usize::from(
            row["estimate"]
                != find(&engines, &format!("engine={engine} claim={claim}"))["estimate"],
        );
    }
    assert!(2 * changed > fitted.len(), "they are measured on another seed");
    let drawn = figures(&scratch, "results/quick").join(" ");
    assert_mentions(
        &drawn,
        &[
            "claims",
            "parity-sweep-by-depth",
            "family-endings",
            "multiverse-first-move",
            "levels-ratings",
            "corner-first-move-1",
        ],
    );

    let page = scratch.read("results/quick/report.html");
    scratch.ok("report results/quick");
    assert!(scratch.read("results/quick/report.html") == page);
    scratch.refused("reproduce --out results/quick", &["reproduce --quick", "--force"]);

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/first-move.toml");
    scratch.ok(&format!("run '{path}' --quick --no-games --out unsharded"));
    scratch.assert_same_tables("unsharded", "results/quick/first-move");

    // Into the earlier output, which it may replace.
    let before = scratch.csv_files("results/quick");
    scratch.ok("merge one two --out results/quick");
    assert!(scratch.csv_files("results/quick") == before);
}

#[test]
fn the_full_run_has_a_multiverse_of_at_least_sixty_engines() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/multiverse.toml");
    assert!(Scratch::new().csv(&format!("run '{path}' --dry-run")).len() >= 60);
}
