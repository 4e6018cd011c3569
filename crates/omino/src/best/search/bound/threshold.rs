//! A line search for the threshold with the least bound.
//!
//! The bound is roughly V-shaped in the threshold. Its subgradient is about the region's size less the support's, but
//! that misleads where terminals start to percolate. So slopes only suggest steps, and the bounds themselves bracket
//! the minimum. A step aims at the cutoff along the slope (Polyak), or at where two tangents meet.

use crate::best::search::params;

/// What one ascent, and the reductions after it, brought.
pub struct Pass {
    pub bound: i64,
    /// The region's size less the support's.
    pub slope: i64,
    /// The fraction of the vertices that are left.
    pub kept: f64,
}

#[derive(Clone, Copy)]
struct Probe {
    threshold: i64,
    bound: i64,
    slope: f64,
}

#[derive(Clone, Copy)]
enum Side {
    Below,
    Above,
}

impl Side {
    fn opposite(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::Above => Self::Below,
        }
    }
}

pub struct ThresholdSearch {
    /// The threshold to try next.
    pub next: i64,
    /// Passes in a row that brought little.
    pub stalls: u32,
    /// The visits a vertex of the last ascent, which soar as terminals start to percolate.
    pub effort: f64,
    best: Option<Probe>,
    /// The nearest worse probe on each side of the best.
    bracket: [Option<Probe>; 2],
    weight_span: i64,
}

impl ThresholdSearch {
    pub fn new(first: i64, weight_span: i64) -> Self {
        Self { next: first, stalls: 0, effort: 0.0, best: None, bracket: [None; 2], weight_span: weight_span.max(1) }
    }

    /// Starts from a bound that is known at a threshold above the minimum.
    pub fn start_below(&mut self, threshold: i64, bound: i64) {
        self.best = Some(Probe { threshold, bound, slope: 1.0 });
    }

    pub fn best_threshold(&self) -> i64 {
        self.best.map_or(self.next, |best| best.threshold)
    }

    /// Whether no recorded pass had a lower bound.
    pub fn is_best(&self, bound: i64) -> bool {
        self.best.is_none_or(|best| bound <= best.bound)
    }

    /// To be called after an ascent that did not finish, since a low threshold made huge terminals.
    pub fn raise(&mut self) {
        let rise = match self.best {
            Some(best) if best.threshold > self.next => (best.threshold - self.next) / 2,
            _ => self.weight_span / params::RAISE_DIVISOR,
        };
        self.bracket[Side::Below as usize] = Some(Probe { threshold: self.next, bound: i64::MAX, slope: 0.0 });
        self.next += rise.max(1);
    }

    /// Takes the result of a pass at [`next`](Self::next), and chooses the one after it.
    pub fn record(&mut self, pass: Pass, cutoff: i64) {
        let latest = Probe { threshold: self.next, bound: pass.bound, slope: pass.slope as f64 };
        let previous = self.best;
        let had_lower_end = self.bracket[Side::Below as usize].is_some();
        let best = self.add_probe(latest);
        let has_failed_below_again = had_lower_end && best.slope > 0.0 && latest.threshold < best.threshold;
        if pass.kept < params::BRACKET_KEPT_FRACTION && best.threshold == latest.threshold {
            self.bracket = [None; 2];
        }

        let gap = (best.bound - cutoff).max(1) as f64;
        let has_shrunk = pass.kept < params::PROGRESS_KEPT_FRACTION;
        let least_fall = gap / params::PROGRESS_GAP_DIVISOR;
        let has_fallen = previous.is_none_or(|previous| (previous.bound - best.bound) as f64 > least_fall);
        self.stalls = if has_fallen || has_shrunk { 0 } else { self.stalls + 1 };

        let downhill = if best.slope < 0.0 { Side::Above } else { Side::Below };
        let mut step = self.step(best, downhill, gap);
        let opposite_step = self.step(best, downhill.opposite(), gap);
        if let Some(end) = self.bracket[downhill as usize]
            && (end.slope * best.slope > 0.0 || (has_failed_below_again && self.effort > params::PERCOLATING_EFFORT))
        {
            // The slope points at worse probes, so it misleads here. Go the other way, if there is room.
            let mirrored = (best.threshold - end.threshold) as f64 / params::MIRRORED_STEP_DIVISOR;
            let room = opposite_step.abs();
            if room >= mirrored.abs() / params::LEAST_MIRRORED_ROOM_DIVISOR {
                step = mirrored.clamp(-room, room);
            }
        } else if (step * best.slope).abs() < gap / params::WORTHWHILE_STEP_DIVISOR {
            self.stalls += u32::from(!has_shrunk);
            step = opposite_step;
        }
        // Beyond this range every vertex is a prize, or none is.
        self.next = (best.threshold + step as i64).clamp(-self.weight_span, 2 * self.weight_span);
    }

    /// Keeps the better of a probe and the best so far, and returns it. The worse becomes an end of the bracket,
    /// unless that lies nearer already.
    fn add_probe(&mut self, latest: Probe) -> Probe {
        let (best, worse) = match self.best {
            Some(previous) if previous.bound < latest.bound => (previous, Some(latest)),
            previous => (latest, previous),
        };
        if let Some(worse) = worse
            && worse.threshold != best.threshold
        {
            let side = if worse.threshold > best.threshold { Side::Above } else { Side::Below };
            let offset = |probe: Probe| (probe.threshold - best.threshold) as f64;
            let is_nearer = |end: &Probe| (f64::MIN_POSITIVE..1.0).contains(&(offset(*end) / offset(worse)));
            self.bracket[side as usize] = self.bracket[side as usize].filter(is_nearer).or(Some(worse));
        }
        self.best = Some(best);
        best
    }

    /// How far to go from the best probe towards one side; negative for below.
    fn step(&self, best: Probe, side: Side, gap: f64) -> f64 {
        let span = self.weight_span as f64;
        let least_damping = if self.effort < params::SLIGHT_EFFORT { params::LEAST_STEP_DAMPING } else { 1.0 };
        let damping = (self.effort / params::EASY_EFFORT).clamp(least_damping, params::MOST_STEP_DAMPING);
        let longest = match side {
            Side::Below => span / params::STEP_DOWN_DIVISOR / damping,
            Side::Above => span / params::STEP_UP_DIVISOR,
        };
        let length = match self.bracket[side as usize] {
            None => (params::POLYAK_FACTOR * gap / best.slope.abs().max(1.0)).min(longest).max(1.0),
            Some(end) => distance_to_tangents(best, end).min(params::BRACKETED_STEP_FACTOR * longest),
        };
        match side {
            Side::Below => -length,
            Side::Above => length,
        }
    }
}

/// How far from `best` its tangent meets that of `end`, kept well between the two.
fn distance_to_tangents(best: Probe, end: Probe) -> f64 {
    let width = (end.threshold - best.threshold) as f64;
    let rise = end.bound as f64 - best.bound as f64;
    let meeting = (end.slope * width - rise) / ((end.slope - best.slope) * width);
    let fraction = if meeting > 0.0 && meeting < 1.0 {
        meeting.clamp(params::LEAST_BRACKET_FRACTION, params::MOST_BRACKET_FRACTION)
    } else {
        params::PLAIN_BRACKET_FRACTION
    };
    fraction * width.abs()
}
