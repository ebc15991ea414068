//! Asking a program for some turns against random play, so that a later run can tell whether it has changed.

use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::base::dice::Key;
use crate::engine::{Clock, Engine, LoadedSpec, Resources, TimeLeft, play_randomly, take_turn};
use crate::experiment::definition::Cell;
use crate::game::{Game, Side, Variant};
use crate::run::store::{ProgramTraces, SampleTurns};

/// A sample has the least of both, and then more for as long as its time lasts.
const LEAST_GAMES: u64 = 2;
const LEAST_ANSWERS: usize = 3;
pub(super) const SAMPLE_TIME: Duration = Duration::from_millis(500);
const MOST_GAMES: u64 = 10;
const MOST_ANSWERS: usize = 40;

/// Of each program's first sitting, if it repeats them.
pub fn sample_turns<'a>(
    sittings: impl Iterator<Item = Sitting<'a>>,
    resources: &Resources,
) -> ProgramTraces {
    let named = sittings.filter_map(|sitting| {
        let program = sitting.spec.custom()?;
        (sitting.spec.is_program() && !program.is_timed()).then(|| (program.name(), sitting))
    });
    let samples = named
        .unique_by(|(name, _)| *name)
        .filter_map(|(name, sitting)| Some((name.to_owned(), sitting.sample(resources)?)));
    ProgramTraces { sample_turns: samples.collect(), ..ProgramTraces::default() }
}

/// An engine with its settings, and what it plays.
pub struct Sitting<'a> {
    pub spec: &'a LoadedSpec,
    pub variant: Variant,
    pub clock: Option<Clock>,
}

impl<'a> Sitting<'a> {
    pub fn both_in(cell: &'a Cell) -> impl Iterator<Item = Self> {
        let seats = [&cell.a, &cell.b].into_iter().zip(cell.clocks());
        seats.map(|(spec, clock)| Self { spec, variant: cell.variant, clock })
    }

    fn sample(&self, resources: &Resources) -> Option<SampleTurns> {
        let (mut engine, began) = (self.spec.build(&self.variant, resources), Instant::now());
        let has_time = || began.elapsed() < SAMPLE_TIME;
        let games: Vec<_> = (0..MOST_GAMES)
            .take_while(|&number| number < LEAST_GAMES || has_time())
            .map(|number| {
                let answers = self.answers(engine.as_mut(), number, resources).enumerate();
                let in_time =
                    answers.take_while_inclusive(|it| it.0 + 1 < LEAST_ANSWERS || has_time());
                in_time.map(|(_, answer)| answer).collect()
            })
            .collect::<Option<_>>()?;
        drop(engine);
        self.repeats(&games, resources).then(|| SampleTurns {
            asked: self.describe(),
            games: games.iter().map(|answers| answers.join(" ")).collect(),
        })
    }

    /// In a new process, in another order, and while it is held up as on a slower machine.
    fn repeats(&self, games: &[Vec<String>], resources: &Resources) -> bool {
        let mut engine = self.spec.build(&self.variant, &resources.holding_programs_up());
        games.iter().enumerate().rev().all(|(number, earlier)| {
            let again = self.answers(engine.as_mut(), number as u64, resources);
            again.take(earlier.len()).eq(earlier.iter().cloned().map(Some))
        })
    }

    /// Each has a turn with any score, which shows more edits. It is `None` for a forfeit.
    fn answers(
        &self,
        engine: &mut dyn Engine,
        number: u64,
        resources: &Resources,
    ) -> impl Iterator<Item = Option<String>> {
        let (mut game, mut dice) =
            (Game::new(self.variant), Key::new(0, "sample turns").stream(number));
        engine.new_game();
        let answer = move || {
            while game.outcome().is_none()
                && (game.sits_out() || game.position().side_to_move() != Side::of_game(number))
            {
                play_randomly(resources.cpu, &mut game, 1, &mut dice);
            }
            if game.outcome().is_some() {
                return None;
            }
            self.time_left().inspect(|&time| engine.watch_clock(time));
            if take_turn(engine, &mut game, &mut dice).is_some() {
                return Some(None);
            }
            let score = engine.remarks().score.map(|score| format!("({score})"));
            Some(game.turns().last().map(|turn| format!("{turn}{}", score.unwrap_or_default())))
        };
        std::iter::from_fn(answer).take(MOST_ANSWERS)
    }

    /// A short clock shows as well as a long one whether it goes by the time.
    fn time_left(&self) -> Option<TimeLeft> {
        let Clock { base, increment } = self.clock?;
        let own = base.min(Duration::from_secs(1));
        Some(TimeLeft {
            own,
            increment,
            opponent: own,
            opponent_increment: increment,
            margin: Duration::from_secs(10),
            turns_to_go: None,
        })
    }

    fn describe(&self) -> String {
        let settings = self.spec.custom().into_iter().flat_map(|it| it.settings());
        let settings = settings.map(|(key, value)| format!(", {key}={value}")).join("");
        let clock = self.clock.map(|clock| format!(", at {clock}")).unwrap_or_default();
        format!("{}{settings}{clock}", self.variant)
    }
}
