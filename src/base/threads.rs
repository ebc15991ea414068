//! How many threads a job gets.

use std::num::NonZero;

use super::error::{Error, Result};

pub fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// For work that keeps every core busy, where more threads would only get in each other's way.
pub fn busy_threads(wanted: Option<NonZero<usize>>) -> usize {
    let cores = all_cores().get();
    wanted.map_or(cores, |wanted| wanted.get().min(4 * cores))
}

pub fn thread_pool(wanted: Option<NonZero<usize>>) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(busy_threads(wanted)).build();
    pool.map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))
}
