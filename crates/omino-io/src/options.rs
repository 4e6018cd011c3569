//! What the user can say about how to read a file.

use std::str::FromStr;

use crate::error::{by, quoted};
use crate::{Error, Hint, Mapping};

/// How to read. By default the content decides everything.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Which value is nodata.
    pub nodata: Nodata,
    /// What stands between the cells of text.
    pub delimiter: Option<Delimiter>,
    /// Whether the first line of text is a header: the shape of the rest, or names of columns.
    pub header: Option<bool>,
    /// Whether the decimal mark of text is a comma. The other mark then separates thousands.
    pub decimal_comma: Option<bool>,
    /// The most threads to use. `None` is one for each core.
    pub threads: Option<usize>,
    /// Which band or channel, from 1.
    pub band: Option<usize>,
    /// Which time point of a hyperstack, or which page of a stack, from 1.
    pub frame: Option<usize>,
    /// Which image of a file that holds several, as OME-TIFF can, from 1.
    pub series: Option<usize>,
    /// Whether to apply the scale and the offset that the file declares.
    pub unscale: bool,
    /// Which sheet of a workbook.
    pub sheet: Option<String>,
    /// How text is encoded.
    pub encoding: Option<String>,
    /// The most memory to use, in bytes. `None` is most of what is available.
    pub memory_limit: Option<u64>,
    /// Whether a large file may be mapped into memory. By default it is copied.
    pub mapping: Mapping,
}

impl ReadOptions {
    /// Fails if a grid that a file claims to hold is beyond the memory limit.
    pub fn check_size(&self, shape: &[usize], bytes_per_cell: usize) -> Result<(), Error> {
        let claim = || format!("the file states {} cells", by(shape));
        let bytes = shape.iter().try_fold(bytes_per_cell, |bytes, &side| bytes.checked_mul(side));
        let Some(bytes) = bytes.filter(|&bytes| isize::try_from(bytes).is_ok()) else {
            return Err(Error::too_large(format!("{}, more than any memory holds", claim())));
        };
        match self.limit_below(bytes) {
            Some(limit) => Err(beyond_limit(&format!("{}, which need {bytes} bytes", claim()), limit)),
            None => Ok(()),
        }
    }

    /// The memory limit, if so many bytes are beyond it.
    pub(crate) fn limit_below(&self, bytes: usize) -> Option<u64> {
        /// Asking the system costs more than a claim below this does.
        const SMALL: usize = 16 << 20;
        /// The default limit leaves the rest to the operation and to other programs.
        const TENTHS_OF_AVAILABLE: u64 = 9;
        let by_default = || (bytes > SMALL).then(|| omino_machine::available_memory() / 10 * TENTHS_OF_AVAILABLE);
        self.memory_limit.or_else(by_default).filter(|&limit| bytes as u64 > limit)
    }
}

pub(crate) fn beyond_limit(need: &str, limit: u64) -> Error {
    Error::too_large(format!("{need}, but the memory limit is {limit} bytes")).hinted(Hint::MemoryLimit)
}

/// Which value is nodata.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Nodata {
    /// The one that the file declares, if any.
    #[default]
    FromFile,
    /// None, whatever value or mask the file declares.
    None,
    /// This number or symbol.
    Word(String),
}

impl FromStr for Nodata {
    type Err = std::convert::Infallible;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Ok(if word == "none" { Self::None } else { Self::Word(word.to_owned()) })
    }
}

/// What stands between the cells of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// Nothing: each character is a cell.
    None,
    /// Any run of spaces and tabs.
    Space,
    /// One tab or punctuation mark, with any spaces around it.
    Byte(u8),
}

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Error> {
        Ok(match word.as_bytes() {
            b"none" | b"" => Self::None,
            b"space" | b" " => Self::Space,
            b"tab" | b"\t" | b"\\t" => Self::Byte(b'\t'),
            b"comma" => Self::Byte(b','),
            b"semicolon" => Self::Byte(b';'),
            b"bar" => Self::Byte(b'|'),
            &[mark] if mark.is_ascii_punctuation() && !b"+-.".contains(&mark) => Self::Byte(mark),
            _ => {
                let allowed = "none, space, tab, or one punctuation mark other than + - .";
                return Err(Error::invalid_option(format!("a delimiter is {allowed}; got {}", quoted(word))));
            }
        })
    }
}
