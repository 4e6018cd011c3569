use super::*;
use crate::{Georef, Ground};

/// Figures from pyproj 3.7, on PROJ 9.5. A line has a square's top left x and y and its side, the longitude and the
/// latitude of that corner, the square's area on the ellipsoid, and the system. Keys are those that GDAL 3.10 writes.
const PYPROJ: &str = include_str!("pyproj.tsv");

/// From a definition, or from `keys 1024=1 3082=500.0 ...`.
fn system(text: &str) -> Crs {
    let Some(keys) = text.strip_prefix("keys ") else { return Crs::parse(text).unwrap() };
    let key = |pair: &str| {
        let (id, value) = pair.split_once('=').unwrap();
        let doubles = || Key::Doubles(value.split(',').map(|double| double.parse().unwrap()).collect());
        (id.parse().unwrap(), value.parse().map_or_else(|_| doubles(), |short| Key::Shorts(vec![short])))
    };
    Crs::from_keys(keys.split(' ').map(key).collect(), false).unwrap()
}

fn cases() -> impl Iterator<Item = ([f64; 6], &'static str)> {
    PYPROJ.lines().map(|line| {
        let mut fields = line.split('\t');
        (std::array::from_fn(|_| fields.next().unwrap().parse().unwrap()), fields.next().unwrap())
    })
}

fn ground(crs: Crs, [x, y, side]: [f64; 3]) -> Ground {
    let georef = Georef { transform: [x, side, 0.0, y, 0.0, -side], crs: Some(crs) };
    Ground::new(&[1, 1], Some(&georef), None, None).unwrap()
}

#[test]
fn places_agree_with_pyproj_also_after_each_way_of_writing() {
    for ([x, y, _, longitude, latitude, _], text) in cases() {
        let crs = system(text);
        let copies = [Crs::parse(&crs.definition().unwrap()).unwrap(), Crs::from_wkt(&crs.to_wkt().unwrap()).unwrap()];
        for crs in copies.into_iter().chain([crs]) {
            let found = crs.projection().unwrap().to_own_angles([x, y]).unwrap().map(f64::to_degrees);
            let east = (found[0] - longitude + 540.0) % 360.0 - 180.0;
            assert!(east.hypot(found[1] - latitude) < 2e-6, "{text}: {found:?} by {crs:?}");
        }
    }
}

#[test]
fn areas_are_pyprojs_or_the_maps_own_within_one_percent() {
    for ([x, y, side, _, _, on_ground], text) in cases() {
        let crs = system(text);
        let expected = match crs.unit().unwrap() {
            MapUnit::Metres(metres) if ((side * metres).powi(2) / on_ground - 1.0).abs() <= 0.01 => {
                (side * metres).powi(2)
            }
            _ => on_ground,
        };
        let area = ground(crs, [x, y, side]).area_of_cells(&[[0, 0]]).unwrap();
        assert!((area / expected - 1.0).abs() < 2e-5, "{text}: {area} for {expected}");
    }
}

#[test]
fn the_library_takes_every_code_or_says_that_it_lacks_the_projection() {
    let mut projected = 0;
    for code in (2000..33_000).step_by(7) {
        let Ok(crs) = Crs::parse(&format!("EPSG:{code}")) else { continue };
        match crs.projection() {
            Ok(_) => projected += 1,
            Err(cause) => assert!(cause.ends_with("is not supported"), "{code}: {cause}"),
        }
    }
    assert!(projected > 900, "{projected}");
}

#[test]
fn a_compound_code_has_the_unit_of_its_map() {
    for (text, definition) in [("EPSG:6539+6360", "EPSG:6539+6360"), ("epsg:8767", "EPSG:2263+6360")] {
        let crs = system(text);
        assert!(agree(crs.unit(), Some(MapUnit::Metres(1200.0 / 3937.0))));
        assert_eq!(crs.definition().unwrap(), definition);
    }
}

