//! Reads the geometries of a shapefile, with the `.shx`, `.dbf` and `.prj` files beside it.

use std::io::Cursor;
use std::path::Path;

use shapefile::record::polygon::GenericPolygon;
use shapefile::record::polyline::GenericPolyline;
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::features::{Features, FillRule, Geometry, Origin, Point};
use crate::formats::{catch_panic, find_replaced, text_of};
use crate::{Crs, Error, Input, Mapping, Result};

pub fn read(bytes: &[u8], path: &Path) -> Result<Features> {
    let beside = |extension| find_replaced(path, extension).map(|path| Input::open(path, Mapping::NEVER)).transpose();
    let index = beside("shx")?;
    let table = beside("dbf")?;
    let Some(Ok(shapes)) = catch_panic(|| read_shapes(bytes, index.as_deref())) else {
        return Err(Error::malformed("the shapefile, or the .shx file beside it, is damaged or cut short"));
    };
    let mut pieces = Vec::new();
    for (record, shape) in shapes.iter().enumerate() {
        let is_deleted = table.as_deref().and_then(|table| deletion_flag(table, record)) == Some(b'*');
        pieces.push(if is_deleted { Vec::new() } else { pieces_of(shape)? });
    }
    Ok(Features { pieces, crs: read_prj(path)?, origin: Origin::Shapefile })
}

/// After an edit, only the index tells the records from the old ones that lie between them.
fn read_shapes(bytes: &[u8], index: Option<&[u8]>) -> Result<Vec<Shape>, shapefile::Error> {
    let Some(index) = index else { return ShapeReader::new(Cursor::new(bytes))?.read() };
    let mut reader = ShapeReader::with_shx(Cursor::new(bytes), index)?;
    (0..).map_while(|record| reader.read_nth_shape(record)).collect()
}

/// The first byte of a record of the `.dbf` table. An editor may delete a feature by that alone.
fn deletion_flag(table: &[u8], record: usize) -> Option<u8> {
    const HEADER_LENGTH: usize = 8;
    const RECORD_LENGTH: usize = 10;
    let length_at = |offset: usize| Some(usize::from(u16::from_le_bytes(*table.get(offset..)?.first_chunk()?)));
    let start = record.checked_mul(length_at(RECORD_LENGTH)?)?.checked_add(length_at(HEADER_LENGTH)?)?;
    table.get(start).copied()
}

fn read_prj(path: &Path) -> Result<Option<Crs>> {
    let Some(prj) = find_replaced(path, "prj") else { return Ok(None) };
    let text = text_of(&prj)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    Crs::from_wkt(&text).map(Some).ok_or_else(|| Error::malformed("the .prj file beside it is not well-known text"))
}

fn pieces_of(shape: &Shape) -> Result<Vec<Geometry>> {
    Ok(match shape {
        Shape::NullShape => Vec::new(),
        Shape::Point(point) => scattered(&[*point]),
        Shape::PointM(point) => scattered(&[*point]),
        Shape::PointZ(point) => scattered(&[*point]),
        Shape::Multipoint(shape) => scattered(shape.points()),
        Shape::MultipointM(shape) => scattered(shape.points()),
        Shape::MultipointZ(shape) => scattered(shape.points()),
        Shape::Polyline(shape) => lines(shape),
        Shape::PolylineM(shape) => lines(shape),
        Shape::PolylineZ(shape) => lines(shape),
        Shape::Polygon(shape) => polygon(shape),
        Shape::PolygonM(shape) => polygon(shape),
        Shape::PolygonZ(shape) => polygon(shape),
        Shape::Multipatch(_) => return Err(Error::unsupported("it holds 3D surfaces; give their footprints")),
    })
}

fn flattened(points: &[impl HasXY]) -> Vec<Point> {
    points.iter().map(|point| [point.x(), point.y()]).collect()
}

fn scattered(points: &[impl HasXY]) -> Vec<Geometry> {
    vec![Geometry::Points(flattened(points))]
}

fn lines(shape: &GenericPolyline<impl HasXY>) -> Vec<Geometry> {
    shape.parts().iter().map(|part| Geometry::Line(flattened(part))).collect()
}

/// Outer rings run clockwise, and may overlap. Where none does, the writer has ignored directions.
fn polygon(shape: &GenericPolygon<impl HasXY>) -> Vec<Geometry> {
    let has_outer_ring = shape.rings().iter().any(|ring| matches!(ring, PolygonRing::Outer(_)));
    let rule = if has_outer_ring { FillRule::NonZero } else { FillRule::EvenOdd };
    vec![Geometry::Polygon(shape.rings().iter().map(|ring| flattened(ring.points())).collect(), rule)]
}
