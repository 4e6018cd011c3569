//! Checks every deduction against regions that are known beforehand, as a MIP solver does with a debug solution.
//!
//! Tests give the audit the optimal regions. Each bound must then be at least their score wherever it covers them,
//! and each deletion, fixing and pruning must spare them for as long as they reach the cutoff. So a fault is named at
//! the step that makes it, even if a heuristic or another optimum hides it from the result.
//!
//! Outside tests no region is known, and a check costs a look at an empty list.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::graph::Graph;
use super::incumbent::Incumbent;
use super::instance::{Instance, Window};

/// The kinds of deduction. A new one gets a variant here, a check where it is made, and a place in the tests' list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    // Bounds.
    Flows,
    Cardinality,
    DualAscent,
    VertexBound,
    Layers,
    StrongBranching,
    NodeBound,
    GlobalBound,
    // Deletions and fixings.
    SmallIslands,
    LightCells,
    PatchDeletion,
    VertexBoundDeletion,
    Components,
    ReducedCostDeletion,
    ReducedCostFixing,
    Reachability,
    // The tree.
    FirstNodes,
    Branching,
    Pruning,
    // The search over boxes.
    Overview,
    OpenCells,
    Certificate,
    Shaving,
    Crossing,
    // The search under any conditions.
    Relaxation,
    Ceiling,
    Fixing,
    Reach,
    Dominance,
    Parts,
    Subsets,
    Cuts,
}

pub struct KnownRegion {
    /// In ascending order.
    pub cells: Vec<u32>,
    pub score: i64,
}

impl KnownRegion {
    pub fn holds(&self, cell: u32) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    pub fn is_within(&self, instance: &Instance, [rows, cols]: &Window) -> bool {
        let mut places = self.cells.iter().map(|&cell| instance.place(cell));
        places.all(|[row, col]| rows.contains(&row) && cols.contains(&col))
    }

    /// Its vertices, if it is one of the graph's regions. The graph must not have several roots.
    pub fn vertices_in<const N: usize>(&self, graph: &Graph<N>) -> Option<Vec<usize>> {
        let (inside, outside): (Vec<_>, Vec<_>) = (0..graph.len()).partition(|&vertex| self.holds(graph.cells[vertex]));
        let lacks_a_fixed_vertex = outside.iter().any(|&vertex| graph.fixed[vertex]);
        let is_in_range = graph.scores.contains(self.score);
        (inside.len() == self.cells.len() && !lacks_a_fixed_vertex && is_in_range).then_some(inside)
    }

    pub fn is_in<const N: usize>(&self, graph: &Graph<N>) -> bool {
        self.vertices_in(graph).is_some()
    }

    /// Whether it is one of the graph's regions, and uses only allowed vertices.
    pub fn is_among<const N: usize>(&self, graph: &Graph<N>, allowed: &[bool]) -> bool {
        self.vertices_in(graph).is_some_and(|vertices| vertices.iter().all(|&vertex| allowed[vertex]))
    }
}

#[derive(Default)]
pub struct Audit {
    pub regions: Vec<KnownRegion>,
    /// The rules that have applied to some known region, by which tests see that no check is idle.
    pub rules_checked: Mutex<BTreeSet<Rule>>,
}

impl Audit {
    /// `claim` gives the bound that is claimed for a region, or `None` if the region is not covered.
    pub fn check_bound(&self, rule: Rule, claim: impl Fn(&KnownRegion) -> Option<i64>) {
        for region in &self.regions {
            if let Some(bound) = claim(region) {
                self.record(rule);
                let KnownRegion { cells, score } = region;
                assert!(bound >= *score, "{rule:?} bounds the region {cells:?} by {bound}, but it scores {score}");
            }
        }
    }

    /// Checks a bound on all the regions of a graph.
    pub fn check_graph_bound<const N: usize>(&self, rule: Rule, graph: &Graph<N>, bound: i64) {
        self.check_bound(rule, |region| region.is_in(graph).then_some(bound));
    }

    /// The known regions that a subproblem holds before a deduction, to be checked after it.
    pub fn witnesses<'a>(&'a self, incumbent: &'a Incumbent, holds: impl Fn(&KnownRegion) -> bool) -> Witnesses<'a> {
        let regions = self.regions.iter().filter(|region| holds(region)).collect();
        Witnesses { audit: self, incumbent, regions }
    }

    fn record(&self, rule: Rule) {
        self.rules_checked.lock().unwrap_or_else(PoisonError::into_inner).insert(rule);
    }
}

#[must_use]
pub struct Witnesses<'a> {
    audit: &'a Audit,
    incumbent: &'a Incumbent,
    regions: Vec<&'a KnownRegion>,
}

impl Witnesses<'_> {
    /// As [`survive`](Self::survive), for a deduction that may trade one region for another that is as good.
    ///
    /// The known regions must be all the optimal ones.
    pub fn one_survives(&self, rule: Rule, is_left: impl Fn(&KnownRegion) -> bool) {
        let Some(KnownRegion { cells, score }) = self.regions.first() else { return };
        self.audit.record(rule);
        let is_spared = *score < self.incumbent.cutoff() || self.regions.iter().any(|region| is_left(region));
        assert!(is_spared, "{rule:?} loses the region {cells:?} and all others that score {score}");
    }

    /// Checks that what is left after a deduction holds each witness that reaches the cutoff.
    ///
    /// The cutoff never falls, so a region that reaches it now also did when the deduction was made.
    pub fn survive(&self, rule: Rule, is_left: impl Fn(&KnownRegion) -> bool) {
        for region in self.regions.iter().filter(|region| region.score >= self.incumbent.cutoff()) {
            self.audit.record(rule);
            let KnownRegion { cells, score } = region;
            assert!(is_left(region), "{rule:?} loses the region {cells:?}, whose score {score} reaches the cutoff");
        }
    }
}
