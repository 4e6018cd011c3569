//! A picture that is not yet drawn, for a viewer that zooms and pans: every cell has its shade, and none is sampled.

use std::borrow::Cow;
use std::collections::HashSet;

use bytemuck::NoUninit;
use ndarray::ArrayViewD;
use omino::Value;
use serde_json::{Value as Json, json};

use super::canvas::Colour;
use super::colours::{self, BACKGROUND, MOST_CLASSES, NODATA, Scale};
use super::legend::Legend;
use super::sample::first_slice;
use super::subject::{Land, Marking, Picture};
use crate::{Symbols, with_cells};

/// The shades of valid cells are 1 to this, and that of nodata is 0.
const SHADES: u8 = u8::MAX;

/// What a [`Picture`] shows. Its arrays are in row-major order, and in the machine's byte order.
pub struct Scene<'a> {
    /// The title, the shape, the colours and the legend, as `web/src/map/scene.ts` declares them.
    pub header: Json,
    /// The values, in their own type.
    pub cells: Cow<'a, [u8]>,
    /// For each cell, its place in the palette.
    pub shades: Vec<u8>,
    /// For each cell a `u32`, unless there is no result.
    pub ids: Cow<'a, [u8]>,
    /// For each cell 1 if it is required, 2 if it is excluded, or 0. Empty if none is either.
    pub lands: Vec<u8>,
}

impl Picture<'_> {
    /// The picture as data.
    pub fn scene(&self) -> Scene<'_> {
        let raster = self.raster;
        let ids = self.result.as_ref().map(|(ids, _)| ids.view());
        let (cells, scale, shades) = with_cells!(&raster.cells, array => {
            let cells = in_row_order(array.view());
            let (scale, shades) = self.shade(&cells);
            (as_bytes(cells), scale, shades)
        });
        let legend = Legend::new(self, &scale, shades.contains(&0));
        let header = json!({
            "title": self.title,
            "shape": raster.shape(),
            "dtype": raster.cells.type_name(),
            "symbols": raster.symbols.as_ref().map(Symbols::names),
            "slice": first_slice(self),
            "palette": palette(&scale),
            "ticks": legend.ramp,
            "swatches": legend.swatches,
            "marking": self.marking().map(name_of),
            "isTinted": self.is_tinted,
            "idColours": Vec::from_iter((0..SHADES.into()).map(colours::distinct_colour)),
            "colours": {
                "background": BACKGROUND,
                "result": colours::RESULT,
                "required": colours::of_land(Land::Required),
                "excluded": colours::of_land(Land::Excluded),
            },
        });
        Scene {
            header,
            cells,
            shades,
            ids: ids.map(in_row_order).map(as_bytes).unwrap_or_default(),
            lands: self.lands(),
        }
    }

    fn shade<T: NoUninit + PartialEq + Into<Value>>(&self, cells: &[T]) -> (Scale, Vec<u8>) {
        let validity = self.raster.where_valid(|_| true);
        let mut shades = bytemuck::cast_slice::<bool, u8>(&in_row_order(validity.view())).to_vec();
        drop(validity);
        let telling = telling_values(cells, &shades, self.has_only_classes());
        let scale = Scale::new(self, || telling.iter().copied());
        match scale {
            Scale::Ramp { low, high } => {
                for (shade, &cell) in shades.iter_mut().zip(cells) {
                    *shade *= 1 + (colours::position(cell.into(), low, high) * f64::from(SHADES - 1) + 0.5) as u8;
                }
            }
            Scale::Classes(ref classes) => {
                let mut recent = Recent::new();
                for (shade, &cell) in shades.iter_mut().zip(cells) {
                    *shade *= recent.get_or(cell, || shade_of_class(cell.into(), classes));
                }
            }
        }
        (scale, shades)
    }

    fn lands(&self) -> Vec<u8> {
        let mut lands = Vec::new();
        for (land, mask) in self.lands.iter().rev() {
            lands.resize(mask.len(), 0);
            for (cell, _) in lands.iter_mut().zip(mask).filter(|&(_, &is_marked)| is_marked) {
                *cell = if *land == Land::Required { 1 } else { 2 };
            }
        }
        lands
    }
}

/// Remembers an answer for each lowest byte of a cell, since most grids repeat a few values.
struct Recent<T, A>([Option<(T, A)>; 256]);

impl<T: NoUninit + PartialEq, A: Copy> Recent<T, A> {
    fn new() -> Self {
        Self([None; 256])
    }

