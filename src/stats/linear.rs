//! The one piece of linear algebra that the fits need: a step of Newton's method.

/// The slope and the curvature of a concave function, such as a log-likelihood.
pub struct NewtonSystem {
    pub slope: Vec<f64>,
    /// Minus the second derivatives, by row. Only the diagonal and what lies below it are read.
    pub curve: Vec<Vec<f64>>,
}

impl NewtonSystem {
    /// The system of a penalty that pulls each parameter back by `strength` times its offset.
    pub fn of_penalty(offsets: impl ExactSizeIterator<Item = f64>, strength: f64) -> Self {
        let size = offsets.len();
        let row =
            |row| (0..size).map(|column| if row == column { strength } else { 0.0 }).collect();
        let slope = offsets.map(|offset| -strength * offset).collect();
        Self { slope, curve: (0..size).map(row).collect() }
    }

    /// The step to the top, by Cholesky's method. `None` if the curvature is not positive definite.
    pub fn step(self) -> Option<Vec<f64>> {
        let Self { slope: mut step, curve: mut factor } = self;
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        for i in 0..step.len() {
            let (above, [row, ..]) = factor.split_at_mut(i) else { unreachable!() };
            for (j, earlier) in above.iter().enumerate() {
                row[j] = (row[j] - dot(&row[..j], earlier)) / earlier[j];
            }
            row[i] = Some(row[i] - dot(&row[..i], row)).filter(|&square| square > 0.0)?.sqrt();
            step[i] = (step[i] - dot(&row[..i], &step)) / row[i];
        }
        for (i, row) in factor.iter().enumerate().rev() {
            let solved = step[i] / row[i];
            step[i] = solved;
            step[..i].iter_mut().zip(row).for_each(|(rest, entry)| *rest -= entry * solved);
        }
        Some(step)
    }
}

/// Moves along a step, but no parameter by more than `most`. Gives the step's greatest part.
pub fn take_step(parameters: &mut [f64], step: &[f64], most: f64) -> f64 {
    let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
    let shortening = (longest / most).max(1.0);
    parameters.iter_mut().zip(step).for_each(|(value, part)| *value += part / shortening);
    longest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::dice::Dice;

    #[test]
    fn the_step_solves_the_system() {
        let mut dice = Dice::new(1);
        for size in 1..20 {
            let mut system = NewtonSystem::of_penalty((0..size).map(|_| dice.uniform()), 0.01);
            for _ in 0..30 {
                let x: Vec<_> = (0..size).map(|_| dice.uniform() - 0.5).collect();
                itertools::iproduct!(0..size, 0..size)
                    .for_each(|(i, j)| system.curve[i][j] += x[i] * x[j]);
            }
            let (slope, curve) = (system.slope.clone(), system.curve.clone());
            let step = system.step().unwrap();
            for (row, slope) in curve.iter().zip(slope) {
                let found: f64 = row.iter().zip(&step).map(|(a, b)| a * b).sum();
                assert!((found - slope).abs() < 1e-12);
            }
        }
        assert_eq!(NewtonSystem::of_penalty([1.0].into_iter(), -1.0).step(), None);
    }
}
