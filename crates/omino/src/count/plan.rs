//! Chooses an engine by what each would cost, or refuses a job that none can do in time.
//!
//! Costs are in seconds of one thread, so that the choice, and with it a seed's samples, does not depend on threads.

use std::sync::Arc;

use super::board::Board;
use super::enumerate::{self, Field};
use super::{frontier, sliced};
use crate::control::Context;
use crate::{Error, Result};

/// An engine this cheap is taken without asking the others.
const QUICK: f64 = 2e-3;
const SECONDS_PER_SET: f64 = 6e-9;
/// Estimates are rough, so a job is tried unless it is this far over its time.
const DOUBT: f64 = 3.0;
const CENTURY: f64 = 3e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Sliced,
    Frontier,
    Enumeration,
}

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
    field: Option<Arc<Field>>,
}

impl Plan {
    /// `forced` is for tests.
    pub fn new(board: &Board, job: Job, forced: Option<Engine>, context: &Context) -> Result<Self> {
        let (control, is_sized) = (context.control, job == Job::BySize || board.limits_size);
        let (passes, cores) = (if job == Job::Sample { 2.0 } else { 1.0 }, control.threads_for(usize::MAX));
        let (mut costs, mut field, mut too_large) = (Vec::new(), None, None);
        if job != Job::Include {
            costs.extend(sliced::estimate(board).map(|seconds| (Engine::Sliced, passes * seconds)));
        }
        let cheapest = |costs: &[(Engine, f64)]| costs.iter().copied().min_by(|one, other| one.1.total_cmp(&other.1));
        let is_open = |costs: &[_]| forced.is_some() || cheapest(costs).is_none_or(|(_, seconds)| seconds > QUICK);
        if is_open(&costs)
            && let Some((seconds, bytes)) = frontier::estimate(board, is_sized)
        {
            let fits = control.require_memory((bytes / DOUBT) as usize, "").is_ok();
            costs.extend(fits.then_some((Engine::Frontier, seconds * if job == Job::Include { 8.0 } else { passes })));
            too_large = (!fits && seconds / (cores as f64) < context.seconds_left()).then_some(bytes as usize);
        }
        if is_open(&costs) {
            let per_cell = Field::bytes_per_cell(cores) + if job == Job::Include { 8 * (cores + 1) } else { 0 };
            control.require_memory(board.open.rows * (board.open.width + 2) * per_cell, "this count")?;
            let enough = cheapest(&costs).map_or(f64::INFINITY, |(_, seconds)| 2.0 * seconds / SECONDS_PER_SET);
            let sets = enumerate::estimate_sets(field.insert(Field::new(board)), enough, context)?;
            costs.push((Engine::Enumeration, passes * sets * SECONDS_PER_SET));
        }
        costs.retain(|&(engine, _)| forced.is_none_or(|forced| engine == forced));
        let (engine, seconds) = cheapest(&costs).unwrap_or((Engine::Enumeration, 0.0));
        let threads = control.threads_for((seconds * 4e9) as usize);
        if seconds / threads as f64 > DOUBT * context.seconds_left().min(CENTURY) {
            context.check()?;
            // If only memory rules out the frontier, that is the thing to say.
            too_large.map_or(Ok(()), |bytes| control.require_memory(bytes, "this count"))?;
            return Err(refusal(board, seconds / threads as f64, context, cores));
        }
        Ok(Self { engine, threads, is_sized, field })
    }

    pub fn field(&self, board: &Board) -> Arc<Field> {
        self.field.clone().unwrap_or_else(|| Field::new(board))
    }
}

fn refusal(board: &Board, seconds: f64, context: &Context, threads: usize) -> Error {
    let limit = context.seconds_left().min(CENTURY);
    let feasible =
        (1..*board.sizes.end()).take_while(|&size| sliced::seconds(board, size) / threads as f64 <= limit).last();
    let advice = [
        feasible.map(|size| format!("a size up to {size}")),
        Some("a narrower grid (at any size, about 18 cells is the widest)".to_owned()),
        Some("tighter quotas".to_owned()),
        (seconds < CENTURY / 100.0).then(|| "a longer time limit".to_owned()),
    ];
    let advice: Vec<_> = advice.into_iter().flatten().collect();
    Error::Limit(format!("this would take {}. What would help: {}", describe_time(seconds), advice.join(", ")))
}

fn describe_time(seconds: f64) -> String {
    let units = [("years", 31_557_600.0), ("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0), ("seconds", 1.0)];
    match units.into_iter().find(|(_, length)| seconds >= 2.0 * length) {
        _ if seconds > 1e6 * units[0].1 => "over a million years".to_owned(),
        Some((unit, length)) => format!("about {:.0} {unit}", seconds / length),
        None => format!("about {seconds:.3} seconds"),
    }
}
