//! Starting points that the threads share: seeds that are yet to be tried, and the best region of each of a few places.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use fastrand::Rng;

use crate::best::search::boxes::family::{COLS, ROWS};
use crate::best::search::boxes::params;
use crate::best::search::boxes::problem::Problem;
use crate::best::search::boxes::relaxation::Prices;

#[derive(Clone)]
pub struct Elite {
    pub cells: Arc<[u32]>,
    /// Those at which it was found.
    pub prices: Prices,
    score: i64,
    centroid: [f64; 2],
}

pub struct Pool {
    seeds: Vec<[usize; 2]>,
    seeds_taken: AtomicUsize,
    /// Best first.
    elites: Mutex<Vec<Elite>>,
}

impl Pool {
    pub fn new(seeds: Vec<[usize; 2]>) -> Self {
        Self { seeds, seeds_taken: AtomicUsize::new(0), elites: Mutex::default() }
    }

    /// Begins again after the last. `None` if there are none.
    pub fn next_seed(&self) -> Option<[usize; 2]> {
        let index = self.seeds_taken.fetch_add(1, Ordering::Relaxed).checked_rem(self.seeds.len())?;
        Some(self.seeds[index])
    }

    /// More often a better one.
    pub fn random_elite(&self, rng: &mut Rng) -> Option<Elite> {
        let elites = self.elites.lock().unwrap_or_else(PoisonError::into_inner);
        elites.get((rng.f64().powi(params::ELITE_BIAS) * elites.len() as f64) as usize).cloned()
    }

    /// A region replaces one at about the same place that is no better.
    pub fn add(&self, problem: &Problem, cells: Vec<u32>, score: i64, prices: Prices) {
        let mut centroid = [0.0; 2];
        for place in cells.iter().map(|&cell| problem.numbering.place(cell)) {
            centroid[ROWS] += place[ROWS] as f64 / cells.len() as f64;
            centroid[COLS] += place[COLS] as f64 / cells.len() as f64;
        }
        let is_near = |other: &&mut Elite| {
            let distance = (other.centroid[ROWS] - centroid[ROWS]).hypot(other.centroid[COLS] - centroid[COLS]);
            distance < params::SAME_PLACE_IN_SIDES * problem.side()
        };
        let elite = Elite { cells: cells.into(), prices, score, centroid };
        let mut elites = self.elites.lock().unwrap_or_else(PoisonError::into_inner);
        match elites.iter_mut().find(is_near) {
            Some(rival) if rival.score > score => return,
            Some(rival) => *rival = elite,
            None => elites.push(elite),
        }
        elites.sort_by_key(|elite| std::cmp::Reverse(elite.score));
        elites.truncate(params::MOST_ELITES);
    }
}
