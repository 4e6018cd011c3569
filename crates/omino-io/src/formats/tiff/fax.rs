//! A strip or a tile in one of the CCITT codes of fax machines and scanners.

use std::slice::ChunksExactMut;

use hayro_ccitt::{DecodeSettings, Decoder, EncodingMode};

use super::block::Block;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fax {
    /// Runs, with each row on new bytes and no marker between rows.
    Huffman,
    /// Runs, with a marker before each row.
    Group3,
    /// The same, where a row may be coded against the one above it.
    Group3In2d,
    Group4,
}

/// Puts `rows` rows into `out`, with 1 for black. Returns the number of bytes, or `None` if the data is damaged.
pub fn decode(fax: Fax, stored: &[u8], block: &Block<'_>, rows: usize, out: &mut [u8]) -> Option<usize> {
    let settings = DecodeSettings {
        columns: block.width.try_into().ok()?,
        rows: rows.try_into().ok()?,
        end_of_block: fax != Fax::Huffman,
        end_of_line: matches!(fax, Fax::Group3 | Fax::Group3In2d),
        rows_are_byte_aligned: fax == Fax::Huffman,
        encoding: match fax {
            Fax::Huffman | Fax::Group3 => EncodingMode::Group3_1D,
            Fax::Group3In2d => EncodingMode::Group3_2D,
            Fax::Group4 => EncodingMode::Group4,
        },
        strict: true,
        cancel: None,
    };
    let mut painter = Painter { rows: out.chunks_exact_mut(block.line), width: block.width, painted: 0 };
    hayro_ccitt::decode(stored, &mut painter, &settings).ok()?;
    Some(painter.painted * block.line)
}

struct Painter<'a> {
    rows: ChunksExactMut<'a, u8>,
    width: usize,
    painted: usize,
}

impl Decoder for Painter<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let Some(row) = self.rows.next() else { return };
        row.fill(0);
        // A row starts white, so each pair of changes bounds a black run.
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(self.width, |&end| self.width.min(end as usize));
            for col in run[0] as usize..end {
                row[col / 8] |= 0x80 >> (col % 8);
            }
        }
        self.painted += 1;
    }
}
