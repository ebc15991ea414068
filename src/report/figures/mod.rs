//! Figures, each drawn from a folder's CSV files and saved with the numbers that it shows.

mod blunders;
mod charts;
mod first_moves;
mod labels;
mod multiverse;
mod questions;
mod series;
mod summary;

use std::path::Path;

use super::{Saved, Table};
use crate::error::Result;

/// Figures show the cells within this many rows of a table.
const MOST_ROWS: usize = 50_000;
const MOST_PANELS: usize = 12;

pub struct Figure {
    /// The stem of its files.
    pub name: String,
    pub caption: String,
    pub svg: String,
    pub data: Table<'static>,
}

/// The figures that the tables in a folder lend themselves to.
pub fn draw(folder: &Path) -> Result<Vec<Figure>> {
    let read = |name: &str| Saved::head(&folder.join(name), MOST_ROWS);
    let (summary, claims) = (read("summary.csv")?, read("claims.csv")?);
    let mut figures = vec![questions::claims(&claims), questions::ratings(&read("ratings.csv")?)];
    figures.extend(first_moves::boards(&summary).into_iter().map(Some));
    figures.extend([
        series::by_effort(&summary).or_else(|| summary::by_cell(&summary)),
        questions::contrasts(&read("contrasts.csv")?),
        summary::endings(&summary),
        series::branching(&read("branching.csv")?),
        series::sprt_path(&read("sprt.csv")?),
    ]);
    figures.extend(
        multiverse::curves(&read("multiverse/engines.csv")?, &claims).into_iter().map(Some),
    );
    figures.extend(blunders::by_effort(&read("blunders.csv")?).map(Some));
    Ok(figures.into_iter().flatten().collect())
}
