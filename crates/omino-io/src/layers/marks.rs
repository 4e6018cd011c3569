//! The cells that a layer or a file of shapes marks.

use std::path::Path;

use ndarray::{Array2, Ix2};

use super::extent::{Extent, point_text};
use super::features::{Bounds, Features, Origin};
use super::placement::Placement;
use super::{geojson, rasterise, shapefile};
use crate::error::{by, counted};
use crate::formats::{SHAPEFILE, is_geojson, open, read_opened};
use crate::{Crs, Error, MapUnit, Note, Raster, ReadOptions, Result};

/// The files that come with a shapefile.
const SHAPEFILE_PARTS: [&str; 4] = ["shx", "dbf", "prj", "cpg"];
/// The formats of shapes that are not read.
const OTHER_SHAPES: [&str; 9] = ["gpkg", "kml", "kmz", "gml", "gpx", "fgb", "gdb", "zip", "parquet"];
/// Text has shown whether it is a JSON object within this many bytes.
const HEAD: usize = 1024;
/// Longitudes may be counted from 0 to 360.
const ANGLES: Bounds = Bounds { low: [-360.0, -90.0], high: [360.0, 90.0] };

/// Some cells of a grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marks {
    /// True at those cells.
    pub mask: Array2<bool>,
    /// What was guessed, and what marks no cell.
    pub notes: Vec<Note>,
    /// Where the shapes and the grid lie, if there are shapes and none marks a cell.
    pub miss: Option<String>,
}

impl Marks {
    /// The valid non-zero cells of a layer, or the cells that a GeoJSON file or a shapefile marks.
    ///
    /// A polygon marks the cells whose centres it covers, a point the cell that holds it, and a line those it touches.
    pub fn read(path: &Path, options: &ReadOptions, extent: Extent) -> Result<Self> {
        refuse_by_name(path).map_err(|error| error.in_file(path))?;
        let input = open(path, options)?;
        let Some(features) = features_in(&input, path) else {
            let layer = extent.admit(read_opened(&input, path, options)?, path)?;
            return Self::of_layer(layer, path).map_err(|error| error.in_file(path));
        };
        if options.band.is_some() {
            return Err(Error::invalid_option("shapes have no bands to pick from").in_file(path));
        }
        let marks = features.and_then(|features| Self::of_features(&features, extent));
        let marks = marks.map_err(|error| error.in_file(path))?;
        Ok(Self { notes: marks.notes.into_iter().map(|note| note.in_file(path)).collect(), ..marks })
    }

    /// The cells that a program's geometries mark. They are the text of GeoJSON, in `crs` if that is known.
    pub fn of_geometries(text: &str, crs: Option<Crs>, extent: Extent) -> Result<Self> {
        let mut features = geojson::read(text, Origin::Program)?;
        features.crs = crs.or(features.crs);
        Self::of_features(&features, extent)
    }

    fn of_layer(layer: Raster, path: &Path) -> Result<Self> {
        if layer.is_colour {
            return Err(Error::invalid_option("this is a colour image, and a layer marks its cells that are not 0"));
        }
        let blank = match &layer.symbols {
            None => 0,
            Some(symbols) => symbols.code(".").ok_or_else(|| {
                Error::invalid_option(format!("a layer of symbols has . at the cells that it leaves out: {symbols}"))
            })?,
        };
        let mask = layer.where_valid(|value| value.to_f64() != blank as f64);
        let mask = mask.into_dimensionality::<Ix2>().map_err(|_| not_a_plane(layer.shape()))?;
        let mut notes = layer.notes;
        if !mask.iter().any(|&cell| cell) {
            notes.push(Note::from("it marks no cell, since all are 0 or nodata").in_file(path));
        }
        Ok(Self { mask, notes, miss: None })
    }

    fn of_features(features: &Features, extent: Extent) -> Result<Self> {
        let blank = omino_machine::zeroed_array(extent.shape)?.into_dimensionality::<Ix2>();
        let mask = blank.map_err(|_| not_a_plane(extent.shape))?;
        let mut marks = Self { mask, notes: Vec::new(), miss: None };
        let Some(bounds) = features.bounds() else {
            return Ok(Self { notes: vec!["it holds no shape".into()], ..marks });
        };
        let mut idle = Vec::new();
        let mut readings = readings(features, bounds, extent)?.into_iter();
        while let Some(reading) = readings.next() {
            let placement = Placement::new(extent, reading.crs.as_ref())?;
            idle = marks.add(features, &placement)?;
            if !marks.has_cells() {
                continue;
            }
            if let Some(other) = readings.next().filter(|_| features.origin != Origin::GeoJsonFile) {
                marks.refuse_if_ambiguous(features, &Placement::new(extent, other.crs.as_ref())?)?;
            }
            marks.notes.extend(reading.guess.map(Note::from));
            marks.notes.extend(placement.doubt().map(|doubt| format!("in converting the shapes, {doubt}").into()));
            marks.notes.extend(idle_note(&idle, features.pieces.len()));
            return Ok(marks);
        }
        let crs = features.crs.as_ref().map(|crs| format!(" in {crs}")).unwrap_or_default();
        marks.miss = Some(format!(
            "it has {} from {} to {}{crs}, and the grid has {extent}; a polygon must cover the centre of a cell",
            counted(idle.len(), "shape"),
            point_text(bounds.low),
            point_text(bounds.high),
        ));
        Ok(marks)
    }

