//! What the heuristics of all threads share: the network that they work on, and what the bounds suggest.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::best::search::steiner::lineage::Lineage;
use crate::best::search::steiner::network::Network;
use crate::best::search::steiner::params;
use crate::best::search::steiner::reach::Binding;
use crate::best::search::steiner::relaxation::Prices;

/// A region that a bound had in mind.
pub struct Suggestion {
    pub lineage: Option<Arc<Lineage>>,
    pub region: Vec<u32>,
    pub prices: Prices,
}

pub struct Pool<'a> {
    /// That of the first node.
    pub network: &'a Network,
    pub binding: Binding,
    hints: Mutex<Hints>,
    /// Whether a bound has led to a region yet. Those that come before it are too poor to spend time on.
    pub has_guided: AtomicBool,
}

pub struct Hints {
    /// The newest last.
    pub suggestions: Vec<Suggestion>,
    /// Those of the heuristic that found the incumbent.
    pub incumbent_prices: Prices,
    /// Those of the latest suggestion.
    pub bound_prices: Prices,
}

impl<'a> Pool<'a> {
    pub fn new(network: &'a Network, binding: Binding, prices: Prices) -> Self {
        let hints = Mutex::new(Hints { suggestions: Vec::new(), incumbent_prices: prices, bound_prices: prices });
        Self { network, binding, hints, has_guided: AtomicBool::new(false) }
    }

    pub fn hints(&self) -> MutexGuard<'_, Hints> {
        self.hints.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn suggest(&self, suggestion: Suggestion) {
        if self.binding == Binding::Nothing {
            // It breaks no limit, and so has been offered.
            return self.has_guided.store(true, Ordering::Relaxed);
        }
        let mut hints = self.hints();
        hints.bound_prices = suggestion.prices;
        if hints.suggestions.len() == params::MOST_SUGGESTIONS {
            hints.suggestions.remove(0);
        }
        hints.suggestions.push(suggestion);
    }

    /// Vertices of the origin as a region of the pool's network, if they are one.
    pub fn region_of(&self, origin: &[u32]) -> Option<Vec<u32>> {
        let network = self.network;
        let mut marks = network.marks_of_origin(origin);
        let first = marks.iter().position(|&is_marked| is_marked)?;
        let mut region = Vec::new();
        network.flood(first, &mut marks, &mut region);
        let fixed = region.iter().filter(|&&vertex| network.fixed[vertex as usize]).count();
        (fixed == network.fixed_vertices().count()).then_some(region)
    }
}
