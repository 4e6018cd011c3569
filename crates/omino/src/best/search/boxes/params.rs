//! Every tuning number of the search over boxes. They decide its speed, and no bound's validity depends on one.
//!
//! *Roughness* is the mean difference between neighbouring weights. A region's *side* is the square root of its size.
//! *Work* is counted in visits of one slot by one step.

// Memory and threads.

/// Windows get at most this part of the memory limit.
pub const WINDOW_MEMORY_DIVISOR: usize = 2;
pub const QUEUE_MEMORY_DIVISOR: usize = 16;
pub const BARRIER_MEMORY_DIVISOR: usize = 8;
pub const WARM_START_MEMORY_DIVISOR: usize = 4;
/// Beyond this, the search goes depth first.
pub const MOST_QUEUE_BYTES: usize = 64 << 20;
/// Beyond this, no gap is branched on.
pub const MOST_BARRIER_BYTES: usize = 96 << 20;
/// Beyond this, the nodes with the lowest bounds lose theirs.
pub const MOST_WARM_START_BYTES: usize = 192 << 20;
/// The heuristics' window is about this many times a relaxation's, at worst.
pub const BLOB_AREA_FACTOR: usize = 2;
/// The search is worth as many threads as reading this many bytes for each cell of the grid and each of the region.
pub const WORK_PER_CELL_AND_SIZE: usize = 16;

// The overview.

pub const TILES_PER_REGION_SIDE: usize = 4;
pub const LEAST_TILE_SIDE: usize = 4;
pub const MOST_TILE_SIDE: usize = 32;

// Which windows are relaxed. Smaller ones overlap more, and in larger ones the fractional region scatters.

/// In squares of the longest side that a box can have.
pub const RELAXED_AREA_IN_BOXES: usize = 4;
pub const LEAST_RELAXED_AREA: usize = 1500;
pub const MOST_RELAXED_AREA: usize = 1 << 20;
/// In the largest boxes. It overrides the limit above.
pub const LEAST_RELAXED_AREA_IN_BOXES: usize = 2;

// The start of a relaxation.

/// The first threshold comes from a sample with about this many cells above it.
pub const LEAST_SAMPLED_HEAVY_CELLS: usize = 32;
pub const ROUGHNESS_SAMPLES: usize = 128;
/// A difference between neighbours counts for at most this many medians.
pub const CLIFF_IN_MEDIANS: f32 = 10.0;
/// In the least differences between scores.
pub const LEAST_ROUGHNESS: f32 = 0.2;
pub const FIRST_PRICE_IN_ROUGHNESS: f32 = 0.5;

// Its steps.

/// A share moves by this for a reduced gain of the mean cap.
pub const SHARE_STEP: f32 = 0.2;
/// Stands in for a lower mean in that step.
pub const LEAST_SCALE_IN_ROUGHNESS: f32 = 0.7;
/// Of the step sizes of shares and flows. Convergence needs less than 1/8.
pub const STEP_PRODUCT: f32 = 0.11;
pub const THRESHOLD_STEP: f32 = 0.9;
pub const BONUS_STEP: f32 = 0.2;
/// A cap resists moving like this many saturated flows.
pub const CAP_DAMPING: f32 = 1.2;
pub const PRICE_DAMPING: f32 = 6.0;
pub const PRICE_PASSES: usize = 3;

pub const BARRIER_BONUS_STEP: f32 = 0.3;
/// A barrier's bonus moves as if this many more of its cells had a share.
pub const BARRIER_BONUS_DAMPING: f32 = 3.0;
/// A discount resists moving like this many saturated flows, and like `DISCOUNT_STIFFNESS` for each that it has.
pub const DISCOUNT_DAMPING: f32 = 4.0;
pub const DISCOUNT_STIFFNESS: f32 = 1.5;
/// How fast a side whose cap is below zero takes on perimeter.
pub const SPARE_STEP: f32 = 0.2;

// Its end.

/// A certificate follows each round.
pub const STEPS_PER_ROUND: usize = 10;
/// News travels one cell a step, so rounds are longer by this for each cell of a side.
pub const STEPS_PER_SIDE_CELL: f64 = 0.25;
pub const MOST_ROUNDS: usize = 100;
/// A round stalls if it lowers the bound by less than this part of its lead over the incumbent.
pub const LEAST_PROGRESS: f64 = 0.16;
/// The number of stalls in a row after which the node is divided.
pub const PATIENCE: usize = 2;

// Branching.

