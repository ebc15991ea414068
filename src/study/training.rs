//! What v4 learns from: positions with their true values, as the network sees them.
//! `scripts/train_v4.py` reads these files.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use fearless_simd::SimdBase;
use itertools::{Itertools, chain};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::exam::Questions;
use crate::base::cpu::dispatch;
use crate::base::dice::{Dice, Key};
use crate::base::disk::{open_atomically, write_atomically};
use crate::base::error::{OnPath, Result};
use crate::engine::v3::features;
use crate::engine::v4::OpeningBook;
use crate::engine::v4::inputs::{STAGES, active_rows, images_of_rows, stage};
use crate::engine::{LoadedSpec, Resources};
use crate::game::{Game, Position, Symmetry, Turn, Variant};
use crate::solve::Tablebase;

const PLAYERS: [&str; 4] = ["easy", "medium", "v3:nodes=150", "v3:nodes=800"];
/// Longer games only shuffle.
const MOST_TURNS: usize = 70;
const MOST_SUCCESSORS: usize = 10;
const BATCH: u64 = 2000;
/// A stage that games seldom reach gets what so many samples for each game bring.
const SAMPLES_FOR_A_GAME: usize = 12;

struct Sampler<'a> {
    tables: &'a Tablebase,
    players: Vec<LoadedSpec>,
    resources: Resources,
    /// The positions of the exam and all that follow them, up to symmetry.
    kept_out: FxHashSet<Position>,
    is_wanted: [bool; STAGES],
}

/// Writes about `count` samples for each stage, the symmetries of the inputs, and the opening book.
/// The positions of the file `exam` are kept out.
pub fn write_training_data(tables: &Path, exam: &Path, out: &Path, count: usize) -> Result<()> {
    let tables = Tablebase::open(tables)?;
    let (rules, key) = (tables.variant.rules, Key::new(1, "training"));
    fs::create_dir_all(out).on(out)?;
    let book = OpeningBook::pack(&tables)?;

    let exam = Questions::read(&exam.into(), Some(tables.variant), &mut Vec::new())?;
    let exam = exam.all.into_iter().map(|it| it.position);
    let kept_out = exam.flat_map(|it| {
        chain([it], rules.turns(it).into_iter().map(move |turn| rules.after(it, turn)))
    });
    let mut sampler = Sampler {
        tables: &tables,
        players: PLAYERS.iter().map(|name| LoadedSpec::open(name)).try_collect()?,
        resources: Resources::from_environment()?,
        kept_out: kept_out.map(|it| Symmetry::canonical(&rules.board, it).0).collect(),
        is_wanted: [true; STAGES],
    };
    let create = |stage| open_atomically(&out.join(format!("stage-{stage}.bin")));
    let files: Vec<_> = (0..STAGES).map(create).try_collect()?;
    let mut writers = files.iter().map(|file| BufWriter::new(&file.content)).collect_vec();
    let mut written = [0; STAGES];
    for first in (0..(count / SAMPLES_FOR_A_GAME) as u64).step_by(BATCH as usize) {
        let play = |number| sampler.game(&mut key.stream(number));
        let games = (first..first + BATCH).into_par_iter().map(play);
        for (stage, sample) in games.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            writers[stage].write_all(&sample).on(out)?;
            written[stage] += 1;
        }
        sampler.is_wanted = written.map(|so_far| so_far < count);
    }
    writers.into_iter().try_for_each(|mut writer| writer.flush()).on(out)?;
    files.into_iter().try_for_each(|file| file.commit()).on(out)?;
    let images = (0..Symmetry::COUNT).flat_map(|image| images_of_rows(&rules.board, image));
    write_atomically(&out.join("images.bin"), images.flat_map(u16::to_le_bytes).collect_vec())?;
    write_atomically(&out.join("book.bin"), book)
}

impl Sampler<'_> {
    /// The successors of a game's positions, and of some a few random turns away, as a search meets those too.
    fn game(&self, dice: &mut Dice) -> Result<Vec<(usize, Vec<u8>)>> {
        // The values that v4 learns have no limit, but its games have the usual one.
        let mut variant = self.tables.variant;
        variant.rules.three_piece_limit = Variant::default().rules.three_piece_limit;
        let mut engines =
            [(); 2].map(|()| dice.pick(&self.players).build(&variant, &self.resources));
        let (mut game, mut samples) = (Game::new(variant), Vec::new());
        let random_turns = 2 + dice.below(6) as usize;
        // A guided side takes back most of its mistakes, which keeps a game near the line between two results.
        let is_guided = [(); 2].map(|()| dice.chance(0.5));
        while game.outcome().is_none() && game.turns().len() < MOST_TURNS {
            let (position, side) = (game.position(), game.position().side_to_move() as usize);
            let chosen = match game.turns().len() < random_turns || dice.chance(0.04) {
                true => *dice.pick(&game.legal_turns()),
                false => engines[side].choose(&game, dice).unwrap_or(Turn::PASS),
            };
            let is_aside = dice.chance(0.25);
            let parent = if is_aside { self.wander(position, dice) } else { position };
            let valued = self.successors(parent, (!is_aside).then_some(chosen), dice)?;
            let best = valued.iter().min_by_key(|it| it.2).filter(|_| !is_aside && is_guided[side]);
            game.play_legal(best.map_or(chosen, |it| it.0));
            // Where all turns have one value there is less to learn.
            if !valued.iter().map(|it| it.2).all_equal() || dice.chance(0.4) {
                let sample = |(_, after, result)| self.sample(after, result);
                samples.extend(valued.into_iter().filter_map(sample));
            }
        }
        Ok(samples)
    }

    fn wander(&self, mut position: Position, dice: &mut Dice) -> Position {
        let rules = &self.tables.variant.rules;
        for _ in 0..=dice.below(3) {
            let next = rules.after(position, *dice.pick(&rules.turns(position)));
            position = if rules.ending(next).is_none() { next } else { position };
        }
        position
    }

    /// Some turns with the chosen one first, each with its position and that one's result from 0 to 2.
    fn successors(
        &self,
        position: Position,
        chosen: Option<Turn>,
        dice: &mut Dice,
    ) -> Result<Vec<(Turn, Position, u8)>> {
        let rules = &self.tables.variant.rules;
        let mut turns = rules.turns(position);
        if !self.is_wanted[stage(rules, rules.after(position, turns[0]))] {
            return Ok(Vec::new());
        }
        dice.shuffle(&mut turns);
        let value = |turn| {
            let after = rules.after(position, turn);
            let value = self.tables.value_in_reach(after)?;
            Ok((turn, after, (value.result() as i8 + 1) as u8))
        };
        chain(chosen, turns).unique().take(MOST_SUCCESSORS).map(value).collect()
    }

    /// The result, v3's features in a byte each, and the active rows in two each.
    fn sample(&self, position: Position, result: u8) -> Option<(usize, Vec<u8>)> {
        let rules = &self.tables.variant.rules;
        if rules.ending(position).is_some()
            || self.kept_out.contains(&Symmetry::canonical(&rules.board, position).0)
        {
            return None;
        }
        let features = dispatch!(self.resources.cpu, simd => features(simd, rules, position).map(|it| it.to_array()));
        let features = features.as_flattened().iter().map(|&it| it as u8);
        let rows = active_rows(position).into_iter().flat_map(u16::to_le_bytes);
        Some((stage(rules, position), chain!([result], features, rows).collect()))
    }
}
