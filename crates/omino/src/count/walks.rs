//! What the two engines that walk trees share: tasks for threads, and sampling by walking a task a second time.
//!
//! A task meets its regions in a fixed order. So once the tasks' counts are known, a uniform number below their sum
//! names a task and a rank in it, and only the tasks that were drawn are walked again.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use super::{Cells, Sizes};
use crate::control::Context;
use crate::{Progress, Result};

pub trait Walks: Sync {
    /// A thread's own state.
    type Walker: Send;

    fn tasks(&self) -> usize;

    fn walker(&self) -> Self::Walker;

    fn walk(&self, walker: &mut Self::Walker, task: usize, tally: &mut Tally) -> Result<()>;
}

/// Takes the regions of one task.
#[derive(Default)]
pub struct Tally {
    by_size: Vec<u64>,
    seen: u64,
    /// The ranks of the regions to keep, highest first.
    wanted: Vec<u64>,
    picked: Vec<Cells>,
}

impl Tally {
    /// Takes `count` regions of a size. `nth` makes one of them.
    #[inline(always)]
    pub fn add(&mut self, size: usize, count: u64, mut nth: impl FnMut(u64) -> Cells) {
        while let Some(rank) = self.wanted.pop_if(|rank| *rank < self.seen + count) {
            self.picked.push(nth(rank - self.seen));
        }
        if self.by_size.len() <= size {
            self.by_size.resize(size + 1, 0);
        }
        self.seen += count;
        self.by_size[size] += count;
    }
}

/// Runs a walking engine on threads.
pub struct Runner<'a, W> {
    pub walks: W,
    pub threads: usize,
    pub context: &'a Context<'a>,
}

impl<W: Walks> Runner<'_, W> {
    /// The counts by size, and the threads' walkers.
    pub fn count(&self) -> Result<(Sizes, Vec<W::Walker>)> {
        let (tallies, walkers) = self.run(self.walks.tasks(), [0.0, 1.0], |task| (task, Vec::new()))?;
        let mut sizes = Sizes::new();
        for (size, &count) in
            tallies.iter().flat_map(|tally| tally.by_size.iter().enumerate()).filter(|(_, count)| **count > 0)
        {
            *sizes.entry(size).or_default() += count;
        }
        Ok((sizes, walkers))
    }

    /// Empty if there is no region.
    pub fn sample(&self, samples: usize, rng: &mut Rng) -> Result<Vec<Cells>> {
        let (tallies, _) = self.run(self.walks.tasks(), [0.0, 0.5], |task| (task, Vec::new()))?;
        let mut before = vec![0u128];
        tallies.into_iter().for_each(|tally| before.push(before[before.len() - 1] + u128::from(tally.seen)));
        let total @ 1.. = before[before.len() - 1] else { return Ok(Vec::new()) };
        let mut ranks: Vec<_> = (0..samples).map(|_| rng.u128(..total)).collect();
        ranks.sort_unstable();
        let task_of = |rank: u128| before.partition_point(|&before| before <= rank) - 1;
        let groups: Vec<_> = ranks.chunk_by(|&one, &other| task_of(one) == task_of(other)).collect();
        let (tallies, _) = self.run(groups.len(), [0.5, 1.0], |group| {
            let task = task_of(groups[group][0]);
            (task, groups[group].iter().rev().map(|rank| (rank - before[task]) as u64).collect())
        })?;
        let mut regions: Vec<_> = tallies.into_iter().flat_map(|tally| tally.picked).collect();
        // Swaps are drawn in 64 bits, so that a seed means the same on every machine.
        (1..regions.len()).for_each(|last| regions.swap(last, rng.u64(..=last as u64) as usize));
        Ok(regions)
    }

    /// `job` gives each job's task and wanted ranks. Progress goes from `from` to `to`.
    fn run(
        &self,
        jobs: usize,
        [from, to]: [f64; 2],
        job: impl Fn(usize) -> (usize, Vec<u64>) + Sync,
    ) -> Result<(Vec<Tally>, Vec<W::Walker>)> {
        let (next, done, threads) = (AtomicUsize::new(0), AtomicUsize::new(0), self.threads.min(jobs).max(1));
        let shares = self.context.parallel(threads, 0..threads, |_| {
            let (mut walker, mut tallies) = (self.walks.walker(), Vec::new());
            for index in
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < jobs)
            {
                self.context.check()?;
                let (task, wanted) = job(index);
                let mut tally = Tally { wanted, ..Tally::default() };
                self.walks.walk(&mut walker, task, &mut tally)?;
                tallies.push((index, tally));
                let done = (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / jobs as f64;
                self.context.report(Progress::Done(from + done * (to - from)));
            }
            Ok((tallies, walker))
        });
        let (tallies, walkers): (Vec<_>, Vec<_>) = shares.into_iter().collect::<Result<_>>()?;
        let mut tallies: Vec<_> = tallies.into_iter().flatten().collect();
        tallies.sort_unstable_by_key(|(index, _)| *index);
        Ok((tallies.into_iter().map(|(_, tally)| tally).collect(), walkers))
    }
}
