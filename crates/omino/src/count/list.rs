//! Regions one at a time, as they are asked for.

use std::time::Duration;

use super::board::Board;
use super::enumerate::{ClassGrid, Cursor};
use crate::{Control, Result};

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
        let cursor = (!board.sizes.is_empty()).then(|| Cursor::new(&ClassGrid::new(board)));
        Self { cursor, extend: None, control: control.clone(), time_limit }
    }
}

impl Iterator for Regions {
    type Item = Result<Vec<[usize; 2]>>;

    fn next(&mut self) -> Option<Self::Item> {
        let cursor = self.cursor.as_mut()?;
        let context = self.control.start(self.time_limit);
        loop {
            if let Err(error) = cursor.check(&context) {
                return Some(Err(error));
            }
            let has_next_set = match self.extend.take() {
                Some(extend) => cursor.growth.advance(extend),
                None => false,
            };
            if !has_next_set {
                let anchor = cursor.next_anchor()?;
                if !cursor.start(anchor) {
                    continue;
                }
            }
            let is_alive = cursor.enter();
            self.extend = Some(is_alive && cursor.can_grow());
            if is_alive && cursor.is_region() {
                let mut cells = cursor.cells(None);
                cells.sort_unstable();
                return Some(Ok(cells));
            }
        }
    }
}
