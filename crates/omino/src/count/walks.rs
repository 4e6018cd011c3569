//! What the two engines that walk trees share: tasks for threads, and sampling by walking a task a second time.
//!
//! A task meets its regions in a fixed order. So once the tasks' counts are known, a uniform number below their sum
//! names a task and a rank in it, and only the tasks that were drawn are walked again.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;

use super::results::{Cells, Sizes};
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

/// A task to walk, and the ranks of the regions to keep, highest first.
struct Job {
    task: usize,
    wanted: Vec<u64>,
}

/// Runs a walking engine on threads.
pub struct Runner<'a, W> {
    walks: W,
    threads: usize,
    context: &'a Context<'a>,
}

impl<'a, W: Walks> Runner<'a, W> {
    pub fn new(walks: W, threads: usize, context: &'a Context) -> Self {
        Self { walks, threads, context }
    }

    pub fn count(&self) -> Result<Sizes> {
        let (sizes, _) = self.count_with_walkers()?;
        Ok(sizes)
    }

    /// The counts by size, and the threads' walkers.
    pub fn count_with_walkers(&self) -> Result<(Sizes, Vec<W::Walker>)> {
        let (tallies, walkers) = self.run_every_task(0.0..1.0)?;
        let mut sizes = Sizes::new();
        for tally in &tallies {
            for (size, &count) in tally.by_size.iter().enumerate() {
                if count > 0 {
                    *sizes.entry(size).or_default() += count;
                }
            }
        }
        Ok((sizes, walkers))
    }

    /// Empty if there is no region.
    pub fn sample(&self, samples: usize, rng: &mut Rng) -> Result<Vec<Cells>> {
        let (tallies, _) = self.run_every_task(0.0..0.5)?;
        let mut first_ranks = Vec::with_capacity(tallies.len());
        let mut total = 0u128;
        for tally in tallies {
            first_ranks.push(total);
            total += u128::from(tally.seen);
        }
        if total == 0 {
            return Ok(Vec::new());
        }

        let mut ranks: Vec<_> = (0..samples).map(|_| rng.u128(..total)).collect();
        ranks.sort_unstable();
        let task_of = |rank: u128| first_ranks.partition_point(|&first| first <= rank) - 1;
        let groups: Vec<_> = ranks.chunk_by(|&one, &other| task_of(one) == task_of(other)).collect();
        let (tallies, _) = self.run(groups.len(), 0.5..1.0, |group| {
            let task = task_of(groups[group][0]);
            let wanted = groups[group].iter().rev().map(|rank| (rank - first_ranks[task]) as u64).collect();
            Job { task, wanted }
        })?;

        let mut regions: Vec<_> = tallies.into_iter().flat_map(|tally| tally.picked).collect();
        // Swaps are drawn in 64 bits, so that a seed means the same on every machine.
        for last in 1..regions.len() {
            regions.swap(last, rng.u64(..=last as u64) as usize);
        }
        Ok(regions)
    }

    fn run_every_task(&self, progress: Range<f64>) -> Result<(Vec<Tally>, Vec<W::Walker>)> {
        self.run(self.walks.tasks(), progress, |task| Job { task, wanted: Vec::new() })
    }

    /// The tallies of so many jobs, in order, and the threads' walkers. Reports go through the range `progress`.
    fn run(
        &self,
        jobs: usize,
        progress: Range<f64>,
        job_at: impl Fn(usize) -> Job + Sync,
    ) -> Result<(Vec<Tally>, Vec<W::Walker>)> {
        let next_job = AtomicUsize::new(0);
        let jobs_done = AtomicUsize::new(0);
        let threads = self.threads.min(jobs).max(1);
        let shares = self.context.parallel(threads, 0..threads, |_| {
            let mut walker = self.walks.walker();
            let mut tallies = Vec::new();
            loop {
                let index = next_job.fetch_add(1, Ordering::Relaxed);
                if index >= jobs {
                    return Ok((tallies, walker));
                }
                self.context.check()?;
                let Job { task, wanted } = job_at(index);
                let mut tally = Tally { wanted, ..Tally::default() };
                self.walks.walk(&mut walker, task, &mut tally)?;
                tallies.push((index, tally));
                let done = (jobs_done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / jobs as f64;
                self.context.report(Progress::Done(progress.start + done * (progress.end - progress.start)));
            }
        });
        let (tallies, walkers): (Vec<_>, Vec<_>) = shares.into_iter().collect::<Result<_>>()?;
        let mut tallies: Vec<_> = tallies.into_iter().flatten().collect();
        tallies.sort_unstable_by_key(|(index, _)| *index);
        let tallies = tallies.into_iter().map(|(_, tally)| tally).collect();
        Ok((tallies, walkers))
    }
}
