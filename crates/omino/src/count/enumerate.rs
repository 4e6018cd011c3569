//! Visits the regions one by one (`shape::growth`), leaving each branch as soon as it cannot meet the quotas.
//!
//! It lists regions, and it wins where nodata or tight quotas leave few. The cost is a few nanoseconds for each region
//! and each smaller set on the way to one; memory is three bytes a cell.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use super::Cells;
use super::board::Board;
use super::walks::{Tally, Walks};
use crate::control::Context;
use crate::shape::Growth;
use crate::{Control, Result};

const CLOSED: u16 = u16::MAX;
const MOST_TASKS: usize = 1 << 14;
const NODES_PER_CHECK: u32 = 1 << 14;

/// The board's classes in row-major order, inside a closed rim.
pub struct Field {
    classes: Vec<u16>,
    stride: usize,
    origin: [usize; 2],
    steps: Vec<usize>,
    /// For each class, the least and the most of it.
    limits: Vec<[usize; 2]>,
    sizes: RangeInclusive<usize>,
    open_cells: usize,
}

impl Field {
    pub fn bytes_per_cell(threads: usize) -> usize {
        2 + threads
    }

    pub fn new(board: &Board) -> Arc<Self> {
        let [rows, cols] = board.extent.clone();
        let (stride, origin) = (cols.len() + 2, [rows.start, cols.start]);
        let mut classes = vec![CLOSED; (rows.len() + 2) * stride];
        for (row, classes) in rows.zip(classes.chunks_exact_mut(stride).skip(1)) {
            for (col, class) in cols.clone().zip(&mut classes[1..]) {
                *class = board.class([row, col]).map_or(CLOSED, |class| class as u16);
            }
        }
        let limits = board.quotas.iter().map(|quota| [quota.least, quota.most]).chain([[0, usize::MAX]]).collect();
        let (steps, sizes) = (board.connectivity.steps(stride), board.sizes.clone());
        Arc::new(Self { classes, stride, origin, steps, limits, sizes, open_cells: board.cells })
    }

    pub fn place(&self, cell: usize) -> [usize; 2] {
        [self.origin[0] + cell / self.stride - 1, self.origin[1] + cell % self.stride - 1]
    }

    pub fn len(&self) -> usize {
        self.classes.len()
    }
}

/// A place in the trees of all anchors.
pub struct Cursor {
    field: Arc<Field>,
    growth: Growth,
    /// The cells of the set, which may lag behind `growth`.
    path: Vec<usize>,
    held: Vec<usize>,
    /// The cells that the quotas still demand.
    owed: usize,
    /// The anchor, and the open cells from it on.
    anchor: (usize, usize),
    nodes: u32,
    /// If asked for, the regions met so far that hold each cell.
    pub holding: Vec<u64>,
    regions: u64,
}

impl Cursor {
    pub fn new(field: &Arc<Field>) -> Self {
        let growth = Growth::new(field.classes.iter().map(|&class| class != CLOSED).collect(), field.steps.clone());
        let (held, owed) = (vec![0; field.limits.len()], field.limits.iter().map(|limits| limits[0]).sum());
        let anchor = (0, field.open_cells);
        Self {
            field: field.clone(),
            growth,
            path: Vec::new(),
            held,
            owed,
            anchor,
            nodes: 0,
            holding: Vec::new(),
            regions: 0,
        }
    }

    /// Moves to the set of one cell, which must not lie before the last anchor. False if that cell is closed.
    fn start(&mut self, anchor: usize) -> bool {
        let passed = self.field.classes[self.anchor.0..anchor].iter().filter(|&&class| class != CLOSED).count();
        self.anchor = (anchor, self.anchor.1 - passed);
        self.growth.start(anchor);
        self.field.classes[anchor] != CLOSED
    }

    /// What the quotas would demand with this cell, if a region could then still be had.
    #[inline(always)]
    fn owed_with(&self, cell: usize) -> Option<usize> {
        let class = usize::from(self.field.classes[cell]);
        let ([least, most], held) = (self.field.limits[class], self.held[class]);
        let owed = self.owed - usize::from(held < least);
        (held < most && self.path.len() + owed < *self.field.sizes.end()).then_some(owed)
    }

    /// Follows `growth` to its set, and says whether that can lead to a region.
    #[inline(always)]
    fn enter(&mut self) -> bool {
        self.leave_to(self.growth.len() - 1);
        let (cell, passed_over) = self.growth.newest();
        let Some(owed) = self.owed_with(cell).filter(|_| self.anchor.1 - passed_over >= *self.field.sizes.start())
        else {
            return false;
        };
        self.held[usize::from(self.field.classes[cell])] += 1;
        self.owed = owed;
        self.path.push(cell);
        // The cell gets what is found from here until it leaves.
        self.holding.get_mut(cell).into_iter().for_each(|holding| *holding = holding.wrapping_sub(self.regions));
        true
    }

    #[inline(always)]
    fn leave_to(&mut self, len: usize) {
        while self.path.len() > len
            && let Some(cell) = self.path.pop()
        {
            let class = usize::from(self.field.classes[cell]);
            self.held[class] -= 1;
            self.owed += usize::from(self.held[class] < self.field.limits[class][0]);
            self.holding.get_mut(cell).into_iter().for_each(|holding| *holding = holding.wrapping_add(self.regions));
        }
    }

    fn is_region(&self) -> bool {
        self.owed == 0 && self.path.len() >= *self.field.sizes.start()
    }