/// Where an edge's interval may be cut.
pub const CUT_EIGHTHS: [i64; 5] = [2, 3, 4, 5, 6];
/// A newly forced line with no run is as bad as this many sides' worth of misplaced cells.
pub const CELLS_PER_MISSING_RUN: f64 = 0.25;
/// Added to each part's violation, so that one of zero does not hide the other.
pub const LEAST_VIOLATION: f64 = 0.02;
/// In sides. Above this product of violations, cells are not considered.
pub const DECISIVE_CUT_SCORE: f64 = 0.05;
/// A cell must be this fractional to be chosen over an edge.
pub const LEAST_CELL_SCORE: f64 = 0.1;
/// Among whole shares, a cell of the fractional region is chosen.
pub const SHARE_TIE_BREAK: f32 = 1e-4;

/// A cell with more is part of a piece.
pub const LEAST_PIECE_SHARE: f32 = 0.5;
/// A gap is chosen by its width, times this power of the size of what it cuts off.
pub const PIECE_SIZE_POWER: f64 = 0.5;
/// Each step across a gap is as bad as this many sides' worth of misplaced cells.
pub const CELLS_PER_GAP_STEP: f64 = 0.15;
/// The smaller pieces beyond these are ignored.
pub const MOST_PIECES: usize = 64;
pub const MOST_TRIED_GROUPS: usize = 2;
/// A gap is branched on only if the shares in one of its barriers add up to less.
pub const MOST_CROSSING_MASS: f32 = 0.5;
/// A domain with this many gets no more.
pub const MOST_BARRIERS: usize = 200;

// The division of time.

/// The heuristics' work for each unit on bounds.
pub const HEURISTICS_SHARE: f64 = 0.33;
/// The same in nodes with fixed cells, where bounds fall slowly.
pub const HEURISTICS_SHARE_AMONG_CELLS: f64 = 0.9;
/// The part of the work on bounds that goes to dives.
pub const DIVE_SHARE: f64 = 0.055;
pub const STEPS_PER_LOAD: u64 = 6;
pub const WORK_PER_LOAD: u64 = 10_000;
pub const STEPS_PER_CERTIFICATE: u64 = 1;
pub const STEPS_PER_ROUNDING: u64 = 20;
pub const WORK_PER_BARRIER_SIDE: usize = 10;
pub const WORK_PER_MOVE: u64 = 20;

// The choice of a heuristic.

/// Of the pool rather than rounding.
pub const POOL_CHANCE: f32 = 0.33;
/// Of a seed rather than an elite region.
pub const SEED_CHANCE: f32 = 0.16;
pub const MOST_SEEDS: usize = 400;
/// A seed grows this far from its centre at most.
pub const SEED_REACH_IN_SIDES: usize = 1;
pub const MOST_ELITES: usize = 12;
/// The power of a random fraction that picks an elite region by rank.
pub const ELITE_BIAS: i32 = 4;
/// Two regions whose centroids are nearer than this compete for one place among the elite.
pub const SAME_PLACE_IN_SIDES: f64 = 0.15;
/// An annealing run has this many sweeps, times an effort from one of the ranges below.
pub const SWEEPS: usize = 170;
pub const SEED_EFFORT: [f32; 2] = [1.0, 1.0];
pub const ELITE_EFFORT: [f32; 2] = [0.5, 6.0];
pub const ROUNDING_EFFORT: [f32; 2] = [0.3, 3.0];
/// How far a set may move while it is annealed.
pub const MARGIN_IN_SIDES: f64 = 0.25;
pub const LEAST_MARGIN: usize = 8;
/// The search for a way round a hole gives up after this many cells.
pub const MOST_DETOUR_CELLS: usize = 64;

pub mod rounding {
    /// The first level set may have this multiple of the size.
    pub const SIZE_FACTOR: [f32; 2] = [0.9, 1.5];
    /// Of starting from a random piece, if the largest is less than `RIVAL_DIVISOR` times as large.
    pub const RIVAL_CHANCE: f32 = 0.25;
    pub const RIVAL_DIVISOR: usize = 4;
    /// A bridge may have this many cells for each of the piece that it joins, and `FREE_BRIDGE_CELLS` more.
    pub const REACH: [f32; 2] = [0.03, 3.0];
    pub const FREE_BRIDGE_CELLS: f32 = 2.0;
    /// By how much a piece may take the box's height plus width past the limit.
    pub const SPARE_BOX_LINES: i64 = 2;
    /// What each cell of a bridge costs even where perimeter is free.
    pub const STEP_COST_IN_ROUGHNESS: f64 = 0.05;
    /// The search for bridges is cut off after this many steps for each cell, and `FREE_PATH_STEPS` more.
    pub const PATH_STEPS_PER_CELL: usize = 7;
    pub const FREE_PATH_STEPS: usize = 200;
    /// No repair is needed within these parts of the targets, and `FREE_EXCESS` more.
    pub const NEAR_PERIMETER: f32 = 0.01;
    pub const NEAR_SIZE: f32 = 0.02;
    pub const FREE_EXCESS: f32 = 2.0;
    pub const MOST_REPAIRS: usize = 3;
    /// How far a repair may move each edge.
    pub const MARGIN_IN_SIDES: [f32; 2] = [0.03, 0.3];
    pub const REPAIR_ROUNDS: usize = 4;
    pub const STEPS_PER_REPAIR_ROUND: usize = 30;
}

