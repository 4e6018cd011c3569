//! A subproblem: a network, one more decision on it, and a range of sizes.

use std::sync::Arc;

use super::network::Network;
use super::relaxation::Prices;
use crate::best::search::audit::KnownRegion;
use crate::best::search::queue::Subproblem;

#[derive(Clone)]
pub struct Node {
    /// Siblings share it.
    pub network: Arc<Network>,
    /// A vertex, and whether the node's regions hold it.
    pub decision: Option<(usize, bool)>,
    /// The least and the most.
    pub sizes: [i64; 2],
    /// Those that served its parent best.
    pub prices: Option<Prices>,
    pub bound: i64,
    /// How many branchings lie above it.
    pub depth: u32,
}

impl Subproblem for Node {
    type Layout = ();

    fn bound(&self) -> i64 {
        self.bound
    }

    fn bytes(&self) -> usize {
        self.network.bytes()
    }

    fn holds(&self, _: &(), region: &KnownRegion) -> bool {
        let is_in_range = (self.sizes[0]..=self.sizes[1]).contains(&(region.cells.len() as i64));
        let agrees =
            |held: Vec<u32>| self.decision.is_none_or(|(vertex, is_in)| held.contains(&(vertex as u32)) == is_in);
        is_in_range && self.network.vertices_of(region).is_some_and(agrees)
    }
}
