//! A connected set of cells that changes one cell at a time, and remembers the best region that it has been.

use crate::Connectivity;
use crate::best::search::boxes::params;
use crate::best::search::boxes::patch::{CLOSED, Patch};
use crate::best::search::boxes::problem::Problem;

/// The bits of a ring for the four cells that share a side.
const SIDES: u8 = 0b0101_0101;

/// All that a move needs to know of one slot.
#[derive(Clone, Copy)]
pub struct Slot {
    /// The weight less the blob's offset. Minus infinity if it is closed.
    pub gain: f32,
    /// A bit for each slot around it that is inside, clockwise from the one above.
    ring: u8,
    pub is_inside: bool,
    is_listed: bool,
    is_in_best: bool,
}

impl Slot {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.gain > f32::NEG_INFINITY
    }

    #[inline(always)]
    pub fn sides_inside(self) -> i32 {
        // A table in one word, since not every processor counts bits.
        const ONES_IN_NIBBLE: u64 = 0x4332_3221_3221_2110;
        let sides = self.ring & SIDES;
        let nibble = (sides | sides >> 3) & 0xf;
        (ONES_IN_NIBBLE >> (4 * nibble)) as i32 & 0xf
    }

    /// By how much flipping it changes the size.
    #[inline(always)]
    pub fn growth(self) -> i32 {
        1 - 2 * i32::from(self.is_inside)
    }

    /// By how much flipping it changes the perimeter.
    #[inline(always)]
    pub fn lengthening(self) -> i32 {
        self.growth() * (4 - 2 * self.sides_inside())
    }
}

pub struct Blob<'a> {
    problem: &'a Problem<'a>,
    pub patch: Patch,
    pub slots: Vec<Slot>,
    /// Every open slot on either side of the outline, and some that no longer are.
    pub frontier: Vec<u32>,
    /// The weight that gains count from.
    pub offset: i64,
    /// The size less the one that is asked for.
    pub spare_cells: i32,
    /// The perimeter less the cap.
    pub excess_perimeter: i32,
    /// The sum less the edge cost.
    score: i64,
    /// Of the best region so far.
    pub best_score: Option<i64>,
    /// The slots that have been flipped since then.
    journal: Vec<u32>,
    /// The bits of a ring for the cells that connect.
    links: u8,
}

