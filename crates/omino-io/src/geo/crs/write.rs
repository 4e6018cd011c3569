//! Version 1 of well-known text, from a PROJ string.
//!
//! Each variant of the projection is written and read back, and the first that puts points in the same places is kept.
//! If none does, the PROJ string goes into the extension that GDAL reads. `proj-wkt` has a writer, but GDAL misreads
//! its polar and one-parallel systems, and it drops prime meridians.

use super::methods::{METHODS, Method};
use super::proj_string::{MapUnit, ProjString};
use super::projection::{Projection, library_form};
use super::registry;
use super::wkt::Node;

const UNKNOWN: &str = "unknown";
/// The common datums: their names in PROJ and in well-known text, and the codes of their geographic systems. GDAL tells
/// any other by that code.
const DATUMS: [(&str, &str, u16); 3] = [
    ("WGS84", "WGS_1984", 4326),
    ("NAD83", "North_American_Datum_1983", 4269),
    ("NAD27", "North_American_Datum_1927", 4267),
];
/// Two systems are compared this many metres from the false origin, each way.
const PROBE_DISTANCE: f64 = 300_000.0;
/// They must agree there to this many radians, which is under a centimetre.
const SAME_PLACE: f64 = 1e-9;

/// The EPSG codes to name in the text.
#[derive(Clone, Copy, Default)]
pub struct Codes {
    pub system: Option<u16>,
    pub geographic: Option<u16>,
}

