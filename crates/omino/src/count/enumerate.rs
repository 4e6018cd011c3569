//! Visits the regions one by one (`shape::growth`), leaving each branch as soon as it cannot meet the quotas.
//!
//! It lists regions, and it wins where nodata or tight quotas leave few. The cost is a few nanoseconds for each region
//! and each smaller set on the way to one; memory is three bytes a cell.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fastrand::Rng;
use ndarray::Array2;

use super::board::Board;
use super::results::Cells;
use super::walks::{Tally, Walks};
use crate::Result;
use crate::control::Context;
use crate::shape::Growth;

/// The class of a cell that no region holds.
const CLOSED: u16 = u16::MAX;
const MOST_TASKS: usize = 1 << 14;
const SETS_PER_CLOCK_CHECK: u32 = 1 << 14;

/// How many cells of a class a region may hold.
#[derive(Clone, Copy)]
struct Limits {
    least: usize,
    most: usize,
}

/// The board's classes in row-major order, inside a closed rim.
pub struct ClassGrid {
    classes: Vec<u16>,
    stride: usize,
    origin: [usize; 2],
    steps: Vec<usize>,
    /// For each class.
    limits: Vec<Limits>,
    sizes: RangeInclusive<usize>,
    open_cells: usize,
}

impl ClassGrid {
    /// A class, and a flag for each thread.
    pub fn bytes_per_cell(threads: usize) -> usize {
        size_of::<u16>() + threads
    }

    pub fn new(board: &Board) -> Arc<Self> {
        let [rows, cols] = board.extent.clone();
        let stride = cols.len() + 2;
        let origin = [rows.start, cols.start];
        let mut classes = vec![CLOSED; (rows.len() + 2) * stride];
        for (row, classes) in rows.zip(classes.chunks_exact_mut(stride).skip(1)) {
            for (col, class) in cols.clone().zip(&mut classes[1..]) {
                *class = board.class([row, col]).map_or(CLOSED, |class| class as u16);
            }
        }
        let mut limits: Vec<_> =
            board.quotas.iter().map(|quota| Limits { least: quota.least, most: quota.most }).collect();
        // The last class is of the cells that no quota is about.
        limits.push(Limits { least: 0, most: usize::MAX });
        let steps = board.connectivity.steps(stride);
        Arc::new(Self { classes, stride, origin, steps, limits, sizes: board.sizes.clone(), open_cells: board.cells })
    }

    fn place(&self, cell: usize) -> [usize; 2] {
        [self.origin[0] + cell / self.stride - 1, self.origin[1] + cell % self.stride - 1]
    }

    fn len(&self) -> usize {
        self.classes.len()
    }
}

/// A place in the trees of all anchors.
pub struct Cursor {
    grid: Arc<ClassGrid>,
    pub growth: Growth,
    /// The cells of the set, which may lag behind `growth`.
    path: Vec<usize>,
    /// The set's cells of each class.
    held: Vec<usize>,
    /// The cells that the quotas still demand.
    owed: usize,
    anchor: usize,
    open_from_anchor: usize,
    sets_met: u32,
    regions_met: u64,
    /// If asked for, the regions met so far that hold each cell.
    inclusion: Vec<u64>,
}

impl Cursor {
    pub fn new(grid: &Arc<ClassGrid>) -> Self {
        let is_open = grid.classes.iter().map(|&class| class != CLOSED).collect();
        Self {
            grid: grid.clone(),
            growth: Growth::new(is_open, grid.steps.clone()),
            path: Vec::new(),
            held: vec![0; grid.limits.len()],
            owed: grid.limits.iter().map(|limits| limits.least).sum(),
            anchor: 0,
            open_from_anchor: grid.open_cells,
            sets_met: 0,
            regions_met: 0,
            inclusion: Vec::new(),
        }
    }

    /// The cell after the present anchor, if there is one.
    pub fn next_anchor(&self) -> Option<usize> {
        let next = self.anchor + 1;
        (next < self.grid.len()).then_some(next)
    }

