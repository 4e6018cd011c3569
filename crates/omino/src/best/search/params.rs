//! Every tuning number of the search, with what it trades.
//!
//! They decide how soon a proof comes, and never whether a bound holds: numbers that soundness rests on stand beside
//! their code. The evidence for these values is `bench/run best sites scale`, which is also the test of a change.
//! A `_DIVISOR` stands for the fraction one over it.

// Memory and threads.

/// Larger graphs make single passes too slow for a time limit.
pub const MOST_VERTICES: usize = 2 << 20;
/// However little memory there is, a graph may have this many vertices.
pub const LEAST_VERTICES: usize = 1 << 12;
/// A thread is started only if there is room for so many of those smallest graphs.
pub const LEAST_GRAPHS_PER_THREAD: usize = 4;
/// The share of the spare memory for the graphs in hand.
pub const GRAPH_MEMORY_DIVISOR: usize = 2;
/// The share of the spare memory for open nodes.
pub const QUEUE_MEMORY_DIVISOR: usize = 4;
/// Beyond this, more memory for open nodes brings nothing.
pub const MOST_QUEUE_BYTES: usize = 1 << 30;
/// The threads' depth-first stacks get this share of the queue's memory, on top of it.
pub const STACK_MEMORY_DIVISOR: usize = 2;
/// For sizing threads, a search costs as much as reading this many bytes, times the cells, times the size.
pub const WORK_PER_CELL_AND_SIZE: usize = 64;

// The instance and the incumbent.

/// Thresholds are integers too, so weights are magnified until two scores differ by at least this.
pub const LEAST_GRANULARITY: i64 = 4096;
/// With inexact scores, a gain below this share of the proof's tolerance is not looked for. The rest covers rounding.
pub const NEGLIGIBLE_GAIN_DIVISOR: f64 = 4.0;

// The first nodes.

/// Small windows stay in cache and keep every thread busy, but overlap by the size: a side is this many sizes.
pub const WINDOW_SIDE_PER_SIZE: usize = 8;
/// Smaller windows cost more to set up than they save.
pub const LEAST_WINDOW_SIDE: usize = 256;
/// From this size a grid is screened instead: windows are then so large that a time limit leaves some without a bound.
pub const SCREENED_SIZE: usize = 200;

// Areas.

/// An area keeps a bound for each patch of this side. Smaller patches follow the bounds closer, and take more memory.
pub const PATCH_SIDE: usize = 8;
/// They are smaller if fewer than this many would fit across a graph.
pub const LEAST_PATCHES_ACROSS: usize = 8;
/// Tiles fade into each other over this share of their side. Longer ramps lose less, and repeat more work.
pub const RAMP_DIVISOR: usize = 6;
/// An area of up to this many cells becomes a graph at once.
pub const SMALL_AREA_CELLS: usize = 50_000;
/// One that fits in a graph becomes one rather than take passes with smaller blocks than this.
pub const LEAST_SIDE_FOR_A_GRAPH: usize = 4;
/// An area is cut down before anything else, if the cutoff has risen so far that only this share of it is left.
pub const SHRUNK_DIVISOR: usize = 2;
/// Its highest scores are split off if they lie in at most this share of it,
pub const CORE_DIVISOR: usize = 4;
/// and make up at least this share of its gap. They never make up more than half.
pub const CORE_GAP_DIVISOR: i64 = 4;
/// A pass that leaves this fraction of the excess has stalled, and the blocks are halved.
pub const STALLED_EXCESS_FRACTION: f64 = 0.9;
/// One ascent that does not finish wastes a whole pass, so each gets this many budgets.
pub const LAYER_BUDGETS: u64 = 2;
/// After a pass that fails, the threshold rises by this share of the way to where it is of no use.
pub const RETRY_DIVISOR: i64 = 3;
/// The side of the tiles of an abandoned area, as a share of the widest that a graph can hold.
pub const TILE_SIDE_DIVISOR: usize = 2;

// Probes.

