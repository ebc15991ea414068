//! Files of many batches and blocks, which threads read and write side by side.

use std::io::Read;

use itertools::Itertools;

use crate::support::{Scratch, assert_mentions};

fn bytes(scratch: &Scratch, name: &str) -> Vec<u8> {
    std::fs::read(scratch.path(name)).unwrap()
}

#[test]
fn gzipped_games_are_one_stream_that_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let play = "match random random --games 5000";
    scratch.ok(&format!("{play} --out plain"));
    for threads in [1, 5] {
        scratch.ok(&format!("{play} --games-format csv.gz --threads {threads} --out {threads}"));
    }
    let packed = bytes(&scratch, "5/games.csv.gz");
    assert!(packed == bytes(&scratch, "1/games.csv.gz"));
    // This decoder stops after one stream, and checks its length and its checksum.
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_end(&mut unpacked).unwrap();
    assert!(unpacked.len() > 3_000_000 && unpacked == bytes(&scratch, "plain/games.csv"));
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_of_several_groups_has_every_row_in_order_on_any_number_of_threads() {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::record::RowAccessor;
    let scratch = Scratch::new();
    scratch.ok("match random random --games 700 --out run");
    scratch.ok("positions run --out it.csv");
    for threads in [1, 5] {
        scratch.ok(&format!("positions run --threads {threads} --out {threads}.parquet"));
    }
    assert!(bytes(&scratch, "1.parquet") == bytes(&scratch, "5.parquet"));
    let reader = SerializedFileReader::try_from(scratch.path("5.parquet").as_path()).unwrap();
    assert!(reader.num_row_groups() > 1);
    let text = scratch.read("it.csv").replace(['"', '\''], "");
    for (row, line) in reader.into_iter().map(Result::unwrap).zip_eq(text.lines().skip(1)) {
        let [game, turn] = [0, 1].map(|column| row.get_long(column).unwrap());
        let [position, played] = [2, 3].map(|column| row.get_string(column).unwrap());
        assert!(line.starts_with(&format!("{game},{turn},{position},{played},")), "{line}");
    }
}

#[test]
fn an_archive_with_bad_games_reads_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.ok("match random random --games 2000 --out run");
    scratch.ok("convert run/games.csv whole.pgn");
    let whole = scratch.read("whole.pgn");
    let spoilt = |(number, game): (usize, &str)| {
        let game = game.lines().filter(|line| !line.starts_with("[Game ")).join("\n");
        let bad_turn = if number % 450 == 7 { "\n1. z9 " } else { "\n1. " };
        format!("[Event {}\n", game.replace("\n1. ", bad_turn))
    };
    let games = whole.split("[Event ").skip(1).enumerate();
    scratch.write("club.pgn", games.map(spoilt).join(""));
    let read = |threads: u32| {
        let ran = ["analyze club.pgn", "verify club.pgn", "convert club.pgn club.csv --force"]
            .map(|command| scratch.run(&format!("{command} --threads {threads}")));
        (ran.map(|ran| (ran.status, ran.out, ran.err)), scratch.read("club.csv"))
    };
    let (alone, together) = (read(1), read(5));
    assert!(alone == together);
    assert_mentions(&alone.0[1].1, &["5 of 2,000 games are wrong"]);
    let numbers =
        scratch.table("club.csv").iter().map(|row| row.number("game") as u32).collect_vec();
    assert_eq!(numbers, (0..1995).collect_vec());
}

#[test]
fn of_several_bad_rows_the_first_is_named() {
    let scratch = Scratch::new();
    let row = |line| match line {
        30_000 => "Ada,Bo,perhaps\n",
        30_001 | 50_000 => "Ada,Bo,first,beyond\n",
        _ => "Ada,Bo,first\n",
    };
    scratch.write("club.csv", format!("first,second,result\n{}", (2..60_000).map(row).join("")));
    scratch.refused("analyze club.csv --threads 5", &["club.csv:30000:", "perhaps"]);
}
