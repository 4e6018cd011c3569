//! Every tuning number of the search under any conditions, with what it trades. No bound's validity depends on one.
//!
//! The evidence is `bench/run plans`, which is also the test of a change. Work is counted in *visits* to a vertex by
//! dual ascent, so that the shares of the methods do not depend on the clock. A `_DIVISOR` stands for one over it.

use std::ops::Range;

// Memory and threads.

/// What a thread holds for each planning unit and each arc: a few networks, and the tables of an ascent.
pub const BYTES_PER_UNIT: usize = 150;
pub const BYTES_PER_ARC: usize = 50;
/// For sizing threads, a search costs as much as reading this many bytes for each unit.
pub const WORK_PER_UNIT: usize = 1 << 14;
/// The shares of the spare memory for the tables of the nodes in hand, and for the open nodes.
pub const TABLE_MEMORY_DIVISOR: usize = 2;
pub const QUEUE_MEMORY_DIVISOR: usize = 4;
/// Beyond this, more memory for open nodes brings nothing.
pub const MOST_QUEUE_BYTES: usize = 1 << 30;
/// A lineage skips its parent if that makes its lists at most this many times as long.
pub const LINEAGE_GROWTH: usize = 4;

// Work: how many of each take as long as a visit.

pub const ARCS_PER_VISIT: u64 = 3;
pub const SWEPT_ARCS_PER_VISIT: u64 = 10;
pub const MERGED_LABELS_PER_VISIT: u64 = 25;
pub const ENTRIES_PER_VISIT: u64 = 20;
pub const MOVES_PER_VISIT: u64 = 2;
/// Vertices whose marks are cleared in the time of one move.
pub const CLEARED_PER_MOVE: usize = 16;
/// Columns that are updated in the time of one entry of a cut.
pub const COLUMNS_PER_ENTRY: usize = 4;

// Reductions.

/// Local searches do not look through the neighbours of a vertex that has more.
pub const MOST_DETOUR_DEGREE: usize = 48;
/// The reductions are repeated while they leave less than this fraction of the vertices.
pub const REDUCED_FRACTION: f64 = 0.9;
/// A part that meets the rest only at the root is solved at once, up to this size. They go in so many batches.
pub const MOST_PART_VERTICES: usize = 300;
pub const MOST_PART_BATCHES: usize = 8;

// Prices.

/// Far above any price that helps, and far below where sums of floats overflow.
pub const MOST_PRICE: f64 = 1e40;
/// The first prices come from a sample of about this many vertices.
pub const LOOSE_PRICE_SAMPLES: usize = 100_000;
/// Sweeps over the flows before an ascent, at the first node and at later ones, which inherit their flows.
pub const FIRST_SWEEPS: usize = 30;
pub const SWEEPS: usize = 6;
/// Between 1 and 2. More evens out wide areas sooner, and overshoots more.
pub const OVERRELAXATION: f64 = 1.7;
/// The ascents in one line search, at the first node and at later ones.
pub const MOST_FIRST_PROBES: usize = 12;
pub const MOST_PROBES: usize = 5;
/// A line search ends once it promises less than this fraction of the gap, at the first node and at later ones.
pub const FIRST_LEAST_FALL: f64 = 0.02;
pub const LEAST_FALL: f64 = 0.2;
/// The first regions are poor, so at the first node the gap is taken to be at most this fraction of the bound.
pub const WIDEST_LIKELY_GAP: f64 = 0.01;
/// The first step is this many times the one that would just reach the cutoff,
pub const FIRST_BOLDNESS: f64 = 1.5;
/// and changes a typical weight by at most this fraction. Both grow until the best price is bracketed.
pub const FIRST_STEP_FRACTION: f64 = 0.1;
pub const STEP_GROWTH: f64 = 2.0;
/// A probe keeps this fraction of the bracket away from its ends, since the bound is not quite convex.
pub const LEAST_BRACKET_FRACTION: f64 = 0.15;
/// A line search ends early once this fraction of the vertices is ruled out, since the rest is then quicker.
pub const REBUILD_FRACTION: f64 = 0.4;

// The work on a node.

