//! What a codec may need to know of the strips or tiles of a page.

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub height: usize,
    pub width: usize,
    /// The samples of a pixel in one block: all of them, or one if each band has its own blocks.
    pub samples: usize,
    /// The bytes in a decoded row.
    pub line: usize,
    /// Whether the bits of each stored byte run from the lowest, as fax machines send them.
    pub has_reversed_bits: bool,
    pub is_ycbcr: bool,
    pub jpeg_tables: &'a [u8],
}