impl<'a> Blob<'a> {
    pub const BYTES_PER_SLOT: usize = size_of::<i64>() + size_of::<Slot>();

    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            patch: Patch::default(),
            slots: Vec::new(),
            frontier: Vec::new(),
            offset: 0,
            spare_cells: 0,
            excess_perimeter: 0,
            score: 0,
            best_score: None,
            journal: Vec::new(),
            links: if problem.connectivity == Connectivity::Face { SIDES } else { u8::MAX },
        }
    }

    /// Becomes some open cells, which are connected and not listed twice, with room around them.
    pub fn load(&mut self, cells: &[u32]) {
        let problem = self.problem;
        let margin = params::LEAST_MARGIN.max((params::MARGIN_IN_SIDES * problem.side()) as usize);
        self.patch.load(problem.model, problem.numbering.window_around(cells, margin));
        let Patch { frame, weights } = &self.patch;
        let members: Vec<_> = cells.iter().filter_map(|&cell| frame.slot(problem.numbering.place(cell))).collect();
        self.offset = weights[members[0]];

        let outside = |&weight: &i64| {
            let gain = if weight == CLOSED { f32::NEG_INFINITY } else { (weight - self.offset) as f32 };
            Slot { gain, ring: 0, is_inside: false, is_listed: false, is_in_best: false }
        };
        self.slots.clear();
        self.slots.extend(weights.iter().map(outside));
        self.spare_cells = -(problem.size as i32);
        self.excess_perimeter = -(problem.max_perimeter as i32);
        self.score = 0;
        self.best_score = None;
        self.journal.clear();
        self.frontier.clear();
        for &slot in &members {
            self.toggle(slot);
        }
        for &slot in &members {
            if self.slots[slot].ring != u8::MAX {
                self.list_around(slot);
            }
        }
        self.keep_if_best();
    }

    /// The slot must be [flippable](Self::can_flip).
    #[inline(always)]
    pub fn flip(&mut self, slot: usize) {
        self.toggle(slot);
        self.list_around(slot);
        self.keep_if_best();
    }

    #[inline(always)]
    fn toggle(&mut self, slot: usize) {
        let before = self.slots[slot];
        self.spare_cells += before.growth();
        self.excess_perimeter += before.lengthening();
        self.score += i64::from(before.growth()) * self.patch.weights[slot];
        self.score -= i64::from(before.lengthening()) * self.problem.edge_cost();
        self.slots[slot].is_inside = !before.is_inside;
        for (direction, neighbour) in self.patch.frame.ring(slot).into_iter().enumerate() {
            let opposite = (direction + 4) % 8;
            self.slots[neighbour].ring ^= 1 << opposite;
        }
        self.journal.push(slot as u32);
    }

    #[inline(always)]
    fn list_around(&mut self, slot: usize) {
        self.list(slot);
        for (direction, neighbour) in self.patch.frame.ring(slot).into_iter().enumerate() {
            if self.links >> direction & 1 == 1 {
                self.list(neighbour);
            }
        }
    }

    #[inline(always)]
    fn list(&mut self, slot: usize) {
        let state = &mut self.slots[slot];
        if !state.is_listed && state.is_open() {
            state.is_listed = true;
            self.frontier.push(slot as u32);
        }
    }

    /// Takes an entry from the frontier.
    #[inline(always)]
    pub fn unlist(&mut self, entry: usize) {
        let slot = self.frontier.swap_remove(entry);
        self.slots[slot as usize].is_listed = false;
    }

    #[inline(always)]
    pub fn is_on_outline(&self, state: Slot) -> bool {
        let (mask, far_from_it) = if state.is_inside { (SIDES, SIDES) } else { (self.links, 0) };
        state.ring & mask != far_from_it
    }

    #[inline(always)]
    fn keep_if_best(&mut self) {
        if self.spare_cells == 0 && self.excess_perimeter <= 0 && Some(self.score) > self.best_score {
            self.best_score = Some(self.score);
            for slot in self.journal.drain(..) {
                self.slots[slot as usize].is_in_best ^= true;
            }
        }
    }

    /// Whether the blob is sure to stay connected, by the slots around an open one alone.
    #[inline(always)]
    pub fn can_flip(&self, state: Slot) -> bool {
        let ring = state.ring;
        let sides = ring & SIDES;
        if !state.is_inside {
            return ring & self.links != 0;
        }
        let between_sides = sides.rotate_left(1) & sides.rotate_right(1);
        let chain = if self.links == SIDES { sides | (ring & between_sides) } else { ring | between_sides };
        let starts = chain & !chain.rotate_left(1);
        chain != 0 && starts & starts.wrapping_sub(1) == 0
    }

    /// Whether a short path round a hole joins the neighbours of an inside slot without it.
    pub fn has_detour(&mut self, slot: usize) -> bool {
        let Self { patch, slots, problem, .. } = self;
        let mut neighbours = patch.frame.neighbours(slot, problem.connectivity);
        let Some(start) = neighbours.find(|&neighbour| slots[neighbour].is_inside) else { return false };
        let mut budget = params::MOST_DETOUR_CELLS;
        let reached = patch.frame.flood(start, problem.connectivity, |next| {
            let is_claimed = next != slot && budget > 0 && std::mem::take(&mut slots[next].is_inside);
            budget -= usize::from(is_claimed);
            is_claimed
        });
        let has_detour = neighbours.all(|neighbour| !slots[neighbour].is_inside);
        for next in reached {
            slots[next].is_inside = true;
        }
        has_detour
    }

    /// The cells of the best region so far.
    pub fn best_cells(&self) -> Vec<u32> {
        let frame = &self.patch.frame;
        let [rows, cols] = &frame.window;
        let mut cells = Vec::with_capacity(self.problem.size);
        for (index, row) in rows.clone().enumerate() {
            let inside = cols.clone().zip(&self.slots[frame.row(index)]).filter(|(_, state)| state.is_in_best);
            cells.extend(inside.map(|(col, _)| self.problem.numbering.cell([row, col])));
        }
        cells
    }
}
