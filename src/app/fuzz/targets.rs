//! What people type, what engines say, and the files that millstat reads.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::uci::{Reply, Server};
use crate::engine::v3::V3Weights;
use crate::engine::{LoadedSpec, PlayerSpec, Resources};
use crate::experiment::definition::{Experiment, Fields};
use crate::game::{MoveText, Variant, parse_turns, write_turns};
use crate::render::table::{Format, StoredTable};
use crate::run::archive::{AnalysisOptions, ColumnNames, Conversion, analyze, verify};
use crate::run::store::{Journal, read_manifest};
use crate::solve::Tablebase;
use crate::study::report::figures::PrintSize;
use crate::study::report::write_findings;
use crate::{EngineSpec, Game};

/// One parser, as a fuzzer drives it.
pub struct FuzzTarget {
    pub name: &'static str,
    /// How many the tests give it.
    pub mutations: u32,
    /// Good input, to start from.
    pub seeds: &'static [&'static [u8]],
    pub check: fn(&[u8]),
}

pub const TARGETS: [FuzzTarget; 8] = [NOTATION, SPECS, UCI, GAMES, LISTS, MANIFEST, JOURNAL, TABLE];

const NOTATION: FuzzTarget = FuzzTarget {
    name: "notation",
    mutations: 5000,
    seeds: &[
        b"1. a1 G7 2. b2 g4 3.c3 xg4 a4-a7xd2",
        b"1. 19 10 {why?} 2. 20!? (2. 5 $4) 2... 9 ; no\n3. 21x9 pass 1/2-1/2",
        b"a1,d2/b4/10,11/second",
        b"b2,d6,f4/b4,c3,e5,f6/0,0/first",
        b"-/-/5,5/first",
        b"O*O*****/***O**@*/@***@*** w m p 3 0 3 0 0 0 -1 -1 -1 -1 0 0 1 ids:nodes",
    ],
    check: |bytes| {
        let text = &*String::from_utf8_lossy(bytes);
        let variant = Variant::family().nth(text.len() % Variant::family().count()).unwrap();
        if let Ok(MoveText { turns, .. }) = MoveText::parse(text) {
            assert_eq!(parse_turns(&turns.iter().join(" ")).unwrap(), turns);
            let mut game = Game::new(variant);
            for turn in turns {
                assert_eq!(game.legal_turns().contains(&turn), game.play(turn).is_ok());
            }
        }
        if let Ok(position) = variant.position(text) {
            assert_eq!(variant.position(&position.to_string()).unwrap(), position);
            assert_eq!(variant.position(&position.fen()).unwrap(), position);
            let analysis =
                "v2:depth=1".parse::<EngineSpec>().unwrap().analyse(&variant, position).unwrap();
            assert_eq!(analysis.best.is_empty(), variant.perft(position, 1) == 0);
        }
    },
};

const SPECS: FuzzTarget = FuzzTarget {
    name: "specs",
    mutations: 5000,
    seeds: &[
        b"v2:depth=3,mill=-20,noise=0.25,ties=first",
        b"v3:nodes=1e3,depth=9,pruning=false",
        b"random:by=turn",
        b"85x60mm",
        b"Nine Men's Morris (fly_at=0, blocked=passes)",
        b"morabaraba:diagonals=moves-only,pieces=9,protection=none,turn_limit=50",
        b"a = ['v1', 'easy']\ndepth = [1, 2]\nsprt = [0, 5]\n[[claim]]\nname = 'x'\nmetric = 'draw'\nabove = 0\ncells = { depth = 1 }",
        b"engines = ['v1', 'x']\nvariant = 'y'\n[external.x]\ncommand = 'c'\n[variants.y]\nbase = 'triodi'\npieces = 4",
    ],
    check: |bytes| {
        let text = &*String::from_utf8_lossy(bytes);
        let _ = text.parse::<PrintSize>();
        if let Ok(engine) = text.parse::<PlayerSpec>() {
            assert_eq!(engine.to_string().parse::<PlayerSpec>().unwrap().to_string(), engine.to_string());
        }
        if let Ok(variant) = Variant::from_any_name(text) {
            assert_eq!(variant.to_string().parse::<Variant>().unwrap(), variant);
            assert_eq!(Variant::from_any_name(&variant.title()).unwrap(), variant);
        }
        if let Ok(experiment) = Fields::parse(text, "fuzz").and_then(|fields| Experiment::new(&fields)) {
            experiment.plan.check().unwrap();
        }
    },
};

const UCI: FuzzTarget = FuzzTarget {
    name: "uci",
    mutations: 2000,
    seeds: &[
        b"info depth 4 score cp 7 nodes 985 bestmove c3\ninfo string sanmill_error bad",
        b"position startpos moves a1 g7 a4 d2 a7 xd2 b2",
        b"setoption name PiecesCount value 9\nposition startpos moves a1 g7 a4 d2 a7",
        b"position fen O*O*****/***O**@*/@***@*** w m s 3 0 3 0 0 0 -1 -1 -1 -1 0 0 1 moves d5-a1",
        b"setoption name Variant value triodi:pieces=3\ngo depth 2 nodes 50",
    ],
    check: |bytes| {
        // Halted, so that no search takes long.
        let resources = Resources::default();
        resources.halt();
        let mut server =
            Server::new(LoadedSpec::open("random").unwrap(), Variant::default(), 1, resources);
        for line in String::from_utf8_lossy(bytes).lines() {
            assert!(Reply::parse(line).into_best_move().is_none_or(|text| line.contains(&text)));
            server.answer(line);
        }
        assert_ne!(Reply::parse(&server.answer("go")), Reply::Other);
    },
};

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

const GAMES: FuzzTarget = FuzzTarget {
    name: "games",
    mutations: 500,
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
        let options = AnalysisOptions {
            names: names.clone(),
            player: "Bo",
            confidence: None,
            is_pooled: false,
            threads: 1,
        };
        if let Ok(analysis) = analyze(&path.as_path().into(), &options) {
            write_findings(&analysis.findings, &mut std::io::sink()).unwrap();
        }
        let verified = |path: &Path| {
            verify(&path.into(), Some(Variant::default()), 1, &mut Vec::new(), |_, _| {})
                .map(|it| (it.games, it.right))
        };
        let [pgn, csv] = ["out.pgn", "out.csv"].map(|name| path.with_file_name(name));
        let convert = |from: &Path, to: &Path| {
            Conversion { from: &from.into(), names: &names, variant: None, threads: 1 }
                .write(to, true)
        };
        if let Ok(there) = convert(&path, &pgn) {
            let back = convert(&pgn, &csv).unwrap();
            assert_eq!(back.games, there.games);
            assert_eq!(verified(&pgn).unwrap(), verified(&csv).unwrap());
        }
        let _ = verified(&path);
    },
};

/// Openings, weights and stored tables.
const LISTS: FuzzTarget = FuzzTarget {
    name: "lists",
    mutations: 1000,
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

const MANIFEST: FuzzTarget = FuzzTarget {
    name: "manifest",
    mutations: 1000,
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

const JOURNAL: FuzzTarget = FuzzTarget {
    name: "journal",
    mutations: 1000,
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
        let Ok(journal) = Journal::open_to_read(&saved("journal", "journal.bin", &bytes)) else {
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

const TABLE: FuzzTarget = FuzzTarget {
    name: "table",
    mutations: 300,
    seeds: data!["released/2431e81/tables/1+3-1+3.table"],
    check: |bytes| {
        let index = include_bytes!("../../../tests/data/released/2431e81/tables/tables.json");
        saved("table", "tables.json", index);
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
