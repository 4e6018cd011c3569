//! Lowers the bound of a large node by cuts, at the prices that dual ascent has found.

use super::bounding::Bounding;
use super::cuts::{Cuts, Round};
use super::network::Weighted;
use super::params;
use super::reduce::reduce;
use super::relaxation::Relaxation;
use super::search::Search;
use crate::Result;
use crate::best::model::Limits;
use crate::best::search::audit::{Audit, Rule};
use crate::best::search::incumbent::Incumbent;
use crate::best::stats::Phase;

pub fn tighten(bounding: &mut Bounding) -> Result<()> {
    let search = bounding.search;
    let _timer = search.stats.time(Phase::Bounds);
    // Even where nothing binds, this magnifies the weights, and multipliers must be much finer than gains.
    let relaxation = Relaxation::new(&mut bounding.network, &bounding.limits, bounding.prices, 0);
    let cutoff = search.cutoff();
    let mut priced = bounding.network.with_gains(&relaxation.weights);
    for (own, &ceiling) in priced.ceilings.iter_mut().zip(&bounding.network.ceilings) {
        *own = if ceiling < cutoff { i64::MIN } else { i64::MAX };
    }

    // The priced network has no limits, so it shrinks by dominance. What that leaves out is offered here.
    let lone = Incumbent::new(1, None);
    lone.raise_cutoff(i64::MIN / 2);
    let inner = Search { limits: Limits::NONE, incumbent: &lone, audit: &Audit::default(), ..*search };
    let mut no_limits = Limits::NONE;
    let Ok(Some((network, _))) = reduce(&inner, &priced, None, &mut no_limits, &mut bounding.tools.renumbering) else {
        return Ok(());
    };
    drop(priced);
    let gains = Relaxation::of_gains(&network);
    let graph = Weighted { network: &network, weights: &gains.weights, root: network.root() };
    let Some(mut cuts) = Cuts::new(search, bounding.tools, &graph)? else { return Ok(()) };

    let mut history = Vec::new();
    while !bounding.is_over() && !has_stalled(&history, bounding) {
        let Round { weight, region } = cuts.round(search, bounding.tools);
        let bound = relaxation.bound(gains.bound(weight).max(lone.cutoff())).max(cutoff - 1);
        search.check_bound(Rule::Cuts, &bounding.network, &bounding.limits, |_| Some(bound));
        history.push(history.last().map_or(bound, |&least| bound.min(least)));
        bounding.bound = bounding.bound.min(bound);

        let region = network.expand(&region);
        search.offer(&bounding.network, &region);
        bounding.observer.suggest(&bounding.network, &region, bounding.prices);
        bounding.observer.bounded(bounding.bound, bounding.tools.work())?;
    }
    Ok(())
}

/// Whether the later half of the rounds has closed little of the gap. `history` has the least bound after each.
fn has_stalled(history: &[i64], bounding: &Bounding) -> bool {
    let [.., latest] = *history else { return false };
    let fall = history[history.len() / 2] as f64 - latest as f64;
    let left = (latest.saturating_sub(bounding.search.cutoff()) as f64).max(1.0);
    history.len() >= params::LEAST_CUT_ROUNDS && fall < params::STALLED_FRACTION * left
}