/// The side of the first blocks, at most. Wider ones make smaller graphs, but each shift reads all the cells.
pub const WIDEST_BLOCK: usize = 16;
/// It is halved until the blocks keep this fraction of the cells' costs, in a sample of so many.
pub const LEAST_COST_KEPT: f64 = 0.6;
pub const ROUGHNESS_SAMPLES: usize = 1000;
/// From one probe to the next, the threshold moves by this share of the gap for each cell.
pub const PROBE_STEP_DIVISOR: i64 = 2;
/// The most blocks in a probe.
pub const PROBE_VERTICES: usize = 200_000;
/// The probes for one pass.
pub const MOST_PROBES: usize = 8;
/// They end once the thresholds that are too low and too high differ by this share of the gap for each cell.
pub const PROBE_PRECISION_DIVISOR: i64 = 4;
/// The largest support in an area is taken to grow as this power of its cells, where a probe sees only a part.
pub const SUPPORT_GROWTH_EXPONENT: f64 = 0.25;
/// A pass must promise to leave less than this fraction of the excess,
pub const PAYING_EXCESS_FRACTION: f64 = 0.6;
/// and to take at most this fraction of the time that is left. One that is cut short gives nothing.
pub const PASS_TIME_FRACTION: f64 = 0.6;

// Dual ascent.

/// Allowed visits a vertex in an ascent, before its threshold is taken to be too low.
pub const VISITS_PER_VERTEX: u64 = 40;
/// Every ascent may make this many visits more, so that those on small graphs always finish.
pub const FREE_VISITS: u64 = 100_000;
/// Visits between two looks at the clock and the budget.
pub const VISITS_PER_CLOCK_CHECK: u64 = 1 << 14;
/// Setting up a vertex costs this share of a visit.
pub const SETUP_WORK_DIVISOR: u64 = 4;
/// Before its first growth, the size of a terminal's set is taken to be this times (its vertices + 1).
pub const FIRST_SET_FACTOR: u32 = 2;
/// A set may outgrow the next smallest by this share before it is put back. Each return repeats its growth.
pub const OVERGROWTH_DIVISOR: usize = 4;
/// The ascent's tables double as they grow, but keep room for at most this many entries more than they need.
pub const MOST_SPARE_ENTRIES: usize = 1 << 16;
/// In the effort of an ascent, a graph counts as this much larger, so that small ones never look slow.
pub const EFFORT_EXTRA_VERTICES: usize = 10_000;

// The search for the threshold.

/// A first threshold lies this share of the greatest weight above the mean weight at the cutoff.
pub const START_ABOVE_MEAN_DIVISOR: i64 = 12;
/// After an ascent that did not finish, with no better threshold known, it rises by this share of the weights' span.
pub const RAISE_DIVISOR: i64 = 8;
/// The longest step up, as a share of the weights' span.
pub const STEP_UP_DIVISOR: f64 = 16.0;
/// The longest step down. Ascents slow down steeply as the threshold falls, so it is shorter.
pub const STEP_DOWN_DIVISOR: f64 = 32.0;
/// Above this effort, in visits a vertex, steps down shrink in proportion.
pub const EASY_EFFORT: f64 = 2.0;
/// They shrink by at most this factor.
pub const MOST_STEP_DAMPING: f64 = 3.0;
/// Below this effort the threshold is far too high, and steps grow instead: the factor may fall to the next number.
pub const SLIGHT_EFFORT: f64 = 1.1;
pub const LEAST_STEP_DAMPING: f64 = 0.5;
/// Above this effort terminals percolate, and a slope that has twice led down to a worse bound is not believed.
pub const PERCOLATING_EFFORT: f64 = 6.0;
/// A step aims this many gaps below the bound, since the slope flattens on the way.
pub const POLYAK_FACTOR: f64 = 1.25;
/// Within a bracket, a step goes between these fractions of the way to its end, so that the bracket always shrinks.
pub const LEAST_BRACKET_FRACTION: f64 = 0.15;
pub const MOST_BRACKET_FRACTION: f64 = 0.85;
/// The fraction where the tangents do not meet within the bracket: about the golden section.
pub const PLAIN_BRACKET_FRACTION: f64 = 0.4;
/// Within a bracket, a step may be this many times the longest outside one.
pub const BRACKETED_STEP_FACTOR: f64 = 2.0;
/// Where slopes mislead, the step away from the bracket's end is this share of the distance to it.
pub const MIRRORED_STEP_DIVISOR: f64 = 2.0;
/// That step is not taken if the other side has room for less than this share of it.
pub const LEAST_MIRRORED_ROOM_DIVISOR: f64 = 2.0;
/// A pass stalls unless it lowers the bound by this share of the gap,
pub const PROGRESS_GAP_DIVISOR: f64 = 8.0;
/// or leaves less than this fraction of the vertices.
pub const PROGRESS_KEPT_FRACTION: f64 = 0.9;
/// A pass that leaves less than this fraction has changed the graph so much that its bracket is forgotten.
pub const BRACKET_KEPT_FRACTION: f64 = 0.6;
/// A step that promises less than this share of the gap is not worth a pass, and the other side is tried.
pub const WORTHWHILE_STEP_DIVISOR: f64 = 16.0;

