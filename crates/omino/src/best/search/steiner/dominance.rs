//! Reductions that trade a region for one that is at least as good. They apply only where no limit can bind.
//!
//! A *prize* is a vertex that is fixed or gains at least 0, and a *cost* is any other. The caller must have offered the
//! best region of one vertex, since these tests speak only of larger ones.
//!
//! | Vertices | Fate | Because a best region |
//! |---|---|---|
//! | A cost whose neighbours a vertex no dearer joins | Deleted | can take that one instead |
//! | Two prizes side by side | Merged | can take both if it has either |
//! | A prize with one neighbour | Merged with it | can reach it no other way, and gains by it |
//! | Two costs side by side, each with two neighbours | Merged | does not end in a cost |

use super::network::Network;
use super::params;
use super::partition::Partition;

/// Deletes costs that are of no use, one at a time, so that no two vouch for each other.
pub fn delete_needless_costs(network: &Network, is_kept: &mut [bool]) {
    let mut test = Detours { network, hubs: vec![u32::MAX; network.len()], hub: 0, ends: Vec::new() };
    let mut pending: Vec<u32> = (0..network.len() as u32).rev().collect();
    while let Some(vertex) = pending.pop() {
        let vertex = vertex as usize;
        if is_kept[vertex] && !is_prize(network, vertex) && test.is_needless(vertex, is_kept) {
            is_kept[vertex] = false;
            // Those that come later are still pending.
            pending.extend(test.ends.iter().filter(|&&end| (end as usize) < vertex || test.ends.len() == 1));
        }
    }
}

/// Merges the kept vertices that a best region takes together.
pub fn merge_companions(network: &Network, is_kept: &[bool], partition: &mut Partition) {
    let kept_neighbours =
        |vertex: usize| network.neighbours(vertex).iter().map(|&other| other as usize).filter(|&other| is_kept[other]);
    let is_link = |vertex: usize| !is_prize(network, vertex) && kept_neighbours(vertex).take(3).count() == 2;
    for vertex in (0..network.len()).filter(|&vertex| is_kept[vertex]) {
        if is_prize(network, vertex) {
            let is_leaf = kept_neighbours(vertex).nth(1).is_none();
            for other in kept_neighbours(vertex).filter(|&other| is_leaf || is_prize(network, other)) {
                partition.merge(vertex, other);
            }
        } else if is_link(vertex) {
            for other in kept_neighbours(vertex).filter(|&other| other < vertex && is_link(other)) {
                partition.merge(vertex, other);
            }
        }
    }
}

/// Under an edge cost: merges neighbours of which each pays for all the sides that it can add to the other's region.
pub fn merge_despite_perimeter(network: &Network, edge_cost: i64, is_kept: &[bool], partition: &mut Partition) {
    for vertex in (0..network.len()).filter(|&vertex| is_kept[vertex]) {
        for arc in network.arcs_into(vertex) {
            let other = network.tails[arc] as usize;
            let follows = |vertex: usize| {
                let totals = network.totals[vertex].sharing(network.geometry.sides[arc].into());
                network.fixed[vertex] || totals.gain >= edge_cost * totals.perimeter
            };
            if other < vertex && is_kept[other] && follows(vertex) && follows(other) {
                partition.merge(vertex, other);
            }
        }
    }
}

#[inline(always)]
fn is_prize(network: &Network, vertex: usize) -> bool {
    network.fixed[vertex] || network.totals[vertex].gain >= 0
}

/// Looks for a *hub* that joins all the neighbours of a cost: a prize, or another cost with the prizes round it.
struct Detours<'a> {
    network: &'a Network,
    /// For each vertex, the latest hub that it was in.
    hubs: Vec<u32>,
    hub: u32,
    /// The kept neighbours of the cost.
    ends: Vec<u32>,
}

impl Detours<'_> {
    fn is_needless(&mut self, vertex: usize, is_kept: &[bool]) -> bool {
        let network = self.network;
        self.ends.clear();
        self.ends.extend(network.neighbours(vertex).iter().filter(|&&other| is_kept[other as usize]));
        let degree = |&end: &u32| network.arcs_into(end as usize).len();
        let Some(narrowest) = self.ends.iter().copied().min_by_key(degree) else { return true };
        if self.ends.len() == 1 {
            return true;
        }
        if degree(&narrowest).max(self.ends.len()) > params::MOST_DETOUR_DEGREE {
            return false;
        }
        let gain = network.totals[vertex].gain;
        let mut centres = network.neighbours(narrowest as usize).iter().chain([&narrowest]);
        centres.any(|&centre| {
            let centre = centre as usize;
            let is_no_dearer = network.fixed[centre] || network.totals[centre].gain >= gain;
            centre != vertex && is_kept[centre] && is_no_dearer && self.joins_ends(centre, is_kept)
        })
    }

    fn joins_ends(&mut self, centre: usize, is_kept: &[bool]) -> bool {
        let Self { network, hubs, hub, ends } = self;
        *hub += 1;
        hubs[centre] = *hub;
        let is_narrow = |vertex: usize| network.arcs_into(vertex).len() <= params::MOST_DETOUR_DEGREE;
        if is_narrow(centre) {
            for &other in network.neighbours(centre) {
                if is_kept[other as usize] && is_prize(network, other as usize) {
                    hubs[other as usize] = *hub;
                }
            }
        }
        let is_in_hub = |&vertex: &u32| hubs[vertex as usize] == *hub;
        let touches_hub =
            |&end: &u32| is_narrow(end as usize) && network.neighbours(end as usize).iter().any(is_in_hub);
        ends.iter().all(|end| is_in_hub(end) || touches_hub(end))
    }
}
