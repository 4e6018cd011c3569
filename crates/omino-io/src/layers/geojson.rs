//! Reads the geometries of GeoJSON.
//!
//! The `geojson` crate cannot read numbers while `serde_json` keeps all their digits, as grids of integers need.

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::features::{Features, FillRule, Geometry, Origin, Point};
use crate::error::quoted;
use crate::{Crs, Error, Place, Result};

/// A collection, a feature or a geometry.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object<'a> {
    #[serde(rename = "type")]
    kind: String,
    crs: Option<Json>,
    features: Option<Vec<Object<'a>>>,
    geometry: Option<Box<Object<'a>>>,
    geometries: Option<Vec<Object<'a>>>,
    /// How deeply these nest depends on the type, which may follow them.
    #[serde(borrow)]
    coordinates: Option<&'a RawValue>,
}

impl Object<'_> {
    fn members(&self) -> impl Iterator<Item = &Self> {
        self.features.iter().chain(&self.geometries).flatten().chain(self.geometry.as_deref())
    }

    /// PostGIS names the system in each geometry.
    fn add_systems(&self, systems: &mut Vec<Json>) {
        if let Some(crs) = self.crs.as_ref().filter(|&crs| systems.last() != Some(crs)) {
            systems.push(crs.clone());
        }
        self.members().for_each(|member| member.add_systems(systems));
    }
}

/// Takes one object, or one after another as in newline-delimited GeoJSON.
pub fn read(text: &str, origin: Origin) -> Result<Features> {
    let mut features = Features { pieces: Vec::new(), crs: None, origin };
    let mut systems = Vec::new();
    for object in serde_json::Deserializer::from_str(text).into_iter::<Object>() {
        let mut object = object.map_err(|error| Error::malformed(format!("this is not valid GeoJSON: {error}")))?;
        object.add_systems(&mut systems);
        let members = match object.kind.as_str() {
            "FeatureCollection" => object.features.take().unwrap_or_default(),
            _ => vec![object],
        };
        for member in &members {
            let mut pieces = Vec::new();
            add_pieces(text, member, &mut pieces)?;
            features.pieces.push(pieces);
        }
    }
    for system in &systems {
        let crs = read_crs(system)?;
        let first = features.crs.get_or_insert_with(|| crs.clone());
        if !first.is_plainly(&crs) {
            return Err(Error::unsupported(format!(
                "some shapes are in {first} and some in {crs}; convert them to one"
            )));
        }
    }
    Ok(features)
}

fn add_pieces(text: &str, object: &Object, pieces: &mut Vec<Geometry>) -> Result<()> {
    let lines = |lines: Vec<Vec<Position>>| lines.into_iter().map(points);
    let polygon = |rings| Geometry::Polygon(lines(rings).collect(), FillRule::EvenOdd);
    match object.kind.as_str() {
        "Feature" | "FeatureCollection" | "GeometryCollection" => {
            for member in object.members() {
                add_pieces(text, member, pieces)?;
            }
        }
        "Point" => pieces.push(Geometry::Points(points(coordinates::<Option<Position>>(text, object)?))),
        "MultiPoint" => pieces.push(Geometry::Points(points(coordinates::<Vec<Position>>(text, object)?))),
        "LineString" => pieces.push(Geometry::Line(points(coordinates::<Vec<Position>>(text, object)?))),
        "MultiLineString" => pieces.extend(lines(coordinates(text, object)?).map(Geometry::Line)),
        "Polygon" => pieces.push(polygon(coordinates(text, object)?)),
        "MultiPolygon" => pieces.extend(coordinates::<Vec<_>>(text, object)?.into_iter().map(polygon)),
        other => return Err(Error::malformed(format!("{} is no type of GeoJSON", quoted(other)))),
    }
    Ok(())
}

/// An empty geometry has the default.
fn coordinates<'a, T: Deserialize<'a> + Default>(text: &str, object: &Object<'a>) -> Result<T> {
    let kind = &object.kind;
    let raw = object.coordinates.ok_or_else(|| Error::malformed(format!("a {kind} has no coordinates")))?.get();
    if raw.chars().all(|mark| mark.is_whitespace() || "[]".contains(mark)) {
        return Ok(T::default());
    }
    serde_json::from_str(raw).map_err(|_| {
        let cause = format!("these are not the coordinates of a {kind}: check the numbers, and how deeply they nest");
        Error::malformed(cause).at(Place::of(text.as_bytes(), raw.as_bytes()))
    })
}

/// Without its height.
#[derive(Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position(Point);

impl TryFrom<Vec<f64>> for Position {
    type Error = &'static str;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        numbers.first_chunk().copied().map(Self).ok_or("a position has an x and a y")
    }
}

fn points(positions: impl IntoIterator<Item = Position>) -> Vec<Point> {
    positions.into_iter().map(|Position(point)| point).collect()
}

/// The member that GeoJSON had until 2016, and that GDAL and omino still write.
fn read_crs(crs: &Json) -> Result<Crs> {
    let properties = &crs["properties"];
    if let Some(code) = properties["code"].as_u64() {
        return Crs::parse(&format!("EPSG:{code}"));
    }
    let Some(name) = properties["name"].as_str().or(crs.as_str()) else {
        return Err(Error::unsupported("its crs member has no name, such as EPSG:32633"));
    };
    let lower = name.to_ascii_lowercase();
    // In a compound name, the map comes before the heights.
    let map = lower.split(",crs:").nth(1).unwrap_or(&lower);
    let last_word = map.rsplit([':', '/']).next().unwrap_or_default();
    let is_uri = lower.starts_with("urn:") || lower.starts_with("http");
    match last_word {
        "crs84" => Crs::parse("EPSG:4326"),
        code if is_uri && map.contains("epsg") => Crs::parse(&format!("EPSG:{code}")),
        _ if is_uri => Err(Error::unsupported(format!(
            "its CRS, {}, has no EPSG code; convert it with: ogr2ogr -t_srs EPSG:4326 out.geojson FILE",
            quoted(name)
        ))),
        _ => Crs::parse(name),
    }
}