// Boundary flows.

/// The edge cost is divided between the flows and the least perimeter in this many parts.
pub const EDGE_COST_PARTS: i64 = 8;
/// The parts that flow at first.
pub const FIRST_FLOWING_PARTS: i64 = 4;
const _: () = assert!(0 <= FIRST_FLOWING_PARTS && FIRST_FLOWING_PARTS <= EDGE_COST_PARTS, "more than all cannot flow");
/// A side's flow moves by so many sixteenths of the difference across it. Eight evens it out; more converges faster.
pub const OVERRELAXATION_SIXTEENTHS: i64 = 13;
/// Sweeps over an unrooted graph are as many as fit in this many vertex updates, within the limits below.
pub const FLOW_UPDATES: usize = 20_000_000;
pub const LEAST_SWEEPS: usize = 2;
/// The most for a graph whose flows start from nothing.
pub const MOST_FIRST_SWEEPS: usize = 30;
/// The most for flows that are warm from a parent or an earlier pass.
pub const MOST_SWEEPS: usize = 10;
/// Sweeps before each pass over a rooted graph.
pub const ROOTED_SWEEPS: usize = 6;
/// On graphs of this size, trying other divisions of the edge cost takes too long.
pub const UNTUNED_FLOW_VERTICES: usize = 500_000;

// Unrooted nodes.

/// Passes over one node, rooted or not, before it is divided whatever its progress.
pub const MOST_PASSES: u64 = 30;
/// Stalled passes in a row that end the work on a node that has no parent. Its threshold serves all its descendants.
pub const FIRST_NODE_STALLS: u32 = 4;
/// The same while it keeps this many vertices, since branching then does even less.
pub const LARGE_NODE_STALLS: u32 = 10;
pub const LARGE_NODE_VERTICES: usize = 100_000;
/// The same for other unrooted nodes.
pub const UNROOTED_STALLS: u32 = 1;
/// The budget of an ascent grows by its first amount after so many passes.
pub const PASSES_PER_EXTRA_BUDGET: u64 = 2;
/// A support is looked for among this many vertices for each cell of a region, and a few more.
pub const SUPPORT_VERTICES_PER_SIZE: usize = 8;
pub const SUPPORT_EXTRA_VERTICES: usize = 200;
/// From this size, local search alone finds poor regions, so one pass is spent on a support that is large enough.
pub const GUIDED_SIZE: usize = 500;
/// That pass has its threshold this share below the mean weight at the cutoff.
pub const GUIDING_THRESHOLD_DIVISOR: i64 = 64;
/// A pass over a first node names so many cells to grow regions from, this many roots of the size apart,
pub const PROMISING_CELLS: usize = 32;
pub const SEED_SPACING: f64 = 1.5;
/// and with more than this share of the greatest load.
pub const SEED_LOAD_DIVISOR: i64 = 4;
/// Below the guided size they are tried at once, for this fraction of the ascent's work, since the pass then deletes more.
pub const SEED_WORK_FRACTION: f64 = 0.2;
/// A graph is rebuilt only to delete more than this share of its vertices.
pub const REBUILD_DIVISOR: usize = 32;
/// A node that keeps more than this many tenths of its vertices, in one component, is divided by roots.
pub const STUCK_TENTHS: usize = 7;
/// The roots that it is divided by at once.
pub const ROOTS_AT_ONCE: usize = 3;

// Rooted nodes and branching.

