//! The main job.

use crate::manual::result;
use crate::support::*;

pub const CLAIMS: &str = "board full-board-random full-board-engine first-move nine-less-lopsided parity-even \
                      parity-odd rebuild-morabaraba rebuild-nine levels corner";

#[test]
fn the_fitted_engines_are_those_of_the_grid_that_match_the_most_claims() {
    let scratch = Scratch::new();
    let ran = scratch.ok("reproduce multiverse --games 2 --out out");
    assert_mentions(&ran.out.replace('\n', " "), &["another sample than the full run"]);
    let small = ["engines", "fitted"].map(|it| scratch.table(&format!("out/multiverse/{it}.csv")));
    for [engines, fitted] in
        [small, ["engines", "fitted"].map(|it| result(&format!("multiverse/{it}.csv")))]
    {
        // An engine's nine claims, with the slip in its old engine or without it.
        let account = |engine: &str, old: &str| {
            let name =
                |claim: &str| match claim.starts_with("parity") || claim.starts_with("rebuild") {
                    true if old == "v0" => format!("{claim}-v0"),
                    _ => claim.to_owned(),
                };
            let own: Vec<_> =
                engines.iter().filter(|row| row["engine"] == *engine).cloned().collect();
            let row = |claim| find(&own, &format!("claim={}", name(claim))).clone();
            CLAIMS.split(' ').skip(2).map(row).collect::<Vec<_>>()
        };
        let matched =
            |rows: &[Row]| rows.iter().filter(|row| row["verdict"] == *"consistent").count();
        let best_fit =
            |engine: &str| matched(&account(engine, "v1")).max(matched(&account(engine, "v0")));
        assert_eq!(fitted.len(), 3 * 9);
        let others = engines.iter().filter(|row| {
            row["claim"] == *"levels" && fitted.iter().all(|it| it["engine"] != row["engine"])
        });
        let (best_of_the_rest, mut changed) = (others.map(|row| best_fit(&row["engine"])).max(), 0);
        for afresh in fitted.chunks(9) {
            let (first, in_grid) =
                (&afresh[0], account(&afresh[0]["engine"], &afresh[0]["old_engine"]));
            assert_eq!(first.number("claims_fitted_in_grid") as usize, matched(&in_grid));
            assert_eq!(first.number("claims_fitted_afresh") as usize, matched(afresh));
            assert!(
                matched(&in_grid) == best_fit(&first["engine"])
                    && Some(matched(&in_grid)) >= best_of_the_rest
            );
            changed +=
                afresh.iter().zip(&in_grid).filter(|(a, b)| a["estimate"] != b["estimate"]).count();
        }
        assert!(changed > 0, "they are measured on another seed");
    }
}

#[test]
fn shards_of_a_reproduction_merge_to_the_whole() {
    let (scratch, command) = (Scratch::new(), "reproduce multiverse levels --quick --games 8");
    for (flag, out) in [("", "whole"), ("--shard 1/2", "one"), ("--shard 2/2", "two")] {
        scratch.ok(&format!("{command} {flag} --out {out}"));
    }
    // The second time, it replaces its own output.
    for shards in ["two one", "one two"] {
        scratch.ok(&format!("merge {shards} --out merged"));
        assert!(scratch.csv_files("merged") == scratch.csv_files("whole"));
    }
    assert!(scratch.csv_files("merged").contains_key("multiverse/fitted.csv"));
}

#[test]
fn the_full_run_has_a_multiverse_of_at_least_sixty_engines() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/multiverse.toml");
    assert!(Scratch::new().csv(&format!("run '{path}' --dry-run")).len() >= 60);
}

#[test]
fn the_published_design_itself_gets_a_verdict_and_its_reason() {
    let scratch = Scratch::new();
    let ran = scratch.ok("reproduce first-move --games 200");
    assert_mentions(&ran.out, &["medium against itself", "86% lies outside"]);
    scratch.ok("reproduce board");
    let claims = scratch.table("runs/reproduce-first-move/claims.csv");
    assert_eq!(claims.len(), 1);
    find(
        &claims,
        "claim=first-move verdict=differs games=200 engines=v2:depth=4 opening_turns=0 published_n_assumed=false",
    );
    assert!(!scratch.path("results").exists());
}

#[test]
fn a_named_claim_plays_only_its_cells_and_gives_the_numbers_of_its_experiment() {
    let scratch = Scratch::new();
    scratch.ok("reproduce parity parity-v0 --quick --games 40 --out whole");
    scratch.ok("reproduce Parity-Odd --games 40 --out one");
    for (table, experiment) in [("claims", "parity"), ("explanations", "parity-v0")] {
        let [one, whole] = ["one", "whole"].map(|out| scratch.table(&format!("{out}/{table}.csv")));
        assert_eq!(one, [find(&whole, "claim=parity-odd").clone()]);
        assert_eq!(
            scratch.json(&format!("one/{experiment}/manifest.json"))["cells"]
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
    for shard in 1..=2 {
        scratch.ok(&format!("reproduce parity-odd --games 40 --shard {shard}/2 --out {shard}"));
    }
    scratch.ok("merge 1 2 --out merged");
    scratch.assert_same_tables("merged", "one");
    scratch.ok("run one/parity-v0 --no-games --out again");
    scratch.assert_same_tables("again", "one/parity-v0");

    scratch.refused("reproduce --out one", &["different run", "--force"]);
    scratch.refused("reproduce parity-od", &["Did you mean `parity-odd`?"]);
    scratch.refused("run one", &["many experiments"]);
}

#[test]
fn every_listed_name_can_be_run() {
    let scratch = Scratch::new();
    let listed = scratch.csv("reproduce --list");
    let claims = listed.iter().filter(|row| row["kind"] == *"claim").map(|row| &row["name"]);
    assert_eq!(claims.collect::<Vec<_>>().join(" "), CLAIMS);
    let experiments =
        listed.iter().filter(|row| row["kind"] == *"experiment" && row["name"] != *"calibration");
    let names: Vec<_> = experiments.map(|row| &row["name"]).collect();
    let files = entries(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments"));
    assert_eq!(names.len(), files.len() - ["template.toml", "studies", "solved"].len());
    scratch.ok(&format!("reproduce {} --quick --games 2 --out out", names.join(" ")));
    assert!(names.iter().all(|name| scratch.path(&format!("out/{name}")).is_dir()));
    assert_mentions(
        &scratch.ok("reproduce board").out,
        &["12, exactly", "ours are 12, 4, 8, 2, 3"],
    );
    assert_mentions(&scratch.ok("reproduce family --games 2").out, &["lasker-morris"]);
}

#[test]
fn a_full_size_experiment_of_the_results_comes_out_again_byte_for_byte() {
    let (scratch, folder) =
        (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/results/first-move"));
    scratch.ok("reproduce first-move nine-less-lopsided");
    for table in ["summary.csv", "claims.csv"] {
        let again = scratch
            .read(&format!("runs/reproduce-first-move-nine-less-lopsided/first-move/{table}"));
        assert_eq!(again, std::fs::read_to_string(format!("{folder}/{table}")).unwrap());
    }
}

#[test]
fn the_data_that_is_built_in_is_that_of_the_results() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut copies = snapshot(&root.join("data"));
    copies.retain(|name, _| name.ends_with(".csv") && !name.contains("._"));
    assert!(copies.contains_key("claims.csv"));
    for (name, bytes) in copies {
        let is_same = std::fs::read(root.join("results").join(&name)).unwrap() == bytes;
        assert!(is_same, "data/{name} is not results/{name}: see data/README.md");
    }
}
