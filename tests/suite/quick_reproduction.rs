//! `reproduce --quick`, which is played once and then looked at from every side.

use std::collections::BTreeMap;

use crate::manual::result;
use crate::reports::figures;
use crate::reproduce::CLAIMS;
use crate::support::*;

#[test]
fn the_quick_run_is_right_on_the_screen_in_its_tables_and_on_its_page() {
    let scratch = Scratch::new();
    let ran = scratch.ok("reproduce --quick");
    assert!(!scratch.path("results").exists());
    let claims = scratch.table("runs/reproduce-quick/claims.csv");
    let explained = scratch.table("runs/reproduce-quick/explanations.csv");
    its_verdicts_fit_one_screen(&ran);
    every_claim_is_judged_on_enough_games(&scratch, &claims);
    the_multiverse_counts_its_own_engines(&scratch);
    the_explanations_can_be_played_again(&scratch, &claims, &explained);
    it_says_where_the_full_run_differs(&ran, &claims, &explained);
    its_figures_are_drawn_from_its_tables(&scratch);
    its_page_links_each_verdict(&scratch, &claims);
    its_folder_is_like_any_other(&scratch);
}

fn its_verdicts_fit_one_screen(ran: &Ran) {
    assert_mentions(&ran.out, &CLAIMS.split(' ').chain(["1.16066%"]).collect::<Vec<_>>());
    assert_eq!(ran.err, "", "there is no warning, and no progress bar without a terminal");
    assert!(
        ran.out.lines().count() <= 50
            && ran.out.trim_end().ends_with("runs/reproduce-quick/claims.csv")
    );
    let screen = ran.out.replace('\n', " ");
    assert_mentions(
        &screen,
        &["shows no such effect", "from the wrong side", "reproduce-quick/report.html"],
    );
}

fn every_claim_is_judged_on_enough_games(scratch: &Scratch, claims: &[Row]) {
    assert_eq!(claims.iter().map(|row| &row["claim"]).collect::<Vec<_>>().join(" "), CLAIMS);
    find(claims, "claim=board verdict=consistent engine_dependent=false");
    let random = find(
        claims,
        "claim=full-board-random total=1000000 verdict=consistent engine_dependent=false",
    );
    assert_near(random.number("estimate"), 31_386.0 / 2_704_156.0, random.width());
    find(
        &scratch.table("runs/reproduce-quick/exact.csv"),
        "fact=full_boards_without_a_mill value=31386",
    );
    for row in &claims[1..] {
        assert!(row.number("effective_n") >= row.number("published_n"), "{row:?}");
        assert_mentions(
            &scratch.read(&format!("runs/reproduce-quick/{}/summary.csv", &row["experiment"])),
            &row["cells"].split(' ').collect::<Vec<_>>(),
        );
        if !row["published"].is_empty() {
            let is_predicted = (row.number("predicted_low")..=row.number("predicted_high"))
                .contains(&row.number("published"));
            assert_eq!(&row["verdict"], if is_predicted { "consistent" } else { "differs" });
        }
    }
}

fn the_multiverse_counts_its_own_engines(scratch: &Scratch) {
    let (spread, engines) = (
        scratch.table("runs/reproduce-quick/multiverse/spread.csv"),
        scratch.table("runs/reproduce-quick/multiverse/engines.csv"),
    );
    assert_eq!(spread.len(), 9 + 4);
    for row in &spread {
        let agree =
            engines.iter().filter(|e| e["claim"] == row["claim"] && e["verdict"] == *"consistent");
        assert_eq!(agree.count() as f64, row.number("consistent"));
    }
    let fitted = scratch.table("runs/reproduce-quick/multiverse/fitted.csv");
    assert_eq!(fitted.len(), 9);
    assert_eq!(fitted[0]["engine"], result("multiverse/fitted.csv")[0]["engine"]);
}

fn the_explanations_can_be_played_again(scratch: &Scratch, claims: &[Row], explained: &[Row]) {
    let fitted = scratch.table("runs/reproduce-quick/multiverse/fitted.csv");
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
    assert_eq!([engine, games], [&fitted[0]["engine"], &find(claims, "claim=first-move")["games"]]);
    let again = scratch.csv(&format!("match {engine} {engine} --seed {seed} --games {games}"));
    find(
        &again,
        &format!(
            "metric=first_win_decided cell={} estimate={}",
            &explained[4]["cells"], &explained[4]["estimate"]
        ),
    );
}