/// Stalled passes in a row that end the work on a rooted node.
pub const ROOTED_STALLS: u32 = 2;
/// Rooted graphs are small and their bounds prune, so their ascents get this many budgets.
pub const ROOTED_BUDGETS: u64 = 8;
/// A support is likely to make a good region if its size is off by at most this share.
pub const GOOD_SUPPORT_DIVISOR: u64 = 8;
/// Candidates for strong branching of each kind: prizes, and vertices that join them.
pub const CANDIDATES_PER_KIND: usize = 8;
/// How a prize is favoured if neither, one or both of the latest supports hold it. Disputed ones split a node best.
pub const PRIZE_PRIORITIES: [f64; 3] = [0.05, 1.0, 0.3];
/// The same for a joining vertex. A random number below 1 breaks ties.
pub const JOINING_PRIORITIES: [f64; 3] = [0.0, 2.0, 1.0];
/// Allowed visits a vertex in the ascent of a trial.
pub const TRIAL_VISITS_PER_VERTEX: u64 = 300;
/// In the product score, a side counts as closing at least this fraction of the gap, so that the other still ranks.
pub const LEAST_GAP_CLOSED: f64 = 0.01;

// Local search: where it starts, and how much time it gets.

/// The heaviest cells that regions are started from.
pub const SEEDS: usize = 256;
/// The first regions are grown from as many seeds as fit in this many cells, and from no more than the next number.
pub const FIRST_REGION_CELLS: usize = 20_000;
pub const MOST_FIRST_REGIONS: usize = 64;
/// Even when it finds nothing, local search gets this share of the ascents' work.
pub const IDLE_WORK_DIVISOR: u64 = 8;
/// Beyond that, it gets this many times the work up to its last success, but at most as much as the ascents.
pub const USEFUL_WORK_FACTOR: u64 = 2;
/// What placing a cell in a region or a tree costs, in visits of an ascent.
pub const WORK_PER_GROWN_CELL: u64 = 3;
/// Marking a cell of a region costs this share of a visit.
pub const MARKING_WORK_DIVISOR: u64 = 16;
/// Drawing a cell in annealing costs this share of a visit.
pub const DRAW_WORK_DIVISOR: usize = 4;

// Local search: its moves.

/// Each move's threshold is drawn from a range of this fraction of its distance to the nearer end of the weights.
pub const THRESHOLD_JITTER: f64 = 0.3;
/// Moves without a gain before a restart: this many, and a share of the size up to a limit.
pub const LEAST_MISSES: usize = 20;
pub const MISSES_SIZE_DIVISOR: usize = 8;
pub const MISSES_SIZE_LIMIT: usize = 400;
/// From this size a region found afresh has no chance, so restarts always return to the incumbent.
pub const NO_FRESH_START_SIZE: usize = 2000;
/// Below it, one restart in this many is from a seed.
pub const FRESH_START_ODDS: u8 = 3;
/// From this size, regions are improved window by window, so that a move does not cost the whole region.
pub const WINDOWED_SIZE: usize = 500;
/// A move is chosen by a draw below this number.
pub const MOVE_DRAWS: u8 = 8;
/// With an edge cost, draws from this one up only anneal.
pub const FIRST_ANNEALING_DRAW: u8 = 2;
/// For large regions, draws from this one up work on windows. The rest regrow the whole region.
pub const FIRST_WINDOW_DRAW: u8 = 1;
/// The patch that is torn out has a radius of up to this plus the root of the size, and at most the next number.
pub const PATCH_EXTRA_RADIUS: usize = 2;
pub const MOST_PATCH_RADIUS: usize = 10;
/// In regrowing, costs rise at random by up to this many 256ths, so that the tree takes other paths.
pub const MOST_NOISE: u32 = 96;
/// Half the side of a window.
pub const WINDOW_RADIUS: usize = 20;
/// The windows of one move, and the patches tried in each.
pub const WINDOWS_PER_MOVE: usize = 4;
pub const PATCHES_PER_WINDOW: usize = 4;

// Growing and trimming trees.

