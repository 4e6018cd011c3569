//! Outlines as a GeoJSON `FeatureCollection`, in the grid's own coordinates.
//!
//! The `geojson` crate's writer puts a whole collection on one line, and prints a whole coordinate as `1.0`. These
//! files have a line for each feature, and their rings go straight from the outline to the output.

use std::io::{self, Write};

use omino::unstable::{Outline, Ring};
use serde_json::{Value as Json, json};

use crate::{Crs, Georef, Note, Output, Result, write_atomically};

/// Without georeferencing, x is the column and y is the row.
const CELLS: Georef = Georef { transform: [0.0, 1.0, 0.0, 0.0, 0.0, 1.0], crs: None };

/// Writes a feature for each outline, atomically, with one property for each of `columns`.
///
/// Returns a note if a reader will not be able to tell the coordinate reference system.
pub fn write_geojson<'a>(
    output: impl Into<Output<'a>>,
    georef: Option<&Georef>,
    columns: &[&str],
    features: impl Iterator<Item = (Outline, Vec<Json>)>,
) -> Result<Option<Note>> {
    let output = output.into();
    write_atomically(output.clone(), |out| write(out, georef.unwrap_or(&CELLS), columns, features))?;
    let note = match georef.map(|georef| &georef.crs) {
        None => "the grid has no georeferencing, so x is the column and y is the row",
        Some(None) => "the grid names no CRS; assign one when you open this, or it is read as longitude and latitude",
        Some(Some(crs)) if definition(crs).is_none() => {
            "the grid's CRS has no EPSG code or well-known text; assign it when you open this (.tif keeps it)"
        }
        Some(Some(_)) => return Ok(None),
    };
    Ok(Some(Note::from(note).in_file(&output.path)))
}

fn definition(crs: &Crs) -> Option<String> {
    match crs.epsg() {
        // The same system, with longitude first as it is here.
        Some(4326) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".into()),
        Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        None => crs.wkt().map(Into::into),
    }
}

fn write(
    out: &mut dyn Write,
    georef: &Georef,
    columns: &[&str],
    features: impl Iterator<Item = (Outline, Vec<Json>)>,
) -> io::Result<()> {
    write!(out, r#"{{"type":"FeatureCollection","#)?;
    if let Some(crs) = &georef.crs {
        let name = definition(crs).unwrap_or_else(|| crs.to_string());
        write!(out, r#""crs":{},"#, json!({ "type": "name", "properties": { "name": name } }))?;
    }
    write!(out, r#""features":"#)?;
    write_list(out, features, |out, (outline, values)| {
        let properties: Json = columns.iter().copied().zip(values).collect();
        write!(out, "\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":")?;
        let polygon = |out: &mut dyn Write, rings: &Vec<Ring>| {
            write_list(out, rings.iter(), |out, ring| write_ring(out, georef, ring))
        };
        if let [rings] = &outline.polygons[..] {
            write!(out, r#"{{"type":"Polygon","coordinates":"#)?;
            polygon(out, rings)?;
        } else {
            write!(out, r#"{{"type":"MultiPolygon","coordinates":"#)?;
            write_list(out, outline.polygons.iter(), polygon)?;
        }
        write!(out, "}}}}")
    })?;
    writeln!(out, "}}")
}

/// A closed ring: on the map, shells run anticlockwise and holes clockwise.
fn write_ring(out: &mut dyn Write, georef: &Georef, ring: &Ring) -> io::Result<()> {
    let [_, x_by_col, x_by_row, _, y_by_col, y_by_row] = georef.transform;
    let is_mirrored = x_by_col * y_by_row > x_by_row * y_by_col;
    write_list(out, 0..=ring.len(), |out, step| {
        let corner = if is_mirrored { ring.len() - step } else { step };
        let [row, col] = ring[corner % ring.len()];
        match georef.to_map(row as f64, col as f64) {
            [x, y] if x.is_finite() && y.is_finite() => write!(out, "[{x},{y}]"),
            _ => Err(io::Error::other("the grid's map coordinates are not finite")),
        }
    })
}

fn write_list<T>(
    out: &mut dyn Write,
    items: impl Iterator<Item = T>,
    write_item: impl Fn(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        write_item(out, item)?;
    }
    out.write_all(b"]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shells_run_anticlockwise_whichever_way_rows_run() {
        let north_up = Georef { transform: [0.0, 1.0, 0.0, 1.0, 0.0, -1.0], crs: None };
        for (georef, ring) in [
            (north_up, json!([[0, 1], [0, 0], [2, 0], [2, 1], [0, 1]])),
            (CELLS, json!([[0, 0], [2, 0], [2, 1], [0, 1], [0, 0]])),
        ] {
            let mut out = Vec::new();
            let feature = (Outline::of_rectangle(0..1, 0..2), vec![json!("\"")]);
            write(&mut out, &georef, &["value"], [feature].into_iter()).unwrap();
            let feature = &serde_json::from_slice::<Json>(&out).unwrap()["features"][0];
            assert_eq!(
                (&feature["geometry"]["coordinates"][0], &feature["properties"]["value"]),
                (&ring, &json!("\""))
            );
        }
    }
}
