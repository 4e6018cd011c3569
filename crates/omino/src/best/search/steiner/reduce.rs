//! Shrinks a network by every test that applies: ceilings, reach and dominance.

use super::dominance;
use super::network::{Network, Renumbering};
use super::params;
use super::partition::Partition;
use super::reach::{self, Binding};
use super::search::{Search, vertices_within};
use crate::best::model::Limits;
use crate::best::search::audit::Rule;
use crate::control::{Halted, poll_between};

/// A network of at least two vertices with a best region of the given one, unless that was offered or cannot reach the
/// cutoff. Fixed vertices that touch are merged. `decision` first fixes a vertex, or deletes it.
pub fn reduce(
    search: &Search,
    given: &Network,
    decision: Option<(usize, bool)>,
    limits: &mut Limits,
    renumbering: &mut Renumbering,
) -> Result<Option<(Network, Binding)>, Halted> {
    let mut reduced = None;
    let mut excluded = None;
    match decision {
        Some((vertex, true)) => reduced.insert(given.clone()).fixed[vertex] = true,
        Some((vertex, false)) => excluded = Some(vertex),
        None => {}
    }
    loop {
        let network = reduced.as_ref().unwrap_or(given);
        let Some((smaller, binding)) = reduce_once(search, network, excluded.take(), limits, renumbering)? else {
            return Ok(None);
        };
        let has_shrunk = (smaller.len() as f64) < params::REDUCED_FRACTION * network.len() as f64;
        if smaller.len() == 1 {
            search.offer(&smaller, &[0]);
            return Ok(None);
        }
        if !has_shrunk || binding == Binding::Limits || search.should_stop() {
            return Ok(Some((smaller, binding)));
        }
        reduced = Some(smaller);
    }
}

fn reduce_once(
    search: &Search,
    network: &Network,
    excluded: Option<usize>,
    limits: &mut Limits,
    renumbering: &mut Renumbering,
) -> Result<Option<(Network, Binding)>, Halted> {
    let poll = || poll_between(network.len(), search.should_stop);
    poll()?;
    let cutoff = search.cutoff();
    let mut is_kept: Vec<bool> = network.ceilings.iter().map(|&ceiling| ceiling >= cutoff).collect();
    if let Some(vertex) = excluded {
        is_kept[vertex] = false;
    }
    let is_among = |limits: &Limits, is_kept: &[bool], region: &_| {
        vertices_within(network, limits, region).is_some_and(|held| held.iter().all(|&vertex| is_kept[vertex as usize]))
    };
    let witnesses = search.audit.witnesses(search.incumbent, |region| is_among(limits, &is_kept, region));
    let binding = reach::restrict(network, limits, &mut is_kept);
    witnesses.survive(Rule::Reach, |region| binding.is_some() && is_among(limits, &is_kept, region));
    let Some(binding) = binding else { return Ok(None) };
    poll()?;

    let mut partition = Partition::new(network.len());
    match binding {
        Binding::Nothing => {
            offer_best_vertex(search, network, &is_kept);
            dominance::delete_needless_costs(network, &mut is_kept);
            dominance::merge_companions(network, &is_kept, &mut partition);
        }
        Binding::EdgeCost => dominance::merge_despite_perimeter(network, limits.edge_cost, &is_kept, &mut partition),
        Binding::Limits => merge_fixed(network, &mut partition),
    }
    poll()?;
    let smaller = network.contract(partition.into_groups(&is_kept), renumbering, search.should_stop)?;
    witnesses.one_survives(Rule::Dominance, |region| smaller.vertices_of(region).is_some());
    Ok((smaller.len() > 0).then_some((smaller, binding)))
}

fn offer_best_vertex(search: &Search, network: &Network, is_kept: &[bool]) {
    let kept = (0..network.len()).filter(|&vertex| is_kept[vertex]);
    if let Some(best) = kept.max_by_key(|&vertex| (network.fixed[vertex], network.totals[vertex].gain)) {
        search.offer(network, &[best as u32]);
    }
}

fn merge_fixed(network: &Network, partition: &mut Partition) {
    for vertex in network.fixed_vertices() {
        for &other in network.neighbours(vertex).iter().filter(|&&other| network.fixed[other as usize]) {
            partition.merge(vertex, other as usize);
        }
    }
}
