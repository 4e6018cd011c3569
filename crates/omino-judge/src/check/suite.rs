//! The inputs to try, and the search for the first that fails.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::fault::Fault;
use super::rules::Case;
use super::run::Solution;
use super::{built, random, samples};
use crate::{Error, Problem, Result};

/// The inputs to try, in order: the samples, those built to expose the usual mistakes, then random ones.
pub struct Suite {
    problem: Problem,
    samples: Vec<Case>,
    built: Vec<Case>,
    random: usize,
    seed: u64,
}

impl Suite {
    /// The seed chooses the `random` inputs, and no others.
    pub fn new(problem: Problem, random: usize, seed: u64) -> Result<Self> {
        Ok(Self { problem, samples: samples::cases(problem), built: built::cases(problem)?, random, seed })
    }

    /// The numbers of samples, built inputs and random inputs.
    pub fn counts(&self) -> [usize; 3] {
        [self.samples.len(), self.built.len(), self.random]
    }

    /// The number of inputs.
    pub fn total(&self) -> usize {
        self.counts().into_iter().fold(0, usize::saturating_add)
    }

    fn case(&self, index: usize) -> Case {
        if let Some(case) = self.samples.iter().chain(&self.built).nth(index) {
            return case.clone();
        }
        let number = index - self.samples.len() - self.built.len() + 1;
        let origin = format!("random input {number} of seed {}", self.seed);
        Case { origin, cells: random::cells(self.problem, self.seed, number as u64) }
    }

    /// The first input that `solution` fails on, whatever the number of runs at a time.
    pub fn first_fault<E: From<Error> + Send>(
        &self,
        threads: usize,
        solution: &Solution<E>,
    ) -> Result<Option<Fault>, E> {
        let next = AtomicUsize::new(0);
        // The first index that is known to fail. No later one needs a run.
        let end = AtomicUsize::new(self.total());
        let search = |_| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return None;
            }
            if let Some(found) = Fault::find(self.problem, self.case(index), index, solution).transpose() {
                end.fetch_min(index, Ordering::Relaxed);
                return Some((index, found));
            }
        };
        let threads = threads.clamp(1, self.total());
        let found = omino_machine::parallel(threads, 0..threads, search).into_iter().flatten();
        found.min_by_key(|&(index, _)| index).map(|(_, fault)| fault).transpose()
    }
}
