//! A tighter bound than dual ascent's, for a network with no limits: the linear program of directed cuts.
//!
//! Dual ascent pays for each cut once, and never takes a payment back. Here its payments are only the start. They move
//! towards the best for those cuts, and new cuts are added where the fractional tree that results falls apart.
//!
//! | Module | Job |
//! |---|---|
//! | `program` | The cuts, their multipliers, the fractional tree, and the bound |
//! | `rings` | The first cuts, from dual ascent |
//! | `separation` | Further cuts, from flows |

mod program;
mod rings;
mod separation;

use std::cell::Cell;

use program::Program;
use rings::Rings;
use separation::Separator;

use super::network::Weighted;
use super::params;
use super::pass::Tools;
use super::search::Search;
use crate::Result;

/// Entries are numbered in 32 bits, and a round may add many past its limit.
const MOST_ENTRIES: usize = u32::MAX as usize / 4;

pub struct Cuts<'a> {
    program: Program<'a>,
    /// Where trees grow from.
    start: usize,
    most_entries: usize,
}

/// What a round brought.
pub struct Round {
    /// No region weighs more.
    pub weight: i64,
    /// The fractional tree, rounded.
    pub region: Vec<u32>,
}

impl<'a> Cuts<'a> {
    /// `None` if the first cuts are too long to be worth it, or the search is to stop.
    pub fn new(search: &Search, tools: &mut Tools, graph: &'a Weighted) -> Result<Option<Self>> {
        let network = graph.network;
        let mut program = Program::new(graph, (params::PROXIMAL_FRACTION * typical_cost(graph)).max(1.0));
        let room = (search.table_bytes / params::BYTES_PER_ENTRY).min(MOST_ENTRIES);
        let most_entries = (params::ENTRIES_PER_ARC * network.tails.len()).min(room);

        let mut rings = Rings::new(&program, most_entries / 2);
        let is_full = Cell::new(false);
        tools.ascent.reserve(graph)?;
        let should_stop = || is_full.get() || search.should_stop();
        let unspent = tools.ascent.run_with_rings(graph, &should_stop, |set, distances, radius| {
            rings.add(&mut program, set, distances, radius);
            is_full.set(rings.is_full(&program));
        });
        let Some(unspent) = unspent.filter(|_| !is_full.get()) else { return Ok(None) };

        let start = tools.conclude(graph, unspent).top;
        tools.paths.find_within(graph, &tools.ascent, start as u32, 0);
        let is_inside = network.marks(&tools.support(graph, start));
        let arcs = tools.spanner.arcs(network).filter(|&(_, head)| is_inside[head]).map(|(arc, _)| arc);
        program.start(start, arcs, &is_inside);
        Ok(Some(Self { program, start, most_entries }))
    }

    pub fn round(&mut self, search: &Search, tools: &mut Tools) -> Round {
        let program = &mut self.program;
        let work_before = program.work;
        let weight = program.improve(params::CUT_SWEEPS, search.should_stop);
        program.drop_idle_cuts();
        if program.entries() < self.most_entries {
            let mut separator = Separator::new(program);
            separator.separate(program, search.should_stop);
            tools.other_work += separator.work;
        }
        tools.other_work += (program.work - work_before) / params::ENTRIES_PER_VISIT;
        Round { weight, region: self.round_tree(tools) }
    }

    /// A tree to the prizes that the solution takes, in which a vertex is the cheaper the more of it is used.
    fn round_tree(&self, tools: &mut Tools) -> Vec<u32> {
        let program = &self.program;
        let Weighted { network, weights, .. } = *program.graph;
        let is_terminal = |vertex: usize| program.is_prize(vertex) && program.share(vertex) > params::TERMINAL_SHARE;
        let length_of = |vertex: usize| {
            let used: f32 = network.arcs_into(vertex).map(|arc| program.value(arc)).sum();
            let fraction = (1.0 - used).max(0.0) + params::USED_COST_FRACTION;
            ((-weights[vertex]).max(0) as f64 * f64::from(fraction)) as i64
        };
        let lengths: Vec<i64> = (0..network.len()).map(length_of).collect();
        tools.spanner.span(network, self.start, is_terminal, |_, _, head| Some(lengths[head]));
        tools.spanner.prune(network, |vertex| weights[vertex] as f64)
    }
}

/// The mean absolute weight beside the prizes, or of all vertices if there are none.
fn typical_cost(graph: &Weighted) -> f64 {
    let Weighted { network, weights, .. } = *graph;
    let prizes = (0..network.len()).filter(|&vertex| weights[vertex] > 0);
    let beside_prizes = prizes.flat_map(|prize| network.neighbours(prize));
    let near: Vec<i64> = beside_prizes.map(|&vertex| weights[vertex as usize]).collect();
    let sample = if near.is_empty() { weights } else { &near };
    sample.iter().map(|weight| weight.abs() as f64).sum::<f64>() / sample.len() as f64
}
