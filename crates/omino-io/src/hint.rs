//! What a caller could set otherwise. Each front end words a hint: as a flag in the shell, or a keyword in Python.

/// A setting that would get past an error, or overrule a guess. The settings are those of `ReadOptions`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// The file has several of these parts, and one must be picked.
    Pick(Part),
    /// This number was picked, and the file has no such part.
    OutOfRange(Part, usize),
    /// Picking one of these parts reads a plane in place of a volume.
    OneSlice(Part),
    /// `band` reads another channel.
    OtherChannel,
    /// `band` reads one channel in place of whole colours.
    OneChannel,
    /// This `band` is the alpha channel.
    AlphaChannel(usize),
    /// `sheet` reads another sheet.
    OtherSheet,
    /// `unscale` applies the scale and the offset.
    Unscale,
    /// `unscale` was set, and cannot apply.
    CannotUnscale,

    /// `encoding` overrules the guess.
    OtherEncoding,
    /// `encoding` must name the right one.
    NameEncoding,
    /// A `delimiter` of spaces reads each line as one number.
    LinesAsNumbers,
    /// A `delimiter` of nothing reads each digit as a cell.
    DigitsAsCells,
    /// The other decimal mark gives the quoted number another value.
    OtherDecimalMark {
        /// The `decimal_comma` to set.
        comma: bool,
        /// What the number then is.
        value: String,
    },
    /// `decimal_comma` takes points as separators of thousands.
    PointsAsThousands,
    /// With `header` off, the header is a row.
    HeaderAsRow,
    /// With `header` off, the rows start at the first line.
    TitlesAsRows,
    /// With `header` off, the row labels are cells.
    LabelsAsCells,
    /// With `header` on, the first row names the columns.
    RowAsHeader,
    /// The written text reads back only with `header` off and a `delimiter`.
    ReadWithLayout,

    /// `nodata` must give a value.
    GiveNodata,
    /// This value may be meant as `nodata`.
    MaybeNodata(String),
    /// The written file reads back only with this `nodata`.
    ReadWithNodata(String),

    /// A higher `memory_limit` allows more.
    MemoryLimit,
    /// The size of a cell must be given to `Ground::new`.
    GiveCellSize,
    /// The three sides of a cell must be given to `Ground::new`.
    GiveCellSides,
    /// Areas are in square metres if the size of a cell is given to `Ground::new`.
    AreasInMetres,
}

/// What a file may hold several of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A band, or a channel.
    Band,
    /// A time point, or a page of a stack.
    Frame,
    /// One of several images, each with its own axes.
    Series,
}

impl Part {
    /// The noun, which is also the name of the setting that picks one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Band => "band",
            Self::Frame => "frame",
            Self::Series => "series",
        }
    }

    /// `1 band`, `2 bands`.
    pub(crate) fn counted(self, count: usize) -> String {
        let ending = if count == 1 || self == Self::Series { "" } else { "s" };
        format!("{count} {}{ending}", self.name())
    }
}
