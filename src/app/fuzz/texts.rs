//! What people type, and what engines say.

use itertools::Itertools;

use super::target::FuzzTarget;
use crate::engine::uci::{Reply, Server};
use crate::engine::{LoadedSpec, PlayerSpec, Resources};
use crate::experiment::definition::{Experiment, Fields};
use crate::game::{MoveText, parse_turns};
use crate::study::report::figures::PrintSize;
use crate::{EngineSpec, Game, Variant};

pub const NOTATION: FuzzTarget = FuzzTarget {
    name: "notation",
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

pub const SPECS: FuzzTarget = FuzzTarget {
    name: "specs",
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

pub const UCI: FuzzTarget = FuzzTarget {
    name: "uci",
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
