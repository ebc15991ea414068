//! Figures and tables for a paper.

use crate::support::*;

fn with_sweep() -> Scratch {
    let scratch = Scratch::new();
    let axes = "a = ['v1', 'v2']\ndepth = [1, 2, 3]\npieces = [6, 9]\nopening_turns = 2";
    scratch
        .write("it.toml", format!("games = 100\nmetric = 'first_win'\n{axes}"))
        .ok("run it.toml --out out");
    scratch
}

/// As `65.2 (53.4–75.4)`.
fn rounded(row: &Row, dash: &str) -> String {
    let [estimate, low, high] =
        ["estimate", "low", "high"].map(|column| 100.0 * row.number(column));
    format!("{estimate:.1} ({low:.1}{dash}{high:.1})")
}

/// The page's width and height in points, and how many texts it shows.
fn page_of(pdf: &[u8]) -> ([f64; 2], usize) {
    let after =
        |mark: &str| &pdf[memchr::memmem::find(pdf, mark.as_bytes()).unwrap() + mark.len()..];
    let corner = String::from_utf8_lossy(&after("/MediaBox [0 0 ")[..30]);
    let mut lengths = corner.split([' ', ']']).map(|length| length.parse().unwrap());
    let content =
        std::io::read_to_string(flate2::read::ZlibDecoder::new(after("stream\n"))).unwrap();
    after("/FontFile2");
    ([(); 2].map(|()| lengths.next().unwrap()), content.matches(" Tj").count())
}

#[test]
fn chosen_figures_become_pdfs_of_the_size_asked_for() {
    let scratch = with_sweep();
    let printed = |flags: &str| {
        let ran = scratch.ok(&format!("report out --pdf by-depth {flags}"));
        assert_eq!(ran.out.trim(), "out/pdf/by-depth.pdf");
        (page_of(&std::fs::read(scratch.path("out/pdf/by-depth.pdf")).unwrap()), ran.err)
    };
    let (((size, texts), _), ((_, fewer), _)) =
        (printed("--size 6x4in"), printed("--size 6x4in --no-titles"));
    assert!(size == [432.0, 288.0] && fewer == texts - 1);
    assert_near(printed("--size 85mm").0.0[0], 85.0 * 72.0 / 25.4, 0.01);
    assert_mentions(&printed("--size 3x2cm").1, &["raise --size"]);

    scratch.ok("report out");
    assert!(
        scratch.path("out/pdf/by-depth.pdf").exists()
            && !scratch.path("out/pdf/endings.pdf").exists()
    );
    scratch.refused("report out --pdf by-dept", &["Did you mean `by-depth`?"]);
    scratch.refused("report out --pdf all --size 85", &["--size", "85mm"]);
}

#[test]
fn a_rounded_table_has_the_rows_of_the_terminal() {
    let scratch = with_sweep();
    let summary = scratch.table("out/summary.csv");
    let row = find(&summary, "a=v2:depth=3 pieces=9 metric=first_win");
    let markdown = scratch.ok("export out --rounded").out;
    assert_mentions(
        &markdown,
        &[
            "| first win (%) |",
            &format!(
                "| morabaraba:pieces=9 | v2:depth=3 | 100 | {} | {} |",
                &row["distinct_games"],
                rounded(row, "–")
            ),
        ],
    );
    assert_eq!(markdown, scratch.ok("run it.toml --out out --rounded --format markdown").out);
    let latex = scratch.ok("export out/summary.csv --rounded --format latex").out;
    assert_mentions(
        &latex,
        &[r"\toprule", r"first win (\%)", r"\midrule", &rounded(row, "--"), r"\bottomrule"],
    );
    let terminal = scratch.ok("run it.toml --out out").out;
    let table = scratch.ok("export out --rounded --format table").out;
    // A blank line follows, so the terminal has no further row.
    assert_mentions(&terminal, &[&format!("{table}\n")]);
}

#[test]
fn a_summary_is_pivoted_by_any_axis() {
    let scratch = with_sweep();
    let summary = scratch.table("out/summary.csv");
    let cell = |wanted: &str| rounded(find(&summary, wanted), "–");
    let by_depth = scratch.ok("export out --pivot depth").out;
    let line = [1, 2, 3]
        .map(|depth| cell(&format!("a=v1:depth={depth} pieces=9 metric=first_win")))
        .join(" | ");
    assert_mentions(
        &by_depth,
        &[
            "| engine | pieces | depth 1 (%) | depth 2 (%) | depth 3 (%) |",
            &format!("| v1 | 9 | {line} |"),
        ],
    );
    assert_eq!(by_depth.lines().count(), 2 + 4);

    let by_engine = scratch
        .ok("export out --pivot a --where metric=draw --where metric=first_score --where pieces=6")
        .out;
    let line = ["v1", "v2"]
        .map(|engine| cell(&format!("a={engine}:depth=2 pieces=6 metric=first_score")))
        .join(" | ");
    assert_mentions(
        &by_engine,
        &["| depth | metric | v1 (%) | v2 (%) |", &format!("| 2 | first_score | {line} |")],
    );
    scratch.refused("export out --pivot piece", &["--pivot", "Did you mean `pieces`?"]);
}

#[test]
fn a_negative_interval_is_set_without_a_dash() {
    let scratch = Scratch::new();
    scratch.ok("match random easy --games 20 --out out");
    let latex = scratch.ok("export out --rounded --where metric=elo --format latex").out;
    assert_mentions(&latex, &[r"$-$$\infty$ ($-$$\infty$ to $-$"]);
}
