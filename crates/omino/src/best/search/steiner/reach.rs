//! What the limits alone rule out: vertices that no region can reach, and sizes that none can have.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{Extent, Network};
use crate::best::model::{Limits, Totals, least_perimeter};

/// Which conditions some region of a network could still break, or pay for.
#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// Only gains count: this is the maximum-weight connected subgraph problem.
    Nothing,
    EdgeCost,
    Limits,
}

/// Unmarks the vertices that are out of reach, and narrows the sizes. `None` if no region is left.
pub fn restrict(network: &Network, limits: &mut Limits, is_kept: &mut Vec<bool>) -> Option<Binding> {
    let mut fixed = Totals::default();
    let mut rebate = 0;
    let mut kept = Totals::default();
    for (vertex, &totals) in network.totals.iter().enumerate() {
        if network.fixed[vertex] {
            is_kept[vertex].then_some(())?;
            fixed += totals;
        } else if is_kept[vertex] {
            rebate += totals.load.min(0);
            kept += Totals { load: totals.load.max(0), ..totals };
        }
    }
    let heaviest = fixed + kept;
    limits.least_size = limits.least_size.max(fixed.size);
    limits.most_size = limits.most_size.min(heaviest.size);
    let extent = fixed_extent(network);
    if let Some(extent) = extent.filter(|_| limits.has_shape_limit()) {
        limits.least_size = limits.least_size.max(least_size_round(extent, limits));
    }
    if limits.least_size > limits.most_size || fixed.load + rebate > limits.most_load {
        return None;
    }

    let load_binds = !limits.is_safe_load(heaviest);
    if load_binds {
        let spare = limits.most_load - fixed.load - rebate;
        keep_within(network, is_kept, spare, |totals| totals.load.max(0))?;
    }
    let most_size_binds = limits.most_size < heaviest.size;
    if most_size_binds {
        keep_within(network, is_kept, limits.most_size - fixed.size, |totals| totals.size)?;
    }
    if let Some(extent) = extent.filter(|_| limits.has_shape_limit()) {
        let most_perimeter = limits.most_perimeter(limits.most_size);
        for (is_kept, &other) in is_kept.iter_mut().zip(&network.geometry.extents) {
            *is_kept &= box_perimeter(extent.union(other)) <= most_perimeter;
        }
    }
    keep_connected(network, limits, is_kept)?;

    let least_size_binds = limits.least_size > fixed.size.max(1);
    Some(if load_binds || most_size_binds || least_size_binds || limits.has_shape_limit() {
        Binding::Limits
    } else if limits.edge_cost > 0 {
        Binding::EdgeCost
    } else {
        Binding::Nothing
    })
}

/// No region within the limits has a shorter one.
pub fn shortest_perimeter(network: &Network, limits: &Limits) -> i64 {
    let of_size = least_perimeter(limits.least_size as usize) as i64;
    of_size.max(fixed_extent(network).map_or(0, box_perimeter))
}

pub fn fixed_extent(network: &Network) -> Option<Extent> {
    let extents = network.geometry.extents.iter().zip(&network.fixed);
    extents.filter(|&(_, &is_fixed)| is_fixed).map(|(&extent, _)| extent).reduce(Extent::union)
}

/// Each row and each column of a connected region's box costs it at least two sides.
pub fn box_perimeter(extent: Extent) -> i64 {
    2 * extent.sides().iter().sum::<i64>()
}

/// The least size whose cap on the perimeter lets a region span a box.
fn least_size_round(extent: Extent, limits: &Limits) -> i64 {
    limits.perimeter_caps.partition_point(|&cap| i64::from(cap) < box_perimeter(extent)) as i64
}

/// Keeps the vertices that a path from the root reaches for at most `spare`. Without a root each is a path of its own.
fn keep_within(network: &Network, is_kept: &mut Vec<bool>, spare: i64, use_of: impl Fn(Totals) -> i64) -> Option<()> {
    let Some(root) = network.root() else {
        for (is_kept, &totals) in is_kept.iter_mut().zip(&network.totals) {
            *is_kept &= use_of(totals) <= spare;
        }
        return Some(());
    };
    // With lengths on vertices, the first path to reach one is the shortest.
    let mut is_reached = vec![false; network.len()];
    is_reached[root] = true;
    let mut frontier = BinaryHeap::from([Reverse((0, root as u32))]);
    while let Some(Reverse((used, vertex))) = frontier.pop() {
        for &other in network.neighbours(vertex as usize) {
            let index = other as usize;
            if std::mem::take(&mut is_kept[index]) && index != root {
                let used = used + if network.fixed[index] { 0 } else { use_of(network.totals[index]) };
                if used <= spare {
                    is_reached[index] = true;
                    frontier.push(Reverse((used, other)));
                }
            }
        }
    }
    *is_kept = is_reached;
    network.fixed_vertices().all(|vertex| is_kept[vertex]).then_some(())
}

/// Keeps the components that hold all the fixed vertices, and enough size and rebate.
fn keep_connected(network: &Network, limits: &Limits, is_kept: &mut [bool]) -> Option<()> {
    let fixed = network.fixed_vertices().count();
    let mut is_any_kept = false;
    for component in network.components(is_kept.to_vec()).iter() {
        let mut size = 0;
        let mut least_load = 0;
        let mut fixed_held = 0;
        for vertex in component.iter().map(|&vertex| vertex as usize) {
            let totals = network.totals[vertex];
            size += totals.size;
            least_load += if network.fixed[vertex] { totals.load } else { totals.load.min(0) };
            fixed_held += usize::from(network.fixed[vertex]);
        }
        if fixed_held == fixed && size >= limits.least_size && least_load <= limits.most_load {
            is_any_kept = true;
        } else {
            component.iter().for_each(|&vertex| is_kept[vertex as usize] = false);
        }
    }
    is_any_kept.then_some(())
}
