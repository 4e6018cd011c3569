//! Small problems with no limits, solved on behalf of the heuristics of the search for a fixed size.

use super::network::Network;
use super::params;
use super::pass::Tools;
use super::search::Search;
use super::tree::SmallSearch;
use crate::Result;
use crate::best::model::Limits;
use crate::best::search::audit::Audit;
use crate::best::search::incumbent::Incumbent;
use crate::best::stats::Recorder;

/// A graph, of which a connected set with the greatest gain is wanted.
#[derive(Default)]
pub struct Subproblem {
    pub gains: Vec<i64>,
    /// The vertices that the set must hold.
    pub fixed: Vec<bool>,
    /// Each pair of neighbours once, in either order.
    pub edges: Vec<[u32; 2]>,
}

pub struct Subsolver(Tools);

impl Subsolver {
    pub fn new(seed: u64) -> Self {
        Self(Tools::new(seed))
    }

    /// So far, in visits to a vertex.
    pub fn work(&self) -> u64 {
        self.0.work()
    }

    /// The best set that a short search finds with at least `least_gain`. It is empty if there is none.
    pub fn solve(
        &mut self,
        problem: Subproblem,
        least_gain: i64,
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<u32>> {
        let search = Search {
            limits: Limits::NONE,
            incumbent: &Incumbent::new(1, None),
            audit: &Audit::default(),
            stats: &Recorder::default(),
            table_bytes: 0,
            least_cut_vertices: usize::MAX,
            should_stop,
            meets_sum_limit: &|_| true,
        };
        let small = SmallSearch { least_score: least_gain, granularity: 1, most_nodes: params::SUBPROBLEM_NODES };
        small.run(&search, &mut self.0, Network::of_edges(&problem.gains, problem.fixed, &problem.edges))
    }
}