    fn has_cells(&self) -> bool {
        self.mask.iter().any(|&cell| cell)
    }

    /// On a map that holds its own origin, degrees make sense as metres too.
    fn refuse_if_ambiguous(&self, features: &Features, other: &Placement) -> Result<()> {
        let mut rival = Self { mask: Array2::default(self.mask.dim()), notes: Vec::new(), miss: None };
        if rival.add(features, other).is_err() || !rival.has_cells() || rival.mask == self.mask {
            return Ok(());
        }
        let cause = "they lie on the grid both in its coordinates and as longitude and latitude";
        Err(Error::invalid_option(format!("the shapes need a CRS: {cause}")))
    }

    /// Returns the numbers, from 1, of the features that have points but mark no cell.
    fn add(&mut self, features: &Features, placement: &Placement) -> Result<Vec<usize>> {
        let mut idle = Vec::new();
        for (pieces, number) in features.pieces.iter().zip(1..) {
            let mut has_marked = false;
            for piece in pieces {
                let off_map =
                    || Error::invalid_option(format!("shape {number} has a point that is off the grid's map"));
                for part in placement.place(piece).ok_or_else(off_map)? {
                    has_marked |= rasterise::mark(&mut self.mask, &part);
                }
            }
            if !has_marked && pieces.iter().any(|piece| piece.points().next().is_some()) {
                idle.push(number);
            }
        }
        Ok(idle)
    }
}

/// One way to take the coordinates of shapes.
struct Reading {
    /// `None` for the grid's own.
    crs: Option<Crs>,
    guess: Option<&'static str>,
}

/// The likeliest first.
fn readings(features: &Features, bounds: Bounds, extent: Extent) -> Result<Vec<Reading>> {
    let grid_crs = extent.georef.and_then(|georef| georef.crs.as_ref());
    if let Some(crs) = &features.crs {
        if extent.georef.is_none() {
            return Err(Error::invalid_option(format!("the shapes are in {crs}, but the grid is on no map")));
        }
        let guess = grid_crs.is_none().then_some("the grid names no CRS, so it is taken to be in that of the shapes");
        return Ok(vec![Reading { crs: Some(crs.clone()), guess }]);
    }
    let is_file = features.origin != Origin::Program;
    let Some(grid_crs) = grid_crs else {
        let guess = (is_file && extent.georef.is_none())
            .then_some("the grid is on no map, so x is the column and y is the row");
        return Ok(vec![Reading { crs: None, guess }]);
    };
    let guess = is_file.then_some("it names no CRS, so it is taken to be in the grid's");
    let own = Reading { crs: None, guess };
    let could_be_angles = ANGLES.holds(bounds.low) && ANGLES.holds(bounds.high);
    let is_standard = features.origin == Origin::GeoJsonFile;
    let is_projected = matches!(grid_crs.unit(), Some(MapUnit::Metres(_)));
    let is_on_earth = grid_crs.projection().is_ok_and(|projection| projection.is_on_earth());
    if !(could_be_angles && is_on_earth && (is_standard || is_projected)) {
        return Ok(vec![own]);
    }
    let guess = (!is_standard).then_some("it names no CRS, so it is taken as longitude and latitude");
    let angles = Reading { crs: Some(Crs::parse("EPSG:4326")?), guess };
    Ok(if is_file { vec![angles, own] } else { vec![own, angles] })
}

/// `None` unless the file holds shapes.
fn features_in(bytes: &[u8], path: &Path) -> Option<Result<Features>> {
    if bytes.starts_with(SHAPEFILE) {
        return Some(shapefile::read(bytes, path));
    }
    let (head, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEAD)]);
    let is_named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("geojson"));
    if !head.trim_start().chars().next().is_some_and(|first| first == '{' || is_named_so) {
        return None;
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    (is_named_so || is_geojson(text.as_bytes())).then(|| geojson::read(&text, Origin::GeoJsonFile))
}

fn refuse_by_name(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if SHAPEFILE_PARTS.contains(&extension.as_str()) {
        return Err(Error::invalid_option("this is a part of a shapefile; give its .shp file"));
    }
    if OTHER_SHAPES.contains(&extension.as_str()) {
        let cause = "omino reads shapes from GeoJSON and shapefiles, so convert this with: ogr2ogr out.geojson FILE";
        return Err(Error::unsupported(cause));
    }
    Ok(())
}

fn idle_note(idle: &[usize], count: usize) -> Option<Note> {
    let subject = match idle {
        [] => return None,
        [only] => format!("shape {only} of {count} marks"),
        [first, ..] => format!("{} of {count} shapes, from number {first} on, mark", idle.len()),
    };
    Some(format!("{subject} no cell: off the grid, or covering no cell's centre").into())
}

fn not_a_plane(shape: &[usize]) -> Error {
    Error::invalid_option(format!("places lie on a plane, but the grid has {} cells", by(shape)))
}
