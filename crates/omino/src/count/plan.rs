//! Chooses an engine by what each would cost, or refuses a job that none can do in time.
//!
//! Costs are in seconds of one thread, so that the choice, and with it a seed's samples, does not depend on threads.

use std::sync::Arc;

use super::board::Board;
use super::enumerate::{self, ClassGrid};
use super::options::Engine;
use super::{frontier, sliced};
use crate::control::Context;
use crate::{Error, Result};

/// An engine that takes less than this is chosen without asking the others.
const QUICK_SECONDS: f64 = 2e-3;
/// What enumeration takes for each set that it meets.
const SECONDS_PER_SET: f64 = 6e-9;
/// Its estimate stops once it is this many times the cheapest other engine's.
const RULED_OUT_FACTOR: f64 = 2.0;
/// Inclusion by the frontier costs this many counts.
const INCLUSION_FACTOR: f64 = 8.0;
/// Estimates are rough, so a job is tried unless it is this many times over a limit.
const ESTIMATE_MARGIN: f64 = 3.0;
/// For sizing threads: a second of work is like reading so many bytes.
const BYTES_PER_SECOND: f64 = 4e9;
const YEAR: f64 = 31_557_600.0;
/// Stands in for no time limit.
const CENTURY: f64 = 3e9;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Total,
    BySize,
    Sample,
    Include,
}

pub struct Plan {
    pub engine: Engine,
    pub threads: usize,
    /// Whether the frontier must tell sizes apart.
    pub is_sized: bool,
    /// Kept from the estimate, if that made one.
    class_grid: Option<Arc<ClassGrid>>,
}

/// The engines that can do a job, with their seconds.
#[derive(Default)]
struct Estimates(Vec<(Engine, f64)>);

impl Estimates {
    fn add(&mut self, engine: Engine, seconds: f64) {
        self.0.push((engine, seconds));
    }

    fn cheapest(&self) -> Option<(Engine, f64)> {
        self.0.iter().copied().min_by(|(_, one), (_, other)| one.total_cmp(other))
    }

    fn least_seconds(&self) -> f64 {
        self.cheapest().map_or(f64::INFINITY, |(_, seconds)| seconds)
    }
}

impl Plan {
    /// `forced` is for tests.
    pub fn new(board: &Board, job: Job, forced: Option<Engine>, context: &Context) -> Result<Self> {
        let control = context.control;
        let cores = control.threads_for(usize::MAX);
        let is_sized = job == Job::BySize || board.limits_size;
        let passes = if job == Job::Sample { 2.0 } else { 1.0 };
        let is_undecided = |estimates: &Estimates| forced.is_some() || estimates.least_seconds() > QUICK_SECONDS;
        let mut estimates = Estimates::default();

        if job != Job::Include
            && let Some(seconds) = sliced::estimate(board)
        {
            estimates.add(Engine::Sliced, passes * seconds);
        }

        // Set if only memory rules out the frontier.
        let mut lacking_bytes = None;
        if is_undecided(&estimates)
            && let Some(frontier::Estimate { seconds, bytes }) = frontier::estimate(board, is_sized)
        {
            if control.require_memory((bytes / ESTIMATE_MARGIN) as usize, "").is_ok() {
                let factor = if job == Job::Include { INCLUSION_FACTOR } else { passes };
                estimates.add(Engine::Frontier, factor * seconds);
            } else if seconds / (cores as f64) < context.seconds_left() {
                lacking_bytes = Some(bytes as usize);
            }
        }

        let mut class_grid = None;
        if is_undecided(&estimates) {
            let inclusion_bytes = if job == Job::Include { size_of::<u64>() * (cores + 1) } else { 0 };
            let cells = board.open.rows * (board.open.width + 2);
            control.require_memory(cells * (ClassGrid::bytes_per_cell(cores) + inclusion_bytes), "this count")?;
            let grid = ClassGrid::new(board);
            let enough = RULED_OUT_FACTOR * estimates.least_seconds() / SECONDS_PER_SET;
            let sets = enumerate::estimate_sets(&grid, enough, context)?;
            estimates.add(Engine::Enumeration, passes * sets * SECONDS_PER_SET);
            class_grid = Some(grid);
        }

        if let Some(forced) = forced {
            estimates.0.retain(|&(engine, _)| engine == forced);
        }
        let (engine, seconds) = estimates.cheapest().unwrap_or((Engine::Enumeration, 0.0));
        let threads = control.threads_for((seconds * BYTES_PER_SECOND) as usize);
        let wall_seconds = seconds / threads as f64;
        if wall_seconds > ESTIMATE_MARGIN * context.seconds_left().min(CENTURY) {
            context.check()?;
            if let Some(bytes) = lacking_bytes {
                control.require_memory(bytes, "this count")?;
            }
            return Err(refusal(board, wall_seconds, context, cores));
        }
        Ok(Self { engine, threads, is_sized, class_grid })
    }

    pub fn class_grid(&self, board: &Board) -> Arc<ClassGrid> {
        self.class_grid.clone().unwrap_or_else(|| ClassGrid::new(board))
    }
}

fn refusal(board: &Board, seconds: f64, context: &Context, threads: usize) -> Error {
    let limit = context.seconds_left().min(CENTURY);
    let is_feasible = |&size: &usize| sliced::seconds(board, size) / threads as f64 <= limit;
    let mut advice = Vec::new();
    if let Some(size) = (1..*board.sizes.end()).take_while(is_feasible).last() {
        advice.push(format!("a size up to {size}"));
    }
    advice.push("a narrower grid (at any size, about 18 cells is the widest)".to_owned());
    advice.push("tighter quotas".to_owned());
    if seconds < CENTURY / 100.0 {
        advice.push("a longer time limit".to_owned());
    }
    Error::Limit(format!("this would take {}. What would help: {}", describe_time(seconds), advice.join(", ")))
}

fn describe_time(seconds: f64) -> String {
    if seconds > 1e6 * YEAR {
        return "over a million years".to_owned();
    }
    let units = [("years", YEAR), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    match units.into_iter().find(|(_, length)| seconds >= 2.0 * length) {
        Some((unit, length)) => format!("about {:.0} {unit}", seconds / length),
        None => format!("about {seconds:.3} seconds"),
    }
}