fn it_says_where_the_full_run_differs(ran: &Ran, claims: &[Row], explained: &[Row]) {
    let full_run = [result("claims.csv"), result("explanations.csv")].concat();
    let mut others = 0;
    for (row, full) in claims.iter().chain(explained).zip(&full_run) {
        let is_other = row["verdict"] != full["verdict"];
        assert_eq!(row["reason"].contains("The full run"), is_other, "{row:?}");
        others += usize::from(is_other);
    }
    assert_eq!(ran.out.replace('\n', " ").matches(" here, ").count(), others);
}

fn its_figures_are_drawn_from_its_tables(scratch: &Scratch) {
    let drawn = scratch.table("runs/reproduce-quick/figures/parity-sweep-by-depth.csv");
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
    let drawn = figures(scratch, "runs/reproduce-quick").join(" ");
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
    let moves = scratch.table("runs/reproduce-quick/figures/true-first-moves.csv");
    let truth = |point| find(&moves, &format!("variant=Morabaraba first_move={point}"));
    assert_eq!(
        ["a1", "b2", "d1", "d2"].map(|it| truth(it).number("true_score")),
        [1.0, 1.0, 0.5, 0.5]
    );
}

/// Each text of a figure, with the colour of the last line that was drawn before it.
fn colours_in_legend(svg: &str) -> BTreeMap<String, String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let (mut colours, mut last) = (BTreeMap::new(), "");
    for node in document.descendants() {
        last = node.attribute("stroke").unwrap_or(last);
        if node.has_tag_name("text") {
            colours.insert(node.text().unwrap().to_owned(), last.to_owned());
        }
    }
    colours
}

fn its_page_links_each_verdict(scratch: &Scratch, claims: &[Row]) {
    let page = scratch.read("runs/reproduce-quick/report.html");
    assert_mentions(
        &page,
        &["medium against itself", "thought of after v1 had failed", "A sign slip is"],
    );
    assert!(!page.contains("Warning: ") && !page.contains("--opening-turns"));
    for row in claims {
        let section = match &row["experiment"] {
            "" => &row["claim"],
            "parity" => "why-parity-differs",
            experiment => experiment,
        };
        assert_mentions(
            &page,
            &[
                &format!("<a href=\"#{section}\">{}</a>", &row["verdict"]),
                &format!("id=\"{section}\""),
            ],
        );
    }
    let section = |id: &str| {
        page.split_once(&format!("id=\"{id}\"")).unwrap().1.split_once("</section>").unwrap().0
    };
    assert_mentions(
        section("verdicts"),
        &["a board game", "those that are not drawn, did not come out again: we find"],
    );
    assert!(!section("verdicts").contains("consistent with the page"));
    assert_mentions(section("why-parity-differs"), &["at depths 4 and 3", "% at depth 2"]);
    assert_mentions(section("explanations"), &["<a href=\"#multiverse\">first-move, fitted</a>"]);
    assert_mentions(section("multiverse"), &["The fitted engine is v2:"]);
    let colours = |figure| {
        colours_in_legend(&scratch.read(&format!("runs/reproduce-quick/figures/{figure}.svg")))
    };
    let (explained, sweep) = (colours("parity-explained"), colours("parity-sweep-by-depth"));
    assert_eq!(
        [&explained["with the sign slip (v0)"], &explained["our old engine (v1)"]],
        [&sweep["v0"], &sweep["v1"]]
    );
    assert_ne!(sweep["v0"], sweep["v1"]);
    assert_mentions(&page, &["All are in <a href=\"parity-sweep/summary.csv\">"]);
    let full_boards =
        page.split_once("id=\"full-board-random\"").unwrap().1.split_once("</figure>").unwrap().0;
    assert_mentions(
        full_boards,
        &["fill the Morabaraba board?", "They fill it in 1.1", "Share of full boards"],
    );
    scratch.ok("report runs/reproduce-quick");
    assert!(scratch.read("runs/reproduce-quick/report.html") == page);
}

fn its_folder_is_like_any_other(scratch: &Scratch) {
    crate::manual::assert_documented(scratch, "runs/reproduce-quick");
    for table in
        scratch.csv_files("runs/reproduce-quick").keys().filter(|it| !it.starts_with("figures/"))
    {
        let rounded = scratch.csv(&format!("export runs/reproduce-quick/{table} --rounded"));
        assert!(rounded.iter().all(|row| !row.0.contains_key("low")), "{table}");
    }
    scratch.refused("reproduce --out runs/reproduce-quick", &["quick = true", "--force"]);
    scratch.ok("run runs/reproduce-quick/first-move --no-games --out alone");
    scratch.assert_same_tables("alone", "runs/reproduce-quick/first-move");
}