/// A node gets another round if the last decided this fraction of its vertices.
pub const PROGRESS: f64 = 0.15;
/// For the first node this is enough, and so is closing this fraction of the gap.
pub const FIRST_PROGRESS: f64 = 0.05;
/// After so many rounds, a range of sizes under a shape index is divided even if the bound still falls.
pub const ROUNDS_BEFORE_SIZES: usize = 3;
/// It is divided only if the cap at its upper end is this many times that at its lower end.
pub const WIDE_CAP_RATIO: f64 = 1.1;

// Subsets.

/// With so few prizes, subsets are quicker than a first ascent.
pub const FEW_PRIZES: usize = 4;
/// With more, even the empty tables take too long.
pub const MOST_SUBSET_PRIZES: usize = 17;
/// They may take this share of the square of the number of vertices, in visits, within these limits.
pub const SUBSET_WORK_DIVISOR: u64 = 4;
pub const LEAST_SUBSET_WORK: u64 = 1000;
pub const MOST_SUBSET_WORK: u64 = 1 << 29;

// Branching.

/// Vertices that are tried with an ascent each way.
pub const CANDIDATES: usize = 4;
/// A vertex on which the supports differ ranks by its weight. One that all hold, or none, ranks by this fraction of it.
pub const PRESENT_DOUBT: f64 = 0.2;
pub const ABSENT_DOUBT: f64 = 1e-4;
/// A cost decides more than a prize of the same weight, since prizes hang on it.
pub const COST_EMPHASIS: f64 = 4.0;
/// A child's bound is taken to fall by at least this fraction of the gap, so that its sibling's fall still counts.
pub const LEAST_FALL_FRACTION: f64 = 0.01;

// Cuts.

/// In a smaller network, branching closes the gap sooner.
pub const LEAST_CUT_VERTICES: usize = 200;
/// The cuts may hold so many entries for each arc, and one cut so many arcs. Long cuts cost much and bound little.
pub const ENTRIES_PER_ARC: usize = 60;
pub const LONGEST_CUT: usize = 1000;
/// With the copy that dropping idle cuts makes, and the room that the lists grow into.
pub const BYTES_PER_ENTRY: usize = 16;
/// A column moves by 1 in a sweep if it is overpaid by this fraction of a typical cost.
pub const PROXIMAL_FRACTION: f64 = 0.3;
/// Sweeps over the cuts between two searches for new ones.
pub const CUT_SWEEPS: usize = 20;
/// As `OVERRELAXATION`, for the multipliers.
pub const CUT_OVERRELAXATION: f32 = 1.6;
/// The longest rise of a multiplier. Only columns that are this near to 0 can then start to move.
pub const LONGEST_RISE: f32 = 0.02;
/// A cut with a smaller multiplier is dropped after the round.
pub const IDLE_MULTIPLIER: f32 = 1e-6;
/// A cut is added only if the solution breaks it by this much.
pub const LEAST_VIOLATION: f32 = 0.07;
/// Flows ignore arcs with less room.
pub const LEAST_CAPACITY: f32 = 0.01;
/// Cuts round one prize in one round, each outside the last.
pub const NESTED_CUTS: usize = 3;
/// A prize whose cut holds more vertices than this becomes a source, so that its neighbours do not find it again.
pub const SHARED_CUT_VERTICES: usize = 50;
pub const TARGETS_PER_CLOCK_CHECK: usize = 256;
/// Rounding joins the prizes of which the solution takes this share. A vertex in full use keeps some of its cost.
pub const TERMINAL_SHARE: f32 = 0.3;
pub const USED_COST_FRACTION: f32 = 0.05;
/// After so many rounds, cuts are given up once the later half has closed less than this fraction of the gap.
pub const LEAST_CUT_ROUNDS: usize = 10;
pub const STALLED_FRACTION: f64 = 0.1;

// Heuristics.

/// Their work for each visit spent on bounds, while no thread is idle.
pub const HEURISTIC_SHARE: f64 = 0.25;
/// The same below the first node, in a network so large that branching will not end.
pub const LARGE_HEURISTIC_SHARE: f64 = 2.0;
pub const LARGE_VERTICES: usize = 20_000;
/// A step counts as at least this much work.
pub const LEAST_STEP_WORK: u64 = 100;
/// A kind of step that finds a better region is charged this share of its work, and so runs again sooner.
pub const REFUND_DIVISOR: u64 = 4;
/// Older suggestions come from poorer prices, and are dropped.
pub const MOST_SUGGESTIONS: usize = 4;