/// Cells of the guide cost this share, so that a tree leaves it only for a much cheaper detour.
pub const GUIDE_COST_DIVISOR: i64 = 16;
/// A guide made of blocks may take up this share of a tree's visits.
pub const GUIDE_VISITS_DIVISOR: usize = 2;
/// A small tree visits at most this many cells for each of the region's, and a number more.
pub const SMALL_TREE_VISITS_PER_SIZE: usize = 16;
pub const SMALL_TREE_EXTRA_VISITS: usize = 2000;
/// The same for a large tree. The lower limit holds.
pub const LARGE_TREE_VISITS_PER_SIZE: usize = 2;
pub const LARGE_TREE_EXTRA_VISITS: usize = 200_000;
/// Paths are bought until the tree exceeds the size by this much. More gives trimming more choice, and costs time.
pub const TREE_SURPLUS: Surplus = Surplus { size_divisor: 2, most: 2000, extra: 8 };
/// Then this many of the heaviest neighbours are added.
pub const FRINGE: Surplus = Surplus { size_divisor: 4, most: 500, extra: 4 };
/// Trimming chooses exactly among as many spare cells as fit a table of this many entries, and at most the next number.
pub const KNAPSACK_ENTRIES: usize = 500_000;
pub const MOST_KNAPSACK_SURPLUS: usize = 128;

/// A number of cells that grows with the region's size, up to a limit.
pub struct Surplus {
    size_divisor: usize,
    most: usize,
    extra: usize,
}

impl Surplus {
    pub fn at(&self, size: usize) -> usize {
        (size / self.size_divisor).min(self.most) + self.extra
    }
}

// Compact regions.

/// As many proportions of a rectangle are tried as fit in this many cell visits, and at most the next number.
pub const RECTANGLE_WORK: usize = 100_000_000;
pub const MOST_PROPORTIONS: usize = 8;
/// What finishing and annealing a rectangle costs for each of its cells, in cell visits.
pub const RECTANGLE_WORK_PER_SIZE: usize = 200;
/// The short side runs from the square's side down to this share of it,
pub const SHORTEST_SIDE_DIVISOR: usize = 2;
/// in steps of this share.
pub const SIDE_STEP_DIVISOR: usize = 16;
/// Annealing adds the best of this many cells, and removes the worst of as many.
pub const TOURNAMENT: usize = 3;
/// To find each of those, it draws this many cells, and a share of the root of the size: fewer lie on a large outline.
pub const LEAST_DRAWS: usize = 2;
pub const DRAWS_ROOT_DIVISOR: usize = 2;
/// It makes this many moves for each cell of the region and a number more, within a limit on all its draws.
pub const MOVES_PER_SIZE: usize = 12;
pub const EXTRA_MOVES: usize = 100;
pub const MOST_DRAWS: usize = 3_000_000;
/// The temperature falls this much faster than the moves run out, so that the last fifth take no loss.
pub const COOLING_RATE: f64 = 1.25;
pub const MOVES_PER_CLOCK_CHECK: usize = 256;

// Reconnecting windows.

/// From this size, windows are reconnected. Growing finds the best tree for a smaller region.
pub const RECONNECTED_SIZE: usize = 100;
/// At least this share of the region must lie below the threshold. A solid one has no junctions to move.
pub const PATH_CELLS_DIVISOR: usize = 8;
/// A move that gains is charged this share of its work, so that the kind of move that pays gets the time.
pub const REFUND_DIVISOR: u64 = 8;
/// A move solves a window for every so many cells, up to the next number, before the region gets its size back.
pub const CELLS_PER_RECONNECTION: usize = 120;
pub const MOST_RECONNECTIONS: usize = 100;
/// Half the side of a window.
pub const RECONNECTED_RADII: std::ops::RangeInclusive<usize> = 8..=18;
/// A window may leave out a piece of at most so many cells.
pub const MOST_LOOSE_PIECE: usize = 60;
/// The price lies this fraction of the way from the one that keeps the size to the threshold. It then prunes poor
/// branches, in whose place better ones can grow.
pub const THRESHOLD_WEIGHT: f64 = 0.7;
/// After each window it moves by this share of its distance to the nearer end of the weights.
pub const PRICE_STEP_DIVISOR: i64 = 100;
/// Finding the piece that a cell of a region is in costs this share of a visit.
pub const PIECE_WORK_DIVISOR: u64 = 4;