    /// Moves to the set of one cell, which must not lie before the last anchor. False if that cell is closed.
    pub fn start(&mut self, anchor: usize) -> bool {
        let passed = self.grid.classes[self.anchor..anchor].iter().filter(|&&class| class != CLOSED).count();
        self.anchor = anchor;
        self.open_from_anchor -= passed;
        self.growth.start(anchor);
        self.grid.classes[anchor] != CLOSED
    }

    /// What the quotas would demand with this cell, if a region could then still be had.
    #[inline(always)]
    fn owed_with(&self, cell: usize) -> Option<usize> {
        let class = usize::from(self.grid.classes[cell]);
        let Limits { least, most } = self.grid.limits[class];
        let held = self.held[class];
        let owed = self.owed - usize::from(held < least);
        (held < most && self.path.len() + owed < *self.grid.sizes.end()).then_some(owed)
    }

    /// Follows `growth` to its set, and says whether that can lead to a region.
    #[inline(always)]
    pub fn enter(&mut self) -> bool {
        self.leave_to(self.growth.len() - 1);
        let (cell, passed_over) = self.growth.newest();
        let Some(owed) = self.owed_with(cell) else { return false };
        if self.open_from_anchor - passed_over < *self.grid.sizes.start() {
            return false;
        }
        self.held[usize::from(self.grid.classes[cell])] += 1;
        self.owed = owed;
        self.path.push(cell);
        // The cell gets the regions met from now until it leaves: the count then, less the count now.
        if let Some(inclusion) = self.inclusion.get_mut(cell) {
            *inclusion = inclusion.wrapping_sub(self.regions_met);
        }
        true
    }

    #[inline(always)]
    fn leave_to(&mut self, len: usize) {
        while self.path.len() > len
            && let Some(cell) = self.path.pop()
        {
            let class = usize::from(self.grid.classes[cell]);
            self.held[class] -= 1;
            self.owed += usize::from(self.held[class] < self.grid.limits[class].least);
            if let Some(inclusion) = self.inclusion.get_mut(cell) {
                *inclusion = inclusion.wrapping_add(self.regions_met);
            }
        }
    }

    pub fn is_region(&self) -> bool {
        self.owed == 0 && self.path.len() >= *self.grid.sizes.start()
    }

    pub fn can_grow(&self) -> bool {
        self.path.len() < *self.grid.sizes.end()
    }

    /// The set, with one more cell if given.
    pub fn cells(&self, more: Option<usize>) -> Cells {
        self.path.iter().copied().chain(more).map(|cell| self.grid.place(cell)).collect()
    }

    /// To be called for each set. Fails soon after the work should stop.
    pub fn check(&mut self, context: &Context) -> Result<()> {
        self.sets_met = self.sets_met.wrapping_add(1);
        if self.sets_met.is_multiple_of(SETS_PER_CLOCK_CHECK) { context.check() } else { Ok(()) }
    }

    pub fn add_inclusion_to(&self, counts: &mut Array2<u64>) {
        for (cell, &regions) in self.inclusion.iter().enumerate() {
            if regions > 0 {
                counts[self.grid.place(cell)] += regions;
            }
        }
    }

    /// Tallies the regions of the present anchor. Those of the greatest size are counted with no visit.
    fn tally(&mut self, tally: &mut Tally, context: &Context) -> Result<()> {
        let largest = *self.grid.sizes.end();
        let mut leaves = Vec::new();
        loop {
            self.check(context)?;
            let is_alive = self.enter();
            let len = self.path.len();
            if is_alive && self.is_region() {
                self.regions_met += 1;
                tally.add(len, 1, |_| self.cells(None));
            }
            if is_alive && len + 1 == largest {
                leaves.clear();
                // Unlike `extend`, this runs the two parts of the extensions as two loops.
                self.growth.extensions().for_each(|cell| {
                    if self.owed_with(cell).is_some() {
                        leaves.push(cell);
                    }
                });
                self.regions_met += leaves.len() as u64;
                tally.add(largest, leaves.len() as u64, |nth| self.cells(Some(leaves[nth as usize])));
                if !self.inclusion.is_empty() {
                    for &cell in &leaves {
                        self.inclusion[cell] = self.inclusion[cell].wrapping_add(1);
                    }
                }
            }
            if !self.growth.advance(is_alive && len + 1 < largest) {
                self.leave_to(0);
                return Ok(());
            }
        }
    }
}