// Growing.

/// Vertices taken in one step, as a multiple of the network's: greedily, and as rectangles under a shape index.
pub const GREEDY_COVER: f64 = 0.1;
pub const RECTANGLE_COVER: f64 = 4.0;
/// How fast a rectangle's sides move out. Their ratio limits its proportions.
pub const RECTANGLE_PACES: Range<i64> = 60..100;
/// Annealing starts from a region whose perimeter is over the cap by up to this fraction.
pub const MOST_RAGGEDNESS: f64 = 0.4;
/// Growth goes on to twice the best size so far, and this many vertices more.
pub const LEAST_OVERGROWTH: usize = 16;
/// A suggestion with more than this many times the size or the budget is cut down before it is annealed.
pub const MOST_OVERSHOOT: i64 = 2;

// Annealing. Temperatures are multiples of a typical weight, and a range is drawn from evenly in the logarithm.

/// The first temperature: from the incumbent, from a suggestion, from a rectangle, and after windows.
pub const POLISHING_HEAT: Range<f64> = 0.025..0.5;
pub const SUGGESTION_HEAT: Range<f64> = 0.02..0.2;
pub const RECTANGLE_HEAT: Range<f64> = 0.2..1.0;
pub const SETTLING_HEAT: f64 = 0.02;
/// The last is half of this, or of the first.
pub const COOL_HEAT: f64 = 0.01;
/// Without a perimeter to hold it together, a region of more vertices frays, and so runs cooler.
pub const CALM_VERTICES: f64 = 1000.0;
/// Sweeps in a run. Later runs from the incumbent are longer, by the square root of their number.
pub const ANNEALING_SWEEPS: usize = 30;
pub const SETTLING_SWEEPS: usize = 20;
/// Straight sides move slowly, so under a shape index runs are this many times as long.
pub const SHAPE_PATIENCE: usize = 10;
/// A limit's price rises by this many temperatures with each vertex of excess,
pub const STIFFNESS: f64 = 0.3;
/// and by at least this many typical weights over the region's size, unless that is more temperatures than the next.
pub const ELASTICITY: f64 = 2.0;
pub const MOST_STIFFNESS: f64 = 10.0;
/// After each sweep, prices move this fraction of the way to those at the margin.
pub const ADAPTATION_RATE: f64 = 0.1;
/// A walk that never met the limits goes on for so many sweeps, each this much stiffer.
pub const MOST_FORCING_SWEEPS: usize = 60;
pub const FORCING_GROWTH: f64 = 1.25;
/// A move that loses more temperatures is refused without a draw.
pub const WORST_LOSS: f64 = 8.0;
/// The test of whether a vertex can leave looks this far for a way round.
pub const MOST_DETOUR_VERTICES: usize = 24;
pub const MOVES_PER_CLOCK_CHECK: u64 = 1 << 14;

// Windows.

/// Vertices in a window. It grows after each sweep, and faster after one that brings nothing.
pub const FIRST_WINDOW_SIZE: usize = 200;
pub const MOST_WINDOW_SIZE: usize = 4000;
pub const WINDOW_GROWTH: f64 = 1.1;
pub const IDLE_WINDOW_GROWTH: f64 = 1.25;
/// A wider window has this many times the vertices of those within it.
pub const WINDOW_NESTING: usize = 10;
/// The fraction of a window, from its centre, that needs no window of its own.
pub const WINDOW_CORE: f64 = 0.6;
/// Nodes in the search of one window. Most of what there is to gain comes from the first.
pub const WINDOW_NODES: usize = 3;
/// The same for a window of the search for a fixed size, which does better with more windows than with deeper ones.
pub const SUBPROBLEM_NODES: usize = 1;
/// Under limits, annealing serves a smaller region better.
pub const LEAST_WINDOWED_REGION: usize = 30;
/// One sweep in so many uses the incumbent's prices, and the others the bound's.
pub const SWEEPS_PER_OWN_PRICES: usize = 3;