#[test]
fn a_prj_file_gets_version_1_with_the_codes() {
    let version_2 = r#"GEOGCRS["WGS 84",DATUM["WGS 84",ELLIPSOID["WGS 84",6378137,298.257223563]],CS[ellipsoidal,2],
        AXIS["lat",north],AXIS["lon",east],ANGLEUNIT["degree",0.0174532925199433],ID["EPSG",4326]]"#;
    for (crs, start, code) in
        [(Crs::from_wkt(version_2).unwrap(), "GEOGCS", 4326), (system("EPSG:3035"), "PROJCS", 3035)]
    {
        let text = crs.to_wkt().unwrap();
        assert!(text.starts_with(start) && !text.contains("EXTENSION"), "{text}");
        assert_eq!(Crs::from_wkt(&text).unwrap().epsg(), Some(code));
    }
}

#[test]
fn a_geographic_code_that_is_newer_than_the_tables_is_in_degrees() {
    let area = |keys| ground(system(keys), [10.0, 60.0, 1.0]).area_of_cells(&[[0, 0]]).unwrap();
    assert_eq!(area("keys 1024=2 2048=31000"), area("keys 1024=2 2048=4326"));
}

#[test]
fn text_that_is_too_long_for_a_geotiff_is_shortened() {
    let short = system("+proj=laea +lat_0=45 +datum=WGS84");
    assert_eq!(short.shortened(), None);
    let remark = format!(r#",REMARK["{}"],UNIT["metre""#, "a".repeat(LONGEST_CITATION));
    let long = system(&short.wkt().unwrap().replace(r#",UNIT["metre""#, &remark));
    let place = |crs: Crs| crs.projection().unwrap().to_wgs_84([1e5, 1e5]);
    let shortened = long.shortened().unwrap();
    assert!(shortened.wkt().unwrap().len() < LONGEST_CITATION);
    assert_eq!(place(shortened), place(short));
}

#[test]
fn a_unit_key_overrules_the_code() {
    let in_metres = system("keys 1024=1 3072=26943 3076=9001");
    let in_feet = system("keys 1024=1 3072=26943 3076=9002");
    assert_eq!([in_metres.epsg(), in_feet.epsg()], [Some(26943), None]);
    assert_eq!(in_feet.to_string(), "EPSG:26943 in units of 0.3048000 m");
    let place =
        |crs: &Crs, point| crs.projection().unwrap().to_wgs_84(point).unwrap().map(|angle| (angle * 1e8).round());
    assert_eq!(place(&in_feet, [6e6, 2e6]), place(&in_metres, [1_828_800.0, 609_600.0]));
}

#[test]
fn a_datum_is_shifted_if_its_shift_is_known() {
    // Greenwich, which is 100 m west of where WGS 84 has its meridian.
    let british = system("EPSG:27700").projection().unwrap();
    let [longitude, latitude] = british.to_wgs_84([538_882.0, 177_321.0]).unwrap();
    assert!((longitude + 0.0015).abs() < 1e-4 && (latitude - 51.4778).abs() < 1e-4, "{longitude} {latitude}");
    assert_eq!(british.datum_doubt(), None);
    for text in ["+proj=utm +zone=30 +ellps=airy", "+proj=utm +zone=60 +datum=NAD27"] {
        assert!(system(text).projection().unwrap().datum_doubt().is_some(), "{text}");
    }
}

#[test]
fn what_cannot_be_projected_keeps_the_maps_own_areas_with_a_note() {
    for (text, cause) in [
        ("+proj=eck4 +datum=WGS84", "its projection, eck4, is not supported"),
        ("keys 1024=1 2048=4326 3075=2 3076=9001", "number 2 in GeoTIFF"),
        ("keys 1024=1 3072=31000 3076=9001", "its code is not supported"),
        ("keys 1024=1 3075=1 3076=9001", "its ellipsoid is not known"),
        ("+proj=ortho +R=1000", "past the edge"),
    ] {
        let ground = ground(system(text), [5e3, 5e3, 10.0]);
        assert_eq!(ground.area_of_cells(&[[0, 0]]), Some(100.0));
        assert!(ground.area_note().unwrap().text.contains(cause), "{:?}", ground.area_note());
    }
    assert_eq!(ground(system(r#"LOCAL_CS["site",UNIT["metre",1]]"#), [0.0, 0.0, 1.0]).area_note(), None);
}

#[test]
fn what_is_no_system_is_refused() {
    for text in ["", "4326", "EPSG:1", "EPSG:4978", "EPSG:4326+", "+proj=utm +ellps=egg", "+proj=utm +units=ell", "A[]"]
    {
        assert!(Crs::parse(text).is_err(), "{text}");
    }
}
