//! The main job.

use crate::manual::result;
use crate::reports::figures;
use crate::support::*;

const CLAIMS: &str = "board full-board-random full-board-engine first-move nine-less-lopsided parity-even \
                      parity-odd rebuild-morabaraba rebuild-nine levels corner";

#[test]
fn the_quick_run_judges_every_claim_on_enough_games() {
    let scratch = Scratch::new();
    let ran = scratch.ok("reproduce --quick");
    assert_mentions(&ran.out, &CLAIMS.split(' ').chain(["1.16066%"]).collect::<Vec<_>>());
    assert_eq!(ran.err, "", "there is no warning, and no progress bar without a terminal");
    assert!(
        ran.out.lines().count() <= 50 && ran.out.trim_end().ends_with("results/quick/claims.csv")
    );
    let screen = ran.out.replace('\n', " ");
    assert_mentions(&screen, &["shows no such effect", "from the wrong side", "quick/report.html"]);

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
        assert_mentions(
            &scratch.read(&format!("results/quick/{}/summary.csv", &row["experiment"])),
            &row["cells"].split(' ').collect::<Vec<_>>(),
        );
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
    assert_eq!(spread.len(), 9 + 4);
    for row in &spread {
        let agree =
            engines.iter().filter(|e| e["claim"] == row["claim"] && e["verdict"] == *"consistent");
        assert_eq!(agree.count() as f64, row.number("consistent"));
    }
    let fitted = scratch.table("results/quick/multiverse/fitted.csv");
    assert_eq!(fitted.len(), 9);
    assert_eq!(fitted[0]["engine"], result("multiverse/fitted.csv")[0]["engine"]);

    let explained = scratch.table("results/quick/explanations.csv");
    let names: Vec<_> =
        explained.iter().map(|row| format!("{} {}", &row["claim"], &row["change"])).collect();
    assert_eq!(
        names.join(", "),
        "parity-even v0, parity-odd v0, rebuild-morabaraba v0, rebuild-nine v0, first-move fitted"
    );
    assert!(explained[0].0.keys().filter(|column| *column != "change").eq(claims[0].0.keys()));
    // A separate implementation of v0 gave first 994 and 0 of 1,000 games.
    for (row, reference) in explained.iter().zip([0.994, 0.0]) {
        assert_near(row.number("estimate"), reference, row.width());
    }
    // The row says all that is needed to play its games again.
    let [engine, seed, games] = ["engines", "seed", "games"].map(|column| &explained[4][column]);
    assert_eq!(
        [engine, games],
        [&fitted[0]["engine"], &find(&claims, "claim=first-move")["games"]]
    );
    let full_run = [result("claims.csv"), result("explanations.csv")].concat();
    let mut others = 0;
    for (row, full) in claims.iter().chain(&explained).zip(&full_run) {
        let is_other = row["verdict"] != full["verdict"];
        assert_eq!(row["reason"].contains("The full run"), is_other, "{row:?}");
        others += usize::from(is_other);
    }
    assert_eq!(screen.matches(" here, ").count(), others);
    let again = scratch.csv(&format!("match {engine} {engine} --seed {seed} --games {games}"));
    find(
        &again,
        &format!(
            "metric=first_win_decided cell={} estimate={}",
            &explained[4]["cells"], &explained[4]["estimate"]
        ),
    );
    let drawn = scratch.table("results/quick/figures/parity-sweep-by-depth.csv");
    for (engine, depth) in
        ["v0", "v1", "v2"].into_iter().flat_map(|it| (1..=6).map(move |depth| (it, depth)))
    {
        let wanted = format!("series={engine} depth={depth} published={}", [0.95, 0.0][depth % 2]);
        let panel: Vec<_> = drawn
            .iter()
            .filter(|row| row["panel"] == *"morabaraba, 2 opening turns")
            .cloned()
            .collect();
        find(&panel, &wanted);
    }
    crate::manual::assert_documented(&scratch, "results/quick");
    let drawn = figures(&scratch, "results/quick").join(" ");
    assert_mentions(
        &drawn,
        &[
            "claims",
            "parity-sweep-by-depth",
            "family-endings",
            "multiverse-first-move",
            "multiverse-first-move-grid",
            "explanations",
            "parity-explained",
            "levels-ratings",
            "corner-first-move-1",
            "true-first-moves",
            "true-results",
            "true-starts",
        ],
    );
    // Gévay and Danner (arXiv 1408.0032) found that a corner wins Morabaraba, and a midpoint draws.
    // This checks the values that are built in, and `solving_wdl.rs` holds the solver to those.
    let moves = scratch.table("results/quick/figures/true-first-moves.csv");
    let truth = |point| find(&moves, &format!("variant=Morabaraba first_move={point}"));
    assert_eq!(
        ["a1", "b2", "d1", "d2"].map(|it| truth(it).number("true_score")),
        [1.0, 1.0, 0.5, 0.5]
    );

    let page = scratch.read("results/quick/report.html");
    assert_mentions(
        &page,
        &["medium against itself", "thought of after v1 had failed", "A sign slip is"],
    );
    assert!(!page.contains("Warning: ") && !page.contains("--opening-turns"));
    for row in &claims {
        let section = if row["experiment"].is_empty() { &row["claim"] } else { &row["experiment"] };
        assert_mentions(
            &page,
            &[
                &format!("<a href=\"#{section}\">{}</a>", &row["verdict"]),
                &format!("id=\"{section}\""),
            ],
        );
    }
    assert_mentions(&page, &["All are in <a href=\"parity-sweep/summary.csv\">"]);
    for table in scratch.csv_files("results/quick").keys().filter(|it| !it.starts_with("figures/"))
    {
        let rounded = scratch.csv(&format!("export results/quick/{table} --rounded"));
        assert!(rounded.iter().all(|row| !row.0.contains_key("low")), "{table}");
    }
    let full_boards =
        page.split_once("id=\"full-board-random\"").unwrap().1.split_once("</figure>").unwrap().0;
    assert_mentions(
        full_boards,
        &["fill the Morabaraba board?", "They fill it in 1.1", "Share of full boards"],
    );
    scratch.ok("report results/quick");
    assert!(scratch.read("results/quick/report.html") == page);
    scratch.refused("reproduce --out results/quick", &["reproduce --quick", "--force"]);

    scratch.ok("run results/quick/first-move --no-games --out alone");
    scratch.assert_same_tables("alone", "results/quick/first-move");
}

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