/// *Heat* is the temperature. The *spread* is how far the size is meant to stray.
pub mod anneal {
    /// In a sweep, for each side of the cap.
    pub const MOVES_PER_SIDE: usize = 2;
    /// One move in so many picks any slot, which can open a hole.
    pub const MOVES_PER_HOLE: usize = 16;
    /// One removal in so many that seems to cut the set is checked for a way round.
    pub const CUTS_PER_DETOUR: usize = 16;
    pub const SWEEPS_PER_POLL: usize = 16;
    /// In the least differences between scores.
    pub const LEAST_ROUGHNESS: f32 = 0.3;
    pub const FIRST_PRICE_IN_ROUGHNESS: f32 = 0.8;

    /// Half of the runs start at a heat from this range.
    pub const HEAT_IN_ROUGHNESS: [f32; 2] = [0.05, 0.8];
    /// The others start from this one, where the price counts as at least `LEAST_HEAT_SCALE` of the roughness.
    pub const HEAT_IN_PRICES: [f32; 2] = [0.1, 0.7];
    pub const LEAST_HEAT_SCALE: f32 = 0.2;
    /// A run ends at the lower of these two.
    pub const LAST_HEAT_IN_FIRST: f32 = 0.3;
    pub const LAST_HEAT_IN_ROUGHNESS: f32 = 0.03;

    /// The first spread lies between this and two cells more than `SPREAD_IN_SIDES`.
    pub const LEAST_FIRST_SPREAD: f32 = 1.5;
    pub const SPREAD_IN_SIDES: f32 = 0.25;
    pub const LAST_SPREAD: f32 = 1.2;
    /// The part of a run in which the spread narrows.
    pub const NARROWING_PART: f32 = 0.77;
    /// Stands in for a lower heat in the pull on the size.
    pub const LEAST_PULL_IN_ROUGHNESS: f32 = 0.05;
    pub const THRESHOLD_FEEDBACK: f32 = 0.15;
    pub const MOST_STEERED_SPREADS: f32 = 4.0;

    /// The perimeter may pass the cap by this, until the price is at its highest.
    pub const MOST_EXCESS: i32 = 6;
    /// In the heat, and later in the price.
    pub const EXCESS_PENALTY: f32 = 0.5;
    /// In the first price, or in the roughness if that is higher.
    pub const MOST_PRICE_FACTOR: f32 = 2.5;
    /// A region is stored with no higher price than this or its first, so that prices do not run away over many runs.
    pub const KEPT_PRICE_IN_ROUGHNESS: f32 = 1.5;
    /// The price moves by these two for each pair of sides over or under the cap, up to `MOST_STEERED_PAIRS`.
    pub const PRICE_FEEDBACK_IN_HEAT: f32 = 0.02;
    pub const PRICE_FEEDBACK: f32 = 0.004;
    pub const MOST_STEERED_PAIRS: f32 = 2.0;
    /// In pairs of sides. It keeps the perimeter a little more often under the cap than over it.
    pub const PUSH_AT_CAP: f32 = 0.15;

    /// Above this price, single flips cannot move a flat side, and strips are flipped.
    pub const STIFF_PRICE_IN_HEAT: f32 = 3.0;
    pub const MOST_FIRST_STRIPS: usize = 40;
    pub const FIRST_STRIP_NOISE: f32 = 0.3;
    pub const SWEEPS_PER_STRIP: usize = 8;
    pub const STRIP_NOISE: f32 = 0.5;
    /// Within the cap, strips are flipped only in this part of a run, and within `STRIP_SPREADS` of the size.
    pub const STRIP_PART: f32 = 0.8;
    pub const STRIP_SPREADS: f32 = 3.0;
}
