//! What each kind of job says of its methods, and the command that repeats it.

use std::path::Path;

use itertools::{Itertools, chain};

use crate::base::error::Result;
use crate::engine::PlayerName;
use crate::experiment::definition::{BUNDLED_EXPERIMENT, STANDARD, file_name_for};
use crate::game::VariantName;
use crate::render::table::{counted, listed, percent, read_rows};
use crate::run::archive::caveats_of;
use crate::run::store::identity::{Exam, Review, Tuning};
use crate::run::store::{Games, Job, Manifest};
use crate::study::exam::{ExamRow, Questions};
use crate::study::report::RunView;
use crate::study::report::methods::{CommandLine, Methods, games};
use crate::study::reproduce;
use crate::study::review::ReviewRow;
use crate::study::review::judging::TABLES;

/// The sentences, and the command that repeats it if there is one.
type Told = (Vec<String>, Option<CommandLine>);

pub fn methods_of(folder: &Path, manifest: &Manifest) -> Result<Methods> {
    let ours = &format!("millstat {}", manifest.program_version);
    let (sentences, command) = match &manifest.job {
        Job::Run(run) | Job::ReproducePart(run) | Job::Analysis(run) => {
            of_games(folder, manifest, run, ours)?
        }
        Job::Reproduce(run) => return Ok(reproduce::methods(manifest, run)),
        Job::Exam(exam) => of_exam(folder, exam, ours)?,
        Job::Review(review) => of_review(folder, review, ours)?,
        Job::Tuning(tuning) => of_tuning(tuning, ours),
        other => (vec![format!("This {} was made with {ours}.", other.noun())], None),
    };
    Ok(Methods::new(manifest, sentences, command))
}

fn of_games(folder: &Path, manifest: &Manifest, run: &Games, ours: &str) -> Result<Told> {
    let plan = &run.experiment;
    let caveats = caveats_of(folder, manifest);
    let unknown = caveats.is_none().then(|| {
        "Any forfeits or repeated games are not told of here, as the folder does not hold them."
            .into()
    });
    let view = RunView { caveats: caveats.unwrap_or_default(), ..RunView::without_tables(run) };
    let opening = match plan.is_from_file() {
        true => {
            format!("We analysed {} from the file {} with {ours}.", games::size(&view), plan.name)
        }
        false => {
            format!("With {ours} and the seed {}, we played {}.", plan.seed, games::size(&view))
        }
    };
    let part =
        run.shard.if_partial().map(|shard| format!("They are shard {shard} of a larger run."));
    let judged = judge(&read_rows(folder)?);
    let sentences = chain!([opening], part, games::sentences(&view), unknown, judged).collect();
    let again = format!("../{}-again", file_name_for(&plan.name));
    let command = match manifest.job {
        Job::Analysis(_) => {
            let file = if plan.is_from_file() { &plan.name } else { "games.csv" };
            let level = plan.inference.confidence.level();
            Some(CommandLine::new("analyze").with([file]).flag("confidence", [level]))
        }
        _ => manifest.lists(BUNDLED_EXPERIMENT).then(|| {
            CommandLine::new("run")
                .with(["."])
                .flag("out", [again])
                .flag("shard", run.shard.if_partial())
        }),
    };
    Ok((sentences, command))
}

fn of_exam(folder: &Path, exam: &Exam, ours: &str) -> Result<Told> {
    let Exam { variant, seed, engines, inference, .. } = exam;
    let rows: Vec<ExamRow> = read_rows(folder)?;
    let (game, names) =
        (VariantName::new(variant), engines.iter().map(PlayerName::new).collect_vec());
    let built_in = game.meaning().and_then(|&variant| Questions::built_in(variant).ok());
    let is_built_in = built_in.is_some_and(|questions| questions.name() == exam.positions_hash);
    let opening = format!(
        "With {ours} and the seed {seed}, we set {} the same {} of {}, which are {}.",
        listed(engines),
        counted(rows.first().map_or(0, |row| row.total), "position"),
        games::titles([&game].into_iter()),
        if is_built_in { "built into it" } else { "from a file" }
    );
    let level = inference.confidence.level();
    let marking = format!(
        "An answer is wrong if it turns a true win into a draw or a loss, or a true draw into a loss. Shares of wrong answers \
         have {} Wilson intervals, and their differences are paired by position.",
        percent(level)
    );
    let command = CommandLine::new("exam").with(engines).flag("variant", [variant]);
    let command = command.flag("seed", [seed]).flag("confidence", [level]);
    let command = command.flag("positions", (!is_built_in).then_some("FILE"));
    Ok((chain!([opening], games::described(names.iter()), [marking]).collect(), Some(command)))
}

fn judge(rows: &[ReviewRow]) -> Option<String> {
    let judges = rows.iter().map(|row| &*row.judge).unique().collect_vec();
    Some(match judges[..] {
        [] => return None,
        [TABLES] => {
            "Solved tables judged the turns, and a mistake is one that throws away a win or a draw."
                .into()
        }
        _ => format!(
            "The engine {} judged the turns, and a mistake is one that it scores well below its own choice, which is only its opinion.",
            listed(&judges)
        ),
    })
}

fn of_review(folder: &Path, review: &Review, ours: &str) -> Result<Told> {
    let rows: Vec<ReviewRow> = read_rows(folder)?;
    let variants = || rows.iter().map(|row| &row.variant);
    let opening = format!("We reviewed games of {} with {ours}.", games::titles(variants()));
    let level = percent(review.inference.confidence.level());
    let intervals = format!(
        "Any intervals are {level} Wilson intervals that take the games of a pair or an opening as one cluster."
    );
    let command = CommandLine::new("review").with(["FILE"]).flag("variant", &review.variant);
    let command = match rows.iter().any(|row| *row.judge == *TABLES) {
        true => command.flag("tables", ["DIR"]),
        false => command.flag("judge", &review.judge).flag("threshold", review.threshold),
    };
    Ok((
        chain!([opening], games::rules(variants()), judge(&rows), [intervals]).collect(),
        Some(command),
    ))
}

fn of_tuning(tuning: &Tuning, ours: &str) -> Told {
    let Tuning { engine, parameters, variant, opening, opening_turns, games, seed, .. } = tuning;
    let game = VariantName::new(variant);
    let what = format!(
        "With {ours} and the seed {seed}, we tuned {} of {engine} in {} by simultaneous perturbation stochastic \
         approximation (SPSA), over {} with {}.",
        listed(parameters),
        games::titles([&game].into_iter()),
        counted(*games, "game"),
        tuning.openings_in_words(),
    );
    let check = "The tuned engine then played the given one in a match of fresh games, which had no part in the tuning.";
    let given = if opening.starts_with("list-") { "FILE" } else { opening };
    let has_turns = *opening_turns > 0 || opening != STANDARD;
    let refereeing = tuning
        .refereeing
        .given()
        .map(|setting| format!("--{}", setting.trim_end_matches("=true").replace('_', "-")));
    let command = CommandLine::new("tune")
        .flag("engine", [engine])
        .flag("parameter", parameters)
        .flag("variant", [variant])
        .flag("opening", Some(given).filter(|given| !given.is_empty()))
        .flag("opening-turns", has_turns.then_some(opening_turns))
        .with(refereeing)
        .flag("games", [games])
        .flag("seed", [seed])
        .flag("out", ["tuned-again"]);
    (chain!([what], games::rules([&game].into_iter()), [check.into()]).collect(), Some(command))
}
