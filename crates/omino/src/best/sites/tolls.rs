//! A bound for large sites that lie close together, where crowds are too small for the tree (Lagrangian relaxation).
//!
//! Each cell has a toll, which at most one site pays. So the total is at most all the tolls, plus the best single site
//! after tolls for each of the sites. Tolls rise where that site lies and fall elsewhere, by subgradient steps.

use super::merit::Merit;
use super::params;
use super::single::Searcher;
use super::standing::Standing;
use crate::Result;
use crate::best::model::Region;

pub struct Tolls {
    /// For each cell: its merit, its toll, and how often the latest sites have held it.
    merits: Vec<f64>,
    tolls: Vec<f64>,
    shares: Vec<f64>,
    pub bound: Merit,
    boldness: f64,
    idle_steps: u32,
}

impl Tolls {
    /// The three lists, and the merits after tolls.
    const BYTES_PER_CELL: usize = 4 * size_of::<f64>();

    /// `None` if there is no room for them.
    pub fn new(standing: &Standing) -> Option<Self> {
        let cells = standing.cells;
        let len = cells.rows * cells.cols;
        standing
            .context
            .control
            .require_memory(params::TREE_MEMORY_DIVISOR as usize * len * Self::BYTES_PER_CELL, "tolls")
            .ok()?;
        let merit = |cell: usize| standing.merit_of(cells.value(cell / cells.cols, cell % cells.cols)).to_f64();
        Some(Self {
            merits: (0..len).map(merit).collect(),
            tolls: vec![0.0; len],
            shares: vec![0.0; len],
            bound: Merit::UNBOUNDED,
            boldness: params::FIRST_BOLDNESS,
            idle_steps: 0,
        })
    }

    pub fn has_work(&self, standing: &Standing) -> bool {
        self.boldness >= params::LEAST_BOLDNESS && !standing.sites.is_empty()
    }

    /// Returns the best site after tolls.
    pub fn step(&mut self, standing: &mut Standing, searcher: &mut Searcher) -> Result<Vec<Region>> {
        let tolled: Vec<f64> = self.merits.iter().zip(&self.tolls).map(|(merit, toll)| merit - toll).collect();
        let single = searcher.among_merits(standing, &tolled, &[])?;
        let Some(site) = single.site else {
            self.boldness *= params::BOLDNESS_DECAY;
            return Ok(Vec::new());
        };

        let count = standing.count as f64;
        let all_tolls: f64 = self.tolls.iter().sum();
        let bound = all_tolls + count * single.bound.to_f64();
        let size = standing.options.most_size([standing.cells.rows, standing.cells.cols]) as f64;
        let terms = self.tolls.len() as f64 * all_tolls
            + count * (size * standing.cells.magnitude() + single.bound.to_f64().abs());
        let rounded_up = Merit((bound + 4.0 * f64::EPSILON * terms).into());
        self.idle_steps = if rounded_up < self.bound { 0 } else { self.idle_steps + 1 };
        if self.idle_steps == params::MOST_IDLE_STEPS {
            self.idle_steps = 0;
            self.boldness *= params::BOLDNESS_DECAY;
        }
        let weight = if self.bound == Merit::UNBOUNDED { 1.0 } else { params::LATEST_SITE_WEIGHT };
        self.bound = self.bound.min(rounded_up);
        standing.tighten(self.bound);

        self.shares.iter_mut().for_each(|share| *share *= 1.0 - weight);
        site.cells.iter().for_each(|&[row, col]| self.shares[row * standing.cells.cols + col] += weight);
        let excess =
            |share: f64, toll: f64| if toll > 0.0 { count * share - 1.0 } else { (count * share - 1.0).max(0.0) };
        let norm: f64 = self.shares.iter().zip(&self.tolls).map(|(&share, &toll)| excess(share, toll).powi(2)).sum();
        let length =
            self.boldness * (self.bound.to_f64() - standing.merit.to_f64()) / norm.max(count * site.size() as f64);
        for (toll, &share) in self.tolls.iter_mut().zip(&self.shares) {
            *toll = (*toll + length * excess(share, *toll)).max(0.0);
        }
        Ok(vec![standing.region(site.cells)])
    }
}
