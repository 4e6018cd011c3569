//! What a file says about its values, besides their nodata and their place. Operations ignore it; writing keeps it.

use serde::{Deserialize, Serialize};

/// What gives the values of a grid their meaning, and what its axes are.
///
/// Python keeps this as JSON, in pickles too: a field may be added, but none renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Metadata {
    /// How stored values become the quantity that they stand for, unless they are it.
    pub scaling: Option<Scaling>,
    /// Whether missing cells were hidden by a mask, rather than left empty. A format that has masks then writes one.
    pub has_mask_band: bool,
    pub(crate) palette: Option<Palette>,
    pub(crate) stacking: Option<Stacking>,
    pub(crate) orientation: Option<Orientation>,
    pub(crate) annotations: Annotations,
    /// What the file holds besides the grid and all this, as in "its other bands".
    pub(crate) left_out: Option<String>,
    /// What else it holds that changes no value's meaning, or that the options have set aside, as in "its overviews".
    pub(crate) extras: Vec<String>,
    /// Whether a text has titles, a header or row labels.
    pub(crate) has_captions: bool,
}

impl Metadata {
    /// The part that also holds for other values in the same cells, such as labels.
    #[must_use]
    pub fn of_place(&self) -> Self {
        let mut of_place = Self {
            stacking: self.stacking,
            orientation: self.orientation,
            left_out: self.left_out.clone(),
            extras: self.extras.clone(),
            has_captions: self.has_captions,
            ..Self::default()
        };
        if self.scaling.is_some() {
            of_place.leave_out("its scale or offset");
        }
        if self.palette.is_some() {
            of_place.leave_out("its palette");
        }
        if self.annotations != Annotations::default() {
            of_place.leave_out("what it says of its values");
        }
        of_place
    }

    /// For values in this place that come from another file, whose metadata is `own`.
    #[must_use]
    pub fn with_meaning_of(&self, own: Self) -> Self {
        let Self { scaling, has_mask_band, palette, annotations, .. } = own;
        let is_alike = (scaling, &palette, &annotations) == (self.scaling, &self.palette, &self.annotations);
        let place = if is_alike { self.clone() } else { self.of_place() };
        Self { scaling, has_mask_band, palette, annotations, ..place }
    }

    /// Writing over the file is then refused.
    pub(crate) fn leave_out(&mut self, what: &str) {
        self.left_out.get_or_insert_with(|| what.to_owned());
    }

    /// Writing over the file then draws a note.
    pub(crate) fn pass_over(&mut self, what: impl Into<String>) {
        self.extras.push(what.into());
    }
}

/// A quantity is `stored * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    /// The factor.
    pub scale: f64,
    /// What is added after it.
    pub offset: f64,
}

impl Scaling {
    /// `None` if it changes nothing, or is not finite.
    pub fn new(scale: Option<f64>, offset: Option<f64>) -> Option<Self> {
        let scale = scale.unwrap_or(1.0);
        let offset = offset.unwrap_or(0.0);
        let is_neutral = scale == 1.0 && offset == 0.0;
        (!is_neutral && scale.is_finite() && offset.is_finite()).then_some(Self { scale, offset })
    }
}

/// How values are shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Palette {
    /// Red, green, blue and alpha for each value from 0, in 16 bits.
    Colours(Vec<[u16; 4]>),
    /// As grey, from white down to black. Scanners write this.
    WhiteIsZero,
}

impl Palette {
    /// A level of 8 bits times this is the same in 16.
    pub const WIDENING: u16 = 257;

    pub fn of_bytes(colours: impl Iterator<Item = [u8; 4]>) -> Self {
        Self::Colours(colours.map(|colour| colour.map(|level| u16::from(level) * Self::WIDENING)).collect())
    }
}

/// What the first axis of a volume runs along.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stacking {
    Slices,
    /// Time points, so many seconds apart.
    Frames(Option<f64>),
    Channels,
}

/// Where a volume lies in a scanner or an atlas, as NIfTI states it twice over. A code of 0 means that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orientation {
    pub qform_code: i16,
    /// The quaternion's b, c and d, then the offset's x, y and z.
    pub qform: [f64; 6],
    /// Whether the third axis of the qform is reversed.
    pub is_left_handed: bool,
    pub sform_code: i16,
    /// The first three rows of an affine matrix.
    pub sform: [f64; 12],
}

/// Names and remarks, which omino hands on without reading them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Annotations {
    /// GDAL's metadata items, such as a band's unit and description.
    pub items: Vec<Item>,
    /// The XML of GDAL's category names and attribute table.
    pub class_names: String,
    /// NIfTI's header extensions, where a segmentation names its labels: the code and the content of each.
    pub extensions: Vec<(i32, Vec<u8>)>,
    /// The lines of ImageJ's description that give the origin, and the unit of the values.
    pub imagej_lines: Vec<String>,
}

/// One of GDAL's metadata items.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Item {
    pub name: String,
    pub value: String,
    pub domain: Option<String>,
    /// What GDAL uses it for, such as `unittype`.
    pub role: Option<String>,
    /// Whether it is about the band, rather than the whole file.
    pub is_of_band: bool,
}