    fn cells(&self, more: Option<usize>) -> Cells {
        self.path.iter().copied().chain(more).map(|cell| self.field.place(cell)).collect()
    }

    fn check(&mut self, context: &Context) -> Result<()> {
        self.nodes = self.nodes.wrapping_add(1);
        if self.nodes.is_multiple_of(NODES_PER_CHECK) { context.check() } else { Ok(()) }
    }

    /// Tallies the regions of the present anchor. Those of the greatest size are counted with no visit.
    fn tally(&mut self, tally: &mut Tally, context: &Context) -> Result<()> {
        let (largest, mut leaves) = (*self.field.sizes.end(), Vec::new());
        loop {
            self.check(context)?;
            let (is_alive, len) = (self.enter(), self.path.len());
            if is_alive && self.is_region() {
                self.regions += 1;
                tally.add(len, 1, |_| self.cells(None));
            }
            if is_alive && len + 1 == largest {
                leaves.clear();
                self.growth.extensions().for_each(|cell| leaves.extend(self.owed_with(cell).map(|_| cell)));
                self.regions += leaves.len() as u64;
                tally.add(largest, leaves.len() as u64, |nth| self.cells(Some(leaves[nth as usize])));
                if !self.holding.is_empty() {
                    leaves.iter().for_each(|&cell| self.holding[cell] = self.holding[cell].wrapping_add(1));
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
pub fn estimate_sets(field: &Arc<Field>, enough: f64, context: &Context) -> Result<f64> {
    const PROBES: usize = 512;
    const HOPELESS: f64 = 1e40;
    let (mut cursor, mut rng, mut total) = (Cursor::new(field), Rng::with_seed(0), 0.0);
    let (probes, open) = (PROBES.min(field.open_cells), (0..field.len()).filter(|&cell| field.classes[cell] != CLOSED));
    let anchors: Vec<_> = open.step_by(field.open_cells / probes).collect();
    let paths = PROBES / probes;
    for &anchor in anchors.iter().flat_map(|anchor| std::iter::repeat_n(anchor, paths)) {
        let mut weight = field.open_cells as f64 / (anchors.len() * paths) as f64;
        context.check()?;
        cursor.start(anchor);
        while total < enough.min(HOPELESS) && cursor.enter() {
            total += weight;
            let children: Vec<_> =
                cursor.growth.extensions().enumerate().filter(|&(_, cell)| cursor.owed_with(cell).is_some()).collect();
            if children.is_empty() {
                break;
            }
            // Each child that is passed over leaves less room to the later ones, so they are drawn less often.
            let odds = |child: usize| 0.7f64.powi(child as i32) + 0.05 / children.len() as f64;
            let all: f64 = (0..children.len()).map(odds).sum();
            let mut left = rng.f64() * all;
            let passed = (0..children.len() - 1).take_while(|&child| {
                left -= odds(child);
                left > 0.0
            });
            let child = passed.count();
            weight *= all / odds(child);
            (0..=children[child].0).for_each(|place| _ = cursor.growth.advance(place == 0));
        }
    }
    Ok(total)
}

pub struct Enumeration<'a> {
    pub field: Arc<Field>,
    /// Whether the cursors count the regions that hold each cell.
    pub includes: bool,
    pub context: &'a Context<'a>,
}

impl Walks for Enumeration<'_> {
    type Walker = Cursor;

    fn tasks(&self) -> usize {
        self.field.len().min(MOST_TASKS)
    }

    fn walker(&self) -> Cursor {
        Cursor { holding: vec![0; if self.includes { self.field.len() } else { 0 }], ..Cursor::new(&self.field) }
    }

    fn walk(&self, cursor: &mut Cursor, task: usize, tally: &mut Tally) -> Result<()> {
        let [first, end] =
            [task, task + 1].map(|task| (task as u128 * self.field.len() as u128 / self.tasks() as u128) as usize);
        (first..end)
            .try_for_each(|anchor| if cursor.start(anchor) { cursor.tally(tally, self.context) } else { Ok(()) })
    }
}

/// The regions that [`list_regions`](crate::list_regions) finds, each as its cells in row-major order.
///
/// The time limit applies to each call of `next`. After an error, a further call goes on where that one stopped.
pub struct Regions {
    /// `None` if there is plainly no region.
    cursor: Option<Cursor>,
    /// Whether the set in hand is to be extended; `None` between anchors.
    extend: Option<bool>,
    control: Control,
    time_limit: Option<Duration>,
}

impl Regions {
    pub(super) fn new(board: &Board, control: &Control, time_limit: Option<Duration>) -> Self {
        let cursor = (!board.sizes.is_empty()).then(|| Cursor::new(&Field::new(board)));
        Self { cursor, extend: None, control: control.clone(), time_limit }
    }
}

impl Iterator for Regions {
    type Item = Result<Vec<[usize; 2]>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (cursor, context) = (self.cursor.as_mut()?, self.control.start(self.time_limit));
        loop {
            if let Err(error) = cursor.check(&context) {
                return Some(Err(error));
            }
            if !self.extend.take().is_some_and(|extend| cursor.growth.advance(extend)) {
                let anchor = Some(cursor.anchor.0 + 1).filter(|&anchor| anchor < cursor.field.len())?;
                if !cursor.start(anchor) {
                    continue;
                }
            }
            let is_alive = cursor.enter();
            self.extend = Some(is_alive && cursor.path.len() < *cursor.field.sizes.end());
            if is_alive && cursor.is_region() {
                let mut cells = cursor.cells(None);
                cells.sort_unstable();
                return Some(Ok(cells));
            }
        }
    }
}
