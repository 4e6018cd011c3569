//! What is asked of a network, and the best region so far: what every part of one search sees, on every thread.

use super::network::Network;
use crate::best::model::{Limits, Totals};
use crate::best::search::audit::{Audit, KnownRegion, Rule, Witnesses};
use crate::best::search::incumbent::Incumbent;
use crate::best::stats::Recorder;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// A node narrows the sizes further.
    pub limits: Limits<'a>,
    /// Its cells are vertices of the origin.
    pub incumbent: &'a Incumbent,
    pub audit: &'a Audit,
    pub stats: &'a Recorder,
    /// What a thread may spend on the tables of one node.
    pub table_bytes: usize,
    /// Tests lower it, to take small networks through the cuts.
    pub least_cut_vertices: usize,
    pub should_stop: &'a (dyn Fn() -> bool + Sync),
    /// Judges vertices of the origin whose load is within its rounding of the limit.
    pub meets_sum_limit: &'a (dyn Fn(&[u32]) -> bool + Sync),
}

impl<'a> Search<'a> {
    pub fn cutoff(&self) -> i64 {
        self.incumbent.cutoff()
    }

    pub fn should_stop(&self) -> bool {
        (self.should_stop)()
    }

    /// Takes a connected set of vertices, which becomes the incumbent if it meets every condition and is better.
    pub fn offer(&self, network: &Network, vertices: &[u32]) -> Totals {
        let totals = network.totals_of(vertices);
        let score = self.limits.score(totals);
        if score < self.cutoff() || !self.limits.may_allow(totals) {
            return totals;
        }
        let fixed = vertices.iter().filter(|&&vertex| network.fixed[vertex as usize]).count();
        if fixed == network.fixed_vertices().count() {
            let origin = network.expand(vertices);
            if self.limits.is_safe_load(totals) || (self.meets_sum_limit)(&origin) {
                self.incumbent.offer(score, &origin);
            }
        }
        totals
    }

    /// The known regions of a network whose sizes are within `limits`. See [`Audit::witnesses`].
    pub fn witnesses(&self, network: &Network, limits: &Limits) -> Witnesses<'a> {
        self.audit.witnesses(self.incumbent, |region| vertices_within(network, limits, region).is_some())
    }

    /// Checks the bound that `claim` gives for the vertices of each known region of a network, if it gives one.
    pub fn check_bound(&self, rule: Rule, network: &Network, limits: &Limits, claim: impl Fn(&[u32]) -> Option<i64>) {
        self.audit.check_bound(rule, |region| claim(&vertices_within(network, limits, region)?));
    }
}

/// For the audit.
pub fn vertices_within(network: &Network, limits: &Limits, region: &KnownRegion) -> Option<Vec<u32>> {
    let is_in_range = (limits.least_size..=limits.most_size).contains(&(region.cells.len() as i64));
    network.vertices_of(region).filter(|_| is_in_range)
}
