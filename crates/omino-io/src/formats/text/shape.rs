//! The line that states a grid's shape, and the checks that rows make a rectangle.

use super::dialect::stated_sides;
use super::lines::{count_fields, fields};
use super::table::Table;
use crate::error::{counted, quoted};
use crate::{Delimiter, Error, Hint, Note, Result};

impl Table<'_> {
    /// Takes off the first row if it states the shape of the rest.
    pub(super) fn take_shape(&mut self) -> bool {
        if self.header == Some(false) {
            return false;
        }
        let Some((first, body)) = self.rows.split_first() else { return false };
        let spaced = stated_sides(first, Delimiter::Space);
        let sides = match &spaced {
            None if self.delimiter != Delimiter::None => stated_sides(first, self.delimiter),
            _ => spaced.clone(),
        };
        let Some(sides) = sides else { return false };
        let next = match body.first() {
            Some(next) => next,
            None if self.header == Some(true) => first,
            None => return false,
        };
        let height = sides[0];
        let width = sides[sides.len() - 1];
        let found = count_fields(next, self.delimiter);
        let could_be_row = count_fields(first, self.delimiter) == found;
        let fits = (body.len(), found) == (height, width);
        // What cannot be a row and is right about one side is a header, and the rest is at fault.
        let partly_fits = body.len() == height || found == width;
        let forced = self.header == Some(true) && spaced.is_some() && (partly_fits || !could_be_row || body.is_empty());
        if !(fits || forced || (partly_fits && !could_be_row)) {
            return false;
        }
        if could_be_row && self.header.is_none() {
            let text = format!("took the first line, {}, as the shape", quoted(first));
            self.notes.push(Note::hinted(text, Hint::HeaderAsRow));
        }
        self.shape = sides;
        self.rows.remove(0);
        true
    }

    pub(super) fn require_width(&self, width: usize) -> Result<()> {
        let source = if self.shape.is_empty() { "the first row has" } else { "the header states" };
        for line in &self.rows {
            let count = count_fields(line, self.delimiter);
            if count != width {
                let place = fields(line, self.delimiter).nth(width).unwrap_or(&line[line.len()..]);
                let cause = format!("this row has {}, but {source} {width}", counted(count, "cell"));
                return Err(Error::within(self.text, place, cause));
            }
        }
        Ok(())
    }

    pub(super) fn require_height(&self) -> Result<()> {
        let found = self.rows.len();
        let Some(&stated) = self.shape.first() else { return Ok(()) };
        let Some(last) = self.rows.last() else { return Ok(()) };
        if stated == found {
            return Ok(());
        }
        let (place, fault) = match self.rows.get(stated) {
            Some(extra) => (*extra, format!("{found} follow")),
            None => (&last[last.len()..], format!("the input ends after {found}")),
        };
        Err(Error::within(self.text, place, format!("the header states {}, but {fault}", counted(stated, "row"))))
    }
}
