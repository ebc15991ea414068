//! Which cell of one run goes with which of another.

use itertools::Itertools;

use crate::base::input::split_name;
use crate::experiment::definition::CellInfo;

/// What must be the same of two cells' engines, or `None` where that does not apply to a cell.
type Likeness = fn(&CellInfo) -> Option<[&str; 2]>;

/// Each kind of likeness is tried only on the cells that those before it have left.
const SAME: [Likeness; 1] = [|cell| Some([&cell.a, &cell.b])];
const A_IS_TESTED: [Likeness; 4] = [
    |cell| (cell.a != cell.b).then(|| [split_name(&cell.a).1, &cell.b]),
    |cell| (cell.a != cell.b).then(|| ["", &cell.b]),
    |cell| (cell.a == cell.b).then(|| [split_name(&cell.a).1, ""]),
    |cell| (cell.a == cell.b).then_some(["", ""]),
];
const B_IS_TESTED: [Likeness; 2] =
    [|cell| Some([&cell.a, split_name(&cell.b).1]), |cell| Some([&cell.a, ""])];

/// The numbers of the cells that differ at most in the engine under test, in the order of `after`.
pub fn matched(before: &[CellInfo], after: &[CellInfo]) -> Vec<[usize; 2]> {
    let mut partners = vec![None; after.len()];
    let mut match_by = |likenesses: &[Likeness]| {
        likenesses.iter().map(|&it| match_rest([before, after], it, &mut partners)).sum::<usize>()
    };
    let (same, by_a) = (match_by(&SAME), match_by(&A_IS_TESTED));
    // Beside cells that have the same engines, another `b` is another opponent, but for a round robin.
    let is_round_robin =
        after.iter().any(|cell| cell.a != cell.b && cell.b == after[after.len() - 1].a);
    if same + by_a == 0 || is_round_robin {
        match_by(&B_IS_TESTED);
    }
    partners.into_iter().enumerate().filter_map(|(cell, partner)| Some([partner?, cell])).collect()
}

/// Matches the cells that are alone with their likeness in both runs, and counts them.
fn match_rest<'a>(
    [before, after]: [&'a [CellInfo]; 2],
    likeness: Likeness,
    partners: &mut [Option<usize>],
) -> usize {
    let mut is_taken = vec![false; before.len()];
    partners.iter().flatten().for_each(|&cell| is_taken[cell] = true);
    let key = |cell: &'a CellInfo| Some((cell.setting(), likeness(cell)?));
    let by_key = |cells: &'a [CellInfo], is_taken: Vec<bool>| {
        let free = (0..cells.len()).filter(|&number| !is_taken[number]);
        free.filter_map(|number| Some((key(&cells[number])?, number))).into_group_map()
    };
    let olds = by_key(before, is_taken);
    let news = by_key(after, partners.iter().map(Option::is_some).collect());
    let mut count = 0;
    for (key, news) in news {
        if let (Some(&[old]), &[new]) = (olds.get(&key).map(Vec::as_slice), &news[..]) {
            partners[new] = Some(old);
            count += 1;
        }
    }
    count
}