/// About how many sets a count meets, from random paths down the trees (Knuth, 1975).
///
/// Paths along a corridor are long, so it stops once there are `enough` to rule enumeration out.
pub fn estimate_sets(grid: &Arc<ClassGrid>, enough: f64, context: &Context) -> Result<f64> {
    const PATHS: usize = 512;
    const HOPELESS: f64 = 1e40;
    let wanted_anchors = PATHS.min(grid.open_cells);
    let open = (0..grid.len()).filter(|&cell| grid.classes[cell] != CLOSED);
    let anchors: Vec<_> = open.step_by(grid.open_cells / wanted_anchors).collect();
    let paths_per_anchor = PATHS / wanted_anchors;

    let mut cursor = Cursor::new(grid);
    let mut rng = Rng::with_seed(0);
    let mut total = 0.0;
    for &anchor in anchors.iter().flat_map(|anchor| std::iter::repeat_n(anchor, paths_per_anchor)) {
        context.check()?;
        cursor.start(anchor);
        // How many sets the one in hand stands for.
        let mut weight = grid.open_cells as f64 / (anchors.len() * paths_per_anchor) as f64;
        while total < enough.min(HOPELESS) && cursor.enter() {
            total += weight;
            let extensions = cursor.growth.extensions().enumerate();
            let children: Vec<_> = extensions.filter(|&(_, cell)| cursor.owed_with(cell).is_some()).collect();
            if children.is_empty() {
                break;
            }
            let (child, inverse_chance) = draw_child(children.len(), &mut rng);
            weight *= inverse_chance;
            let (siblings_before, _) = children[child];
            cursor.growth.advance(true);
            for _ in 0..siblings_before {
                cursor.growth.advance(false);
            }
        }
    }
    Ok(total)
}

/// One of so many children, and one over its chance. Each child that is passed over leaves less room to the later
/// ones, so they are drawn less often.
fn draw_child(children: usize, rng: &mut Rng) -> (usize, f64) {
    const DECAY: f64 = 0.7;
    /// Odds that are shared evenly, so that no child is too rare.
    const EVEN_ODDS: f64 = 0.05;
    let odds = |child: usize| DECAY.powi(child as i32) + EVEN_ODDS / children as f64;
    let all_odds: f64 = (0..children).map(odds).sum();
    let mut left = rng.f64() * all_odds;
    let mut child = 0;
    while child + 1 < children && left > odds(child) {
        left -= odds(child);
        child += 1;
    }
    (child, all_odds / odds(child))
}

pub struct Enumeration<'a> {
    pub grid: Arc<ClassGrid>,
    /// Whether the cursors count the regions that hold each cell.
    pub counts_inclusion: bool,
    pub context: &'a Context<'a>,
}

impl Walks for Enumeration<'_> {
    type Walker = Cursor;

    fn tasks(&self) -> usize {
        self.grid.len().min(MOST_TASKS)
    }

    fn walker(&self) -> Cursor {
        let mut cursor = Cursor::new(&self.grid);
        if self.counts_inclusion {
            cursor.inclusion = vec![0; self.grid.len()];
        }
        cursor
    }

    fn walk(&self, cursor: &mut Cursor, task: usize, tally: &mut Tally) -> Result<()> {
        let first_anchor = |task: usize| (task as u128 * self.grid.len() as u128 / self.tasks() as u128) as usize;
        for anchor in first_anchor(task)..first_anchor(task + 1) {
            if cursor.start(anchor) {
                cursor.tally(tally, self.context)?;
            }
        }
        Ok(())
    }
}
