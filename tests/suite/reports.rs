//! Figures, the page and exported tables.

use crate::support::*;

/// The names of a folder's figures, each of which must be well-formed and have its table.
pub fn figures(scratch: &Scratch, folder: &str) -> Vec<String> {
    let tables = scratch.csv_files(&format!("{folder}/figures"));
    let check = |(name, table): (String, String)| {
        let name = name.trim_end_matches(".csv").to_owned();
        let svg = scratch.read(&format!("{folder}/figures/{name}.svg"));
        roxmltree::Document::parse(&svg).unwrap();
        assert!(!rows(&table).is_empty() && !svg.contains("NaN"), "{name}");
        name
    };
    let page = scratch.read(&format!("{folder}/report.html"));
    assert!(["src=", "<link", "url(", "href=\"h"].iter().all(|outside| !page.contains(outside)));
    tables.into_iter().map(check).collect()
}

#[test]
fn a_users_experiment_gets_the_figures_that_suit_it() {
    let cases: &[(&str, &[&str])] = &[
        ("a = 'v2'\ndepth = [1, 2, 3]\npieces = [6, 9]", &["by-depth", "endings"]),
        (
            "engines = ['easy', 'random', 'v1:depth=1']",
            &["endings", "estimates", "head-to-head", "ratings"],
        ),
        ("a = 'easy'\nb = 'random'\nsprt = [0, 100]", &["endings", "estimates", "sprt"]),
        (
            "a = 'easy'\nopening = ['a1', 'd2']\nbranching = true",
            &["branching", "endings", "estimates", "first-move-1"],
        ),
        ("a = 'v1:depth=1'\nturn_limit = 1", &["endings", "estimates"]),
    ];
    for (text, expected) in cases {
        let scratch = Scratch::new();
        scratch.write("it.toml", format!("games = 40\n{text}")).ok("run it.toml --out out");
        scratch.ok("report out");
        scratch.ok("report out");
        assert_eq!(figures(&scratch, "out"), *expected);
        scratch.ok("run it.toml --out out --resume");
    }
}

#[test]
fn a_report_opens_with_the_question_the_answer_and_the_figure_of_the_named_metric() {
    let scratch = Scratch::new();
    let contrast = "[[contrast]]\nname = 'more pieces'\nmetric = 'turns'\ncells = { pieces = 9 }\nminus = { pieces = 5 }";
    for (keys, expected) in [
        ("", ["What is the mean length in turns?", "The mean length in turns is"]),
        (
            "question = 'How long?'\nanswer = 'Longer by {more pieces}.'",
            ["<h2>How long?</h2>", "Longer by "],
        ),
    ] {
        scratch.write(
            "it.toml",
            format!(
                "a = 'easy'\ngames = 40\npieces = [5, 9]\nmetric = 'turns'\n{keys}\n{contrast}"
            ),
        );
        scratch.ok("run it.toml --out out");
        scratch.ok("report out");
        let page = scratch.read("out/report.html");
        assert_mentions(
            page.split_once("</figure>").unwrap().0,
            &[expected[0], expected[1], "Mean length in turns"],
        );
        assert!(
            page.contains("engine = easy")
                && !page.contains("v2:depth=2")
                && !page.contains("{more")
        );
    }
    let difference = scratch.table("out/contrasts.csv")[0].number("estimate");
    assert_mentions(&scratch.read("out/report.html"), &[&format!("Longer by {difference:.1} (")]);
    let (drawn, summary) =
        (scratch.table("out/figures/estimates.csv"), scratch.table("out/summary.csv"));
    assert_eq!(drawn[0]["estimate"], find(&summary, "pieces=5 metric=turns")["estimate"]);
    scratch.write(
        "it.toml",
        format!("a = 'easy'\npieces = [5, 9]\nanswer = '{{more piece}}'\n{contrast}"),
    );
    scratch.refused("run it.toml", &["it.toml:3", "Did you mean `more pieces`?"]);
}

#[test]
fn a_figures_table_holds_the_numbers_of_the_summary() {
    let scratch = Scratch::new();
    scratch.write("it.toml", "games = 40\na = 'v2'\ndepth = [1, 2, 3]").ok("run it.toml --out out");
    scratch.ok("report out");
    let (drawn, summary) =
        (scratch.table("out/figures/by-depth.csv"), scratch.table("out/summary.csv"));
    let (drawn, measured) =
        (find(&drawn, "depth=2"), find(&summary, "a_depth=2 metric=first_win_decided"));
    assert!(["estimate", "low", "high"].iter().all(|column| drawn[column] == measured[column]));
}

#[test]
fn the_page_replays_the_same_games_whether_or_not_they_were_kept() {
    let scratch = Scratch::new();
    for flags in ["--out kept", "--out bare --no-games"] {
        scratch.ok(&format!("match random random --games 1000 {flags}"));
    }
    let [kept, bare] = ["kept", "bare"].map(|folder| {
        scratch.ok(&format!("report {folder}"));
        scratch.read(&format!("{folder}/report.html"))
    });
    assert!(kept == bare);
    let games = scratch.table("kept/games.csv");
    let shortest = games.iter().min_by_key(|game| game.number("turns") as u32).unwrap();
    let full = games.iter().find(|game| game["ending"] == *"full-board").unwrap();
    assert_mentions(
        &kept,
        &[
            "A typical game",
            &format!("game {})", &shortest["game"]),
            &format!("game {})", &full["game"]),
        ],
    );
}

#[test]
fn users_text_stays_text_in_every_format() {
    let (scratch, name) = (Scratch::new(), r"=<script>&_$\|");
    scratch
        .write("games.csv", format!("first,second,result\n{name},b,1-0\nb,c,0-1\nc,{name},1-0\n"))
        .ok("analyze games.csv --out out");
    scratch.ok("report out");
    figures(&scratch, "out");
    let page = scratch.read("out/report.html");
    assert!(page.contains("=&lt;script&gt;&amp;") && page.matches("<script>").count() == 1);
    find(&scratch.table("out/ratings.csv"), &format!("games=2 engine='{name}"));

    let export = |format: &str| {
        scratch.ok(&format!("export out/summary.csv --where metric=a_score --columns a,total,low --format {format}")).out
    };
    let json: serde_json::Value = serde_json::from_str(&export("json")).unwrap();
    assert_eq!(
        (&json[0]["a"], &json[0]["total"], json[0]["low"].is_f64()),
        (&name.into(), &1.into(), true)
    );
    assert_mentions(&export("markdown"), &[r"| =\<script\>\&\_\$\\\| | 1 |"]);
    assert_mentions(
        &export("latex"),
        &[r"\begin{tabular}{lrr}", r"=$<$script$>$\&\_\$\textbackslash{}$|$ & 1 &"],
    );
}

#[test]
fn an_effort_at_its_default_is_drawn_although_the_name_leaves_it_out() {
    let scratch = Scratch::new();
    let variant = "five-mens-morris:turn_limit=8";
    scratch.write(
        "it.toml",
        format!(
            "games = 2\nvariant = '{variant}'\na = 'mcts'\nb = 'random'\nplayouts = [1, 10, 1000]"
        ),
    );
    scratch.ok("run it.toml --out out");
    scratch.ok("report out");
    let dots = scratch.table("out/figures/by-playouts.csv");
    assert_eq!(dots.iter().map(|dot| &dot["playouts"]).collect::<Vec<_>>(), ["1", "10", "1000"]);
}