/// `None` if the ellipsoid is not known.
pub fn wkt_of(parameters: &ProjString, unit: MapUnit, codes: Codes) -> Option<String> {
    let datum = parameters.get("datum");
    let geographic = codes.geographic.or_else(|| Some(DATUMS.iter().find(|&&(name, ..)| datum == Some(name))?.2));
    let extension = format!(r#",EXTENSION["PROJ4","{parameters}"]"#);
    let says_it_all = match parameters.get("nadgrids") {
        // This marks Web Mercator.
        Some("@null") => false,
        Some(_) => codes.geographic.is_some(),
        None => datum.is_none() || geographic.is_some(),
    };
    let datum_extension = if says_it_all { "" } else { &extension };
    let metres = match unit {
        MapUnit::Degrees(degrees) => return geographic_system(parameters, degrees, geographic, datum_extension),
        MapUnit::Metres(metres) => metres,
    };

    let name = name_of(codes.system);
    let base = geographic_system(parameters, 1.0, geographic, "")?;
    let unit_name = if metres == 1.0 { "metre" } else { "unknown" };
    let is_northing_first = codes.system.is_some_and(registry::is_northing_first);
    let axes = if is_northing_first { r#",AXIS["Northing",NORTH],AXIS["Easting",EAST]"# } else { "" };
    let authority = authority(codes.system);
    let text = |projection: &str, extension: &str| {
        format!(r#"PROJCS["{name}",{base},{projection},UNIT["{unit_name}",{metres}]{axes}{extension}{authority}]"#)
    };
    let spelled_out = spell_out(parameters);
    let variants = METHODS.iter().filter(|method| method.proj.split(' ').next() == Some(spelled_out.method()));
    let mut projections = variants.filter_map(|method| projection(method, &spelled_out, metres));
    Some(match projections.find(|projection| reads_back(&text(projection, ""), parameters, metres)) {
        Some(projection) => text(&projection, datum_extension),
        None => text(r#"PROJECTION["custom_proj4"]"#, &extension),
    })
}

/// Longitude and latitude on the datum of a system, in a unit of so many degrees.
fn geographic_system(parameters: &ProjString, degrees: f64, code: Option<u16>, extension: &str) -> Option<String> {
    let mut datum = ProjString::named("longlat");
    datum.copy_datum(parameters);
    let system = library_form(&datum).ok()?;
    let (major, minor) = system.ellipse_parameters();
    let inverse_flattening = if major == minor { 0.0 } else { major / (major - minor) };
    let ellipsoid = format!(r#"SPHEROID["unknown",{major},{inverse_flattening:.9}]"#);
    // A reader looks up the shift of a system that has a name.
    let name = name_of(code);
    let shift = datum.get("towgs84").filter(|_| name == UNKNOWN).map(|shift| format!(",TOWGS84[{shift}]"));
    let datum_name = DATUMS.iter().find(|&&(.., known)| code == Some(known)).map_or(UNKNOWN, |&(_, name, _)| name);
    let datum = format!(r#"DATUM["{datum_name}",{ellipsoid}{}]"#, shift.unwrap_or_default());
    let meridian = match system.from_greenwich().to_degrees() {
        0.0 => r#"PRIMEM["Greenwich",0]"#.to_owned(),
        longitude => format!(r#"PRIMEM["unknown",{}]"#, longitude / degrees),
    };
    let unit_name = if degrees == 1.0 { "degree" } else { "unknown" };
    let unit = format!(r#"UNIT["{unit_name}",{}]"#, degrees.to_radians());
    let has_its_unit = |&code: &u16| registry::unit(code) == Some(MapUnit::Degrees(degrees));
    Some(format!(r#"GEOGCS["{name}",{datum},{meridian},{unit}{extension}{}]"#, authority(code.filter(has_its_unit))))
}

fn projection(method: &Method, parameters: &ProjString, metres: f64) -> Option<String> {
    let mut text = format!(r#"PROJECTION["{}"]"#, method.wkt);
    for &(name, wkt_name) in method.parameters {
        let value = parameters.number_or(name, if name == "k_0" { 1.0 } else { 0.0 })?;
        text += &format!(r#",PARAMETER["{wkt_name}",{value}]"#);
    }
    for (name, wkt_name) in [("x_0", "false_easting"), ("y_0", "false_northing")] {
        text += &format!(r#",PARAMETER["{wkt_name}",{}]"#, parameters.number_or(name, 0.0)? / metres);
    }
    Some(text)
}

/// The same system, with none of PROJ's short forms.
fn spell_out(parameters: &ProjString) -> ProjString {
    let mut parameters = parameters.clone();
    if let Some(scale) = parameters.get("k").map(str::to_owned) {
        parameters.set("k_0", scale);
    }
    let long_form = match (parameters.method(), parameters.number_or("zone", 0.0), parameters.get("lon_0")) {
        ("utm", Some(zone), _) => {
            let northing = if parameters.get("south").is_some() { 1e7 } else { 0.0 };
            format!("tmerc +lon_0={} +k_0=0.9996 +x_0=500000 +y_0={northing}", 6.0 * zone - 183.0)
        }
        ("somerc", _, Some(longitude)) => format!("omerc +lonc={longitude} +alpha=90 +gamma=90"),
        _ => return parameters,
    };
    parameters.extend(&ProjString::named(&long_form));
    parameters
}

/// Whether a text puts points where the parameters do.
fn reads_back(text: &str, parameters: &ProjString, metres: f64) -> bool {
    let places = |parameters: &ProjString| {
        let projection = Projection::new(parameters, MapUnit::Metres(metres)).ok()?;
        let origin = spell_out(parameters);
        let [x, y] = [origin.number_or("x_0", 0.0)?, origin.number_or("y_0", 0.0)?];
        let probe = |step: f64| projection.to_own_angles([(x + step) / metres, (y + step) / metres]);
        Some([probe(PROBE_DISTANCE)?, probe(-PROBE_DISTANCE)?])
    };
    let read = Node::parse(text).and_then(|root| root.to_proj_string());
    let (Some(read), Some(given)) = (read.as_ref().and_then(places), places(parameters)) else { return false };
    read.as_flattened().iter().zip(given.as_flattened()).all(|(read, given)| (read - given).abs() < SAME_PLACE)
}

fn name_of(code: Option<u16>) -> String {
    code.and_then(registry::name).unwrap_or_else(|| UNKNOWN.into()).replace('"', "")
}

fn authority(code: Option<u16>) -> String {
    code.map(|code| format!(r#",AUTHORITY["EPSG","{code}"]"#)).unwrap_or_default()
}
