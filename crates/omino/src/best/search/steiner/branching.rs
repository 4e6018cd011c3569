//! The choice of a vertex to branch on, by trying a few with an ascent each way (strong branching).

use super::network::{Network, Weighted};
use super::params;
use super::pass::Tools;
use super::relaxation::Relaxation;
use super::search::Search;
use crate::Result;
use crate::best::model::Limits;
use crate::best::search::audit::Rule;

#[derive(Clone, Copy)]
pub struct Branch {
    pub vertex: usize,
    /// On the regions without the vertex, and on those with it.
    pub bounds: [i64; 2],
}

pub struct Brancher<'a> {
    pub search: &'a Search<'a>,
    pub limits: &'a Limits<'a>,
    pub network: &'a mut Network,
    pub relaxation: &'a Relaxation,
    pub tools: &'a mut Tools,
}

impl Brancher<'_> {
    /// The network must have a vertex that is not fixed. `supports` are the regions that recent bounds had in mind.
    pub fn choose(&mut self, supports: &[Vec<u32>], bound: i64) -> Result<Branch> {
        let candidates = self.candidates(supports);
        let mut best = Branch { vertex: candidates[0], bounds: [bound; 2] };
        if self.network.root().is_none() {
            return Ok(best);
        }
        let cutoff = self.search.cutoff();
        let base = self.bound_of(&self.relaxation.weights)?;
        let least_fall = params::LEAST_FALL_FRACTION * (base as f64 - cutoff as f64);
        let mut best_merit = 0.0;
        for vertex in candidates {
            let bounds = [self.bound_without(vertex)?, self.bound_with(vertex)?];
            let falls = bounds.map(|bound| (base as f64 - bound.max(cutoff - 1) as f64).max(least_fall));
            let is_decided = bounds.iter().any(|&bound| bound < cutoff);
            if falls[0] * falls[1] > best_merit || is_decided {
                best_merit = falls[0] * falls[1];
                best = Branch { vertex, bounds: bounds.map(|own| own.min(bound)) };
            }
            if is_decided || self.search.should_stop() {
                break;
            }
        }
        Ok(best)
    }

    /// With no root, the best root. Otherwise vertices on which the supports differ, those that weigh most first.
    fn candidates(&mut self, supports: &[Vec<u32>]) -> Vec<usize> {
        let network = &*self.network;
        let weights = &self.relaxation.weights;
        let free = (0..network.len()).filter(|&vertex| !network.fixed[vertex]);
        if network.root().is_none() {
            return Vec::from_iter(free.max_by_key(|&vertex| (network.ceilings[vertex], weights[vertex])));
        }
        let mut counts = vec![0; network.len()];
        supports.iter().flatten().for_each(|&vertex| counts[vertex as usize] += 1);
        let mut ranked: Vec<(f64, usize)> = Vec::new();
        for vertex in free {
            let doubt = match counts[vertex] {
                0 => params::ABSENT_DOUBT,
                count if count == supports.len() => params::PRESENT_DOUBT,
                _ => 1.0,
            };
            let emphasis = if weights[vertex] > 0 { 1.0 } else { params::COST_EMPHASIS };
            let weight = emphasis * weights[vertex].abs() as f64;
            // Without it, every node would try the same few.
            let jitter = 0.5 + self.tools.rng.f64();
            ranked.push((doubt * (weight + 1.0) * jitter, vertex));
        }
        let count = params::CANDIDATES.min(ranked.len());
        ranked.select_nth_unstable_by(count - 1, |one, other| other.0.total_cmp(&one.0));
        ranked[..count].sort_unstable_by(|one, other| other.0.total_cmp(&one.0));
        ranked[..count].iter().map(|&(_, vertex)| vertex).collect()
    }

    pub fn bound_without(&mut self, vertex: usize) -> Result<i64> {
        let mut weights = self.relaxation.weights.clone();
        // No other weights make up for this one.
        weights[vertex] = -weights.iter().map(|weight| weight.abs()).sum::<i64>();
        let bound = self.bound_of(&weights)?;
        let claim = |held: &[u32]| (!held.contains(&(vertex as u32))).then_some(bound);
        self.search.check_bound(Rule::StrongBranching, self.network, self.limits, claim);
        Ok(bound)
    }

    fn bound_with(&mut self, vertex: usize) -> Result<i64> {
        let mut weights = self.relaxation.weights.clone();
        let own = std::mem::take(&mut weights[vertex]);
        let root = self.network.root();
        self.network.fixed[vertex] = true;
        let ascended = self.tools.ascend(self.search, &Weighted { network: self.network, weights: &weights, root });
        self.network.fixed[vertex] = false;
        let own = own - self.relaxation.stretch_weight(self.network, vertex);
        let bound = ascended?.map_or(i64::MAX, |ascended| self.relaxation.bound(ascended.weight + own));
        let claim = |held: &[u32]| held.contains(&(vertex as u32)).then_some(bound);
        self.search.check_bound(Rule::StrongBranching, self.network, self.limits, claim);
        Ok(bound)
    }

    fn bound_of(&mut self, weights: &[i64]) -> Result<i64> {
        let graph = Weighted { network: self.network, weights, root: self.network.root() };
        let ascended = self.tools.ascend(self.search, &graph)?;
        Ok(ascended.map_or(i64::MAX, |ascended| self.relaxation.bound(ascended.weight)))
    }
}