    #[inline(always)]
    fn get_or(&mut self, cell: T, answer: impl FnOnce() -> A) -> A {
        let slot = &mut self.0[usize::from(bytemuck::bytes_of(&cell)[0])];
        match *slot {
            Some((known, answer)) if known == cell => answer,
            _ => slot.insert((cell, answer())).1,
        }
    }
}

/// Enough of the valid values to choose their scale: the different ones while they may be classes, and the extremes.
fn telling_values<T: NoUninit + PartialEq + Into<Value>>(
    cells: &[T],
    validity: &[u8],
    are_classes: bool,
) -> Vec<Value> {
    let mut values = Vec::new();
    let mut seen = HashSet::new();
    let mut recent = Recent::new();
    let mut range = [f64::INFINITY, f64::NEG_INFINITY];
    for (cell, &is_valid) in cells.iter().zip(validity) {
        if is_valid == 0 {
            continue;
        }
        if are_classes || values.len() <= MOST_CLASSES {
            recent.get_or(*cell, || {
                if seen.insert(bytemuck::bytes_of(cell)) {
                    values.push((*cell).into());
                }
            });
            continue;
        }
        let float = (*cell).into().to_f64();
        if (float < range[0] || float > range[1]) && float.is_finite() {
            range = [range[0].min(float), range[1].max(float)];
        }
    }
    values.extend(range.into_iter().filter(|end| end.is_finite()).map(Value::Float));
    values
}

/// Classes beyond the palette take its colours again.
fn shade_of_class(value: Value, classes: &[(i128, Colour)]) -> u8 {
    let place = classes.partition_point(|&(class, _)| Some(class) < value.to_int());
    1 + (place % usize::from(SHADES)) as u8
}

fn palette(scale: &Scale) -> Vec<Colour> {
    let mut palette = vec![NODATA];
    match scale {
        Scale::Ramp { .. } => {
            palette.extend((0..SHADES).map(|step| colours::ramp(f64::from(step) / f64::from(SHADES - 1))));
        }
        Scale::Classes(classes) => palette.extend(classes.iter().take(SHADES.into()).map(|&(_, colour)| colour)),
    }
    palette
}

fn name_of(marking: Marking) -> &'static str {
    match marking {
        Marking::Outlines => "outlines",
        Marking::Sites => "sites",
        Marking::Mesh => "mesh",
        Marking::Colours | Marking::Pieces => "colours",
        Marking::Values => "values",
    }
}

fn in_row_order<T: Copy>(array: ArrayViewD<'_, T>) -> Cow<'_, [T]> {
    array.to_slice().map_or_else(|| array.iter().copied().collect(), Cow::Borrowed)
}

fn as_bytes<T: NoUninit>(items: Cow<'_, [T]>) -> Cow<'_, [u8]> {
    match items {
        Cow::Borrowed(items) => Cow::Borrowed(bytemuck::cast_slice(items)),
        Cow::Owned(items) => Cow::Owned(bytemuck::cast_slice(&items).to_vec()),
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, Dimension};

    use super::*;
    use crate::Raster;

    #[test]
    fn a_class_is_kept_once_however_often_it_comes() {
        // All share their lowest byte.
        let cells = Vec::from_iter((0..9000_u32).map(|index| (index % 100) << 8));
        assert_eq!(telling_values(&cells, &[1; 9000], true).len(), 100);
    }

    #[test]
    fn each_cell_has_the_colour_that_a_picture_gives_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        for values in [2, 20, 3000] {
            // Transposed, and with values that share their lowest byte.
            let cells = Array2::from_shape_simple_fn((37, 50), || rng.i32(-1..values) * 128).reversed_axes();
            let missing = cells.mapv(|_| rng.u8(..10) == 0).into_dyn();
            let raster =
                Raster { nodata: Some((-128).into()), missing: Some(missing), ..Raster::new(cells.into_dyn()) };
            let picture = Picture::new(&raster, String::new());
            let indices = || ndarray::indices(raster.shape()).into_iter();
            let scale = Scale::new(&picture, || indices().filter_map(|index| raster.get(index.slice())));

            let scene = picture.scene();
            let palette: Vec<Colour> = serde_json::from_value(scene.header["palette"].clone()).unwrap();
            let cells: Vec<i32> = bytemuck::pod_collect_to_vec(&scene.cells);
            for ((index, shade), cell) in indices().zip(scene.shades).zip(cells) {
                let value = raster.get(index.slice());
                assert_eq!(value, (shade > 0).then(|| cell.into()));
                let wanted = value.map_or(NODATA, |value| scale.colour(value));
                let mut channels = palette[usize::from(shade)].into_iter().zip(wanted);
                assert!(channels.all(|(found, wanted)| found.abs_diff(wanted) <= 3));
            }
        }
    }
}
