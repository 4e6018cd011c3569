//! A family of bounding boxes: an interval for each of the four edges, and for the height and the width.

use std::ops::Range;

/// The axis whose lines are rows.
pub const ROWS: usize = 0;
/// The axis whose lines are columns.
pub const COLS: usize = 1;
/// The end of an axis with the top or the left edge.
pub const FIRST: usize = 0;
/// The end of an axis with the bottom or the right edge.
pub const LAST: usize = 1;

/// The rows and the columns of a rectangle of the grid.
pub type Window = [Range<usize>; 2];

pub fn area(window: &Window) -> usize {
    window[ROWS].len() * window[COLS].len()
}

/// From `low` to `high`, with both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn restrict(&mut self, low: i64, high: i64) {
        self.low = self.low.max(low);
        self.high = self.high.min(high);
    }
}

/// What a family allows along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// The first line and the last.
    pub ends: [Interval; 2],
    /// The number of lines.
    pub length: Interval,
}

impl Extent {
    /// The lines that some box has.
    pub fn possible(&self) -> Range<usize> {
        self.ends[FIRST].low as usize..self.ends[LAST].high as usize + 1
    }

    /// The lines that every box has. A connected region has a cell in each.
    pub fn forced(&self) -> Range<usize> {
        let first = self.ends[FIRST].high as usize;
        first..first.max(self.ends[LAST].low as usize + 1)
    }

    fn is_empty(&self) -> bool {
        self.length.is_empty() || self.ends.iter().any(|end| end.is_empty())
    }

    /// Applies `length = last - first + 1` to all three intervals.
    fn propagate(&mut self) {
        let Self { ends: [first, last], length } = self;
        length.restrict(last.low - first.high + 1, last.high - first.low + 1);
        first.restrict(last.low - length.high + 1, last.high - length.low + 1);
        last.restrict(first.low + length.low - 1, first.high + length.high - 1);
    }
}

/// What a region's size and perimeter ask of its bounding box.
#[derive(Clone, Copy)]
pub struct BoxLimits {
    pub least_area: i64,
    pub most_height_plus_width: i64,
}

/// A division of a family: one edge is at most `line`, or it is beyond.
#[derive(Clone, Copy)]
pub struct Cut {
    pub axis: usize,
    pub end: usize,
    pub line: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Family {
    pub extents: [Extent; 2],
}

impl Family {
    /// Every box within a window.
    pub fn within(window: &Window) -> Self {
        let extent = |lines: &Range<usize>| {
            let anywhere = Interval::new(lines.start as i64, lines.end as i64 - 1);
            Extent { ends: [anywhere; 2], length: Interval::new(1, lines.len() as i64) }
        };
        Self { extents: window.each_ref().map(extent) }
    }

    /// The least window that holds every box.
    pub fn window(&self) -> Window {
        self.extents.each_ref().map(Extent::possible)
    }

    /// Without the positions and lengths that the limits rule out. `None` if no box is left.
    pub fn tightened(mut self, limits: BoxLimits) -> Option<Self> {
        loop {
            let before = self;
            for axis in [ROWS, COLS] {
                let other = self.extents[1 - axis].length;
                let shortest = (limits.least_area + other.high - 1) / other.high;
                let extent = &mut self.extents[axis];
                extent.length.restrict(shortest, limits.most_height_plus_width - other.low);
                extent.propagate();
                if extent.is_empty() {
                    return None;
                }
            }
            if self == before {
                return Some(self);
            }
        }
    }

    /// Only the boxes that hold a cell. The result is yet to be tightened.
    pub fn around(mut self, place: [usize; 2]) -> Self {
        for (extent, line) in self.extents.iter_mut().zip(place) {
            extent.ends[FIRST].restrict(0, line as i64);
            extent.ends[LAST].restrict(line as i64, i64::MAX);
        }
        self
    }

    /// Both parts are yet to be tightened.
    pub fn divided(self, Cut { axis, end, line }: Cut) -> [Self; 2] {
        let mut parts = [self; 2];
        parts[0].extents[axis].ends[end].high = line;
        parts[1].extents[axis].ends[end].low = line + 1;
        parts
    }

    /// Each edge that has a choice of lines, as its axis, its end and its interval.
    pub fn open_edges(&self) -> impl Iterator<Item = (usize, usize, Interval)> {
        let edges = [(ROWS, FIRST), (ROWS, LAST), (COLS, FIRST), (COLS, LAST)];
        let with_interval = |(axis, end): (usize, usize)| (axis, end, self.extents[axis].ends[end]);
        edges.into_iter().map(with_interval).filter(|(_, _, interval)| interval.low < interval.high)
    }

    /// Halves the widest interval. `None` for a single box.
    pub fn middle_cut(&self) -> Option<Cut> {
        let (axis, end, interval) = self.open_edges().max_by_key(|(_, _, interval)| interval.high - interval.low)?;
        Some(Cut { axis, end, line: interval.low.midpoint(interval.high) })
    }

    pub fn has_box(&self, window: &Window) -> bool {
        self.extents.iter().zip(window).all(|(extent, lines)| {
            extent.ends[FIRST].contains(lines.start as i64)
                && extent.ends[LAST].contains(lines.end as i64 - 1)
                && extent.length.contains(lines.len() as i64)
        })
    }
}
