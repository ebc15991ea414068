//! The files that millstat reads.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::target::FuzzTarget;
use crate::engine::v3::V3Weights;
use crate::experiment::definition::{Experiment, Fields};
use crate::game::{Variant, write_turns};
use crate::render::table::{Format, StoredTable};
use crate::run::archive::{AnalysisOptions, ColumnNames, analyze, convert, verify};
use crate::run::store::{Journal, read_manifest};
use crate::solve::Tablebase;
use crate::study::report::write_findings;

macro_rules! data {
    ($($name:literal),*) => { &[$(include_bytes!(concat!("../../../tests/data/", $name))),*] };
}

/// A folder of a target's own.
pub fn scratch(target: &str) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("millstat-{}-{target}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn saved(target: &str, name: &str, bytes: &[u8]) -> PathBuf {
    let path = scratch(target).join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

pub const GAMES: FuzzTarget = FuzzTarget {
    name: "games",
    seeds: data![
        "people/tagged-game.pgn",
        "people/numbered-points.txt",
        "people/position.fen",
        "people/resigned.csv",
        "people/agents-utilities.csv",
        "people/name-case.csv",
        "people/saved-at-name.csv",
        "people/winner-letter.csv"
    ],
    check: |bytes| {
        let (path, names) = (saved("games", "input", bytes), ColumnNames::default());
        if let Ok(analysis) = analyze(
            &path.as_path().into(),
            &AnalysisOptions {
                names: names.clone(),
                player: "Bo",
                confidence: None,
                is_pooled: false,
            },
        ) {
            write_findings(&analysis.findings, &mut std::io::sink()).unwrap();
        }
        let verified = |path: &Path| {
            verify(&path.into(), Some(Variant::default()), &mut Vec::new(), |_, _| {})
                .map(|it| (it.games, it.right))
        };
        let [pgn, csv] = ["out.pgn", "out.csv"].map(|name| path.with_file_name(name));
        if let Ok(there) = convert(&path.as_path().into(), &pgn, &names, None, true) {
            assert_eq!(
                convert(&pgn.as_path().into(), &csv, &names, None, true).unwrap().games,
                there.games
            );
            assert_eq!(verified(&pgn).unwrap(), verified(&csv).unwrap());
        }
        let _ = verified(&path);
    },
};

/// Openings, weights and stored tables.
pub const LISTS: FuzzTarget = FuzzTarget {
    name: "lists",
    seeds: data![
        "released/2431e81/book.txt",
        "released/2431e81/weights.csv",
        "released/2431e81/league/ratings.csv",
        "people/tagged-game.pgn"
    ],
    check: |bytes| {
        let path = saved("lists", "list.txt", bytes);
        let mut fields = Fields::parse("a = 'random'", "fuzz").unwrap();
        fields.set_flag("opening", Some(path.display()));
        let _ = Experiment::new(&fields);
        if let Ok(weights) = V3Weights::parse(&String::from_utf8_lossy(bytes), "fuzz") {
            assert_eq!(V3Weights::parse(&weights.to_string(), "fuzz").unwrap(), weights);
        }
        let _ = StoredTable::read(&path.as_path().into(), &[])
            .map(|stored| stored.table().into_text(Format::Latex));
    },
};

pub const MANIFEST: FuzzTarget = FuzzTarget {
    name: "manifest",
    seeds: data!["released/2431e81/finished/manifest.json", "released/2431e81/sprt/manifest.json"],
    check: |bytes| {
        saved("manifest", "manifest.json", bytes);
        if let Ok(Some(manifest)) = read_manifest(&scratch("manifest")) {
            assert_eq!(manifest.relation(&manifest).difference(), None);
            let plan = &manifest.job.plan();
            plan.cells.iter().for_each(|cell| {
                _ = (plan.opening_lengths(cell), plan.groups(cell), cell.describe())
            });
        }
    },
};

pub const JOURNAL: FuzzTarget = FuzzTarget {
    name: "journal",
    seeds: data!["released/2431e81/sprt/journal.bin"],
    check: |bytes| {
        const FIRST_BLOCK: usize = 27;
        // With its length and checksum put right, the damage reaches the games.
        let mut bytes = bytes.to_vec();
        if let Some(block) =
            bytes.get_mut(FIRST_BLOCK..).filter(|block| block.len() >= 32 && block.len() % 4 > 0)
        {
            let length = (block.len() as u32 - 32).to_le_bytes();
            block[8..12].copy_from_slice(&length);
            let checksum = xxh3_64(&block[8..]).to_le_bytes();
            block[..8].copy_from_slice(&checksum);
        }
        let Ok(journal) = Journal::open(&saved("journal", "journal.bin", &bytes), false) else {
            return;
        };
        for cell in journal.cells() {
            let Ok(read) = journal.read(cell, 0..journal.block_end(cell, 0).unwrap_or(0)) else {
                continue;
            };
            read.pairs().for_each(|pair| write_turns(pair.turns[0], &mut String::new()));
        }
    },
};

pub const TABLE: FuzzTarget = FuzzTarget {
    name: "table",
    seeds: data!["released/2431e81/tables/1+3-1+3.table"],
    check: |bytes| {
        saved(
            "table",
            "tables.json",
            include_bytes!("../../../tests/data/released/2431e81/tables/tables.json"),
        );
        // With its checksum put right, the damage reaches the header and the values.
        let rest = bytes.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        let sealed =
            [format!("millstat table 1 {:016x}\n", xxh3_64(rest)).as_bytes(), rest].concat();
        saved("table", "1+3-1+3.table", if bytes.len() % 4 == 0 { bytes } else { &sealed });
        let Ok(tables) = Tablebase::open_whole(&scratch("table")) else { return };
        for points in ["b2/d2", "b2/c3", "b2/f6", "d2/b2", "d2/d6", "d2/d3"] {
            let _ = tables.value(tables.variant.position(&format!("{points}/3,3/first")).unwrap());
        }
    },
};
