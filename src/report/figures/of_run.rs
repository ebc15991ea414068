//! Which figures a run gets.

use std::path::Path;

use super::figure::Figure;
use super::{first_moves, questions, series, summary};
use crate::error::Result;
use crate::table::read_rows;

pub fn of_run(folder: &Path) -> Result<Vec<Figure>> {
    let cells = read_rows(folder)?;
    let mut figures =
        vec![questions::claims(&read_rows(folder)?), questions::ratings(&read_rows(folder)?)];
    figures.extend(first_moves::boards(&cells).into_iter().map(Some));
    figures.extend([
        series::by_effort(&cells).or_else(|| summary::by_cell(&cells)),
        questions::contrasts(&read_rows(folder)?),
        summary::endings(&cells),
        series::branching(&read_rows(folder)?),
        series::sprt_path(&read_rows(folder)?),
    ]);
    Ok(figures.into_iter().flatten().collect())
}
