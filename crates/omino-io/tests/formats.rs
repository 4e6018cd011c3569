//! Binary formats and writing.

use std::fs;

use ndarray::ArrayD;
use omino::Value;
use omino_io::{
    Cells, Crs, Georef, Hint, MapUnit, Raster, ReadOptions, Result, read, read_bytes, write, write_atomically,
};

const FEET: &str = r#"PROJCS["Local, feet",GEOGCS["G",UNIT["Degree",0.0174532925199433]],UNIT["Foot",0.3048]]"#;

fn parse(bytes: impl AsRef<[u8]>) -> Result<Raster> {
    read_bytes(bytes.as_ref(), &ReadOptions::default())
}

fn through(name: &str, raster: &Raster) -> Result<(Raster, Vec<String>)> {
    let folder = tempfile::tempdir().unwrap();
    let notes = write(folder.path().join(name), raster)?.into_iter().map(|note| note.text).collect();
    Ok((read(folder.path().join(name), &ReadOptions::default())?, notes))
}

fn every_type(shape: &[usize]) -> Vec<Cells> {
    let mut random = fastrand::Rng::with_seed(1);
    let bits = ArrayD::from_shape_simple_fn(shape, || random.i64(..));
    macro_rules! cast {
        ($($type:ty)+) => { vec![bits.mapv(|bits| bits > 0).into(), $(bits.mapv(|bits| bits as $type).into()),+] };
    }
    let mut all = cast!(u8 u16 u32 u64 i8 i16 i32 f32 f64);
    all.push(bits.into());
    all
}

#[test]
fn every_type_comes_back_exactly() {
    for shape in [&[1, 1][..], &[5, 11], &[3, 4, 9]] {
        for (index, cells) in every_type(shape).into_iter().enumerate() {
            let png = (index < 3 && shape.len() == 2).then_some("a.png");
            for name in ["a.npy", "a.TIF"].into_iter().chain(png) {
                assert_eq!(through(name, &Raster::new(cells.clone())).unwrap().0.cells, cells, "{name}");
            }
        }
    }
}

#[test]
fn nodata_and_georeferencing_are_kept_or_noted() {
    let mut raster = parse("1 2 3\n4 5 6\n").unwrap();
    raster.nodata = Some(Value::Int(5));
    raster.georef = Some(Georef { transform: [10.0, 2.0, 0.0, 50.0, 0.0, -3.0], crs: Crs::from_wkt(FEET) });
    for name in ["a.tif", "a.asc"] {
        let (back, notes) = through(name, &raster).unwrap();
        assert_eq!((back.nodata, &back.georef, notes.len()), (raster.nodata, &raster.georef, 0), "{name}");
        let crs = back.georef.unwrap().crs.unwrap();
        assert_eq!((crs.to_string().as_str(), crs.unit()), ("Local, feet", Some(MapUnit::Metres(0.3048))));
    }
    assert_eq!(through("a.png", &raster).unwrap().0.nodata, raster.nodata);
    for name in ["a.npy", "a.csv", "a.tsv", "a.txt", "a.json"] {
        let (back, notes) = through(name, &raster).unwrap();
        assert_eq!((&back.cells, notes.len()), (&raster.cells, 2), "{name}");
    }
    raster.georef.as_mut().unwrap().transform[2] = 0.5;
    assert_eq!(through("a.tif", &raster).unwrap().0.georef, raster.georef);
    assert!(through("a.asc", &raster).unwrap().1[0].contains("turned"));
}

#[test]
fn empty_cells_get_a_value_that_no_cell_has() {
    let raster = parse("[[0, 255], [null, 7]]").unwrap();
    for name in ["a.tif", "a.asc", "a.png", "a.json", "a.csv"] {
        let back = through(name, &raster).unwrap().0;
        assert_eq!(
            [[0, 0], [0, 1], [1, 0]].map(|at| back.get(&at)),
            [Some(0.into()), Some(255.into()), None],
            "{name}"
        );
    }
}

#[test]
fn an_empty_cell_in_a_single_column_keeps_its_row() {
    let back = through("a.csv", &parse("[[-1], [null], [-2]]").unwrap()).unwrap().0;
    assert_eq!((back.shape(), back.get(&[1, 0])), (&[3, 1][..], None));
}

#[test]
fn what_a_format_cannot_hold_is_an_error() {
    for (text, name, cause) in [
        ("[[1, -1]]", "a.png", "has -1"),
        ("[[1, 0.5]]", "a.png", "has 0.5"),
        ("[[1, 65536]]", "a.png", "has 65536"),
        ("[[1, inf]]", "a.json", "inf"),
        ("ab\nba", "a.tif", "symbols"),
        ("[[[1]], [[2]]]", "a.csv", "volume"),
        ("[[1]]", "a.jpg", "extension"),
    ] {
        let error = through(name, &parse(text).unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(name), "{error}");
    }
}

fn npy(descr: &str, fortran: &str, shape: &str, body: &[u8]) -> Result<Raster> {
    parse(npy_file(descr, fortran, shape, body))
}

fn npy_file(descr: &str, fortran: &str, shape: &str, body: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes(), body].concat()
}

#[test]
fn npy_headers_come_in_three_versions() {
    let file = |version: u8, header: &[u8]| {
        let len = (header.len() as u32).to_le_bytes();
        parse(
            [b"\x93NUMPY", &[version, 0][..], &len[..if version == 1 { 2 } else { 4 }], header, &7_i16.to_ne_bytes()]
                .concat(),
        )
    };
    for version in 1..=3 {
        assert_eq!(
            file(version, b"{'shape': (1L, 1L), 'fortran_order': False, 'descr': '=i2'}\n").unwrap().to_text(),
            "7\n"
        );
    }
    // Before version 3 the header is Latin-1.
    let records = b"{'descr': [('shape', '|i1'), ('\xe9', '|i1')], 'fortran_order': False, 'shape': (1, 1)}\n";
    assert!(file(1, records).unwrap_err().cause.contains("records"));
}

#[test]
fn npy_comes_in_any_order() {
    let text = |raster: Result<Raster>| raster.unwrap().to_text();
    assert_eq!(text(npy(">i2", "True", "2, 2", &[0, 1, 0, 2, 1, 0, 255, 255])), "1 256\n2 -1\n");
    assert_eq!(text(npy("<f2", "False", "1, 3", &[0, 0x3c, 0, 0xc1, 0, 0x7c])), "1 -2.5 inf\n");
    assert!(npy("<c8", "False", "1, 1", &[0; 8]).unwrap_err().cause.contains("complex"));
    assert!(npy("<i8", "False", "99999999999, 99999999999", &[0; 8]).unwrap_err().cause.contains("cut short"));
    let small = ReadOptions { memory_limit: Some(99), ..ReadOptions::default() };
    for (descr, cells, width) in [("|u1", 100, 1), ("|b1", 50, 1), ("<f2", 17, 2)] {
        let file = |cells: usize| npy_file(descr, "False", &format!("1, {cells}"), &vec![0; cells * width]);
        assert_eq!(read_bytes(&file(cells), &small).unwrap_err().hint, Some(Hint::MemoryLimit));
        assert!(read_bytes(&file(cells - 1), &small).is_ok());
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    for (start, name) in
        [(&b"\xff\xd8\xff\xe0"[..], "JPEG"), (b"GIF89a", "GIF"), (b"\x1f\x8b\x08", "gzip"), (b"CDF\x01", "NetCDF")]
    {
        assert!(parse(start).unwrap_err().cause.contains(name));
    }
}

#[test]
fn cut_files_are_errors_and_damaged_ones_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    let options = ReadOptions { memory_limit: Some(1 << 20), ..ReadOptions::default() };
    for name in ["a.npy", "a.nii", "a.nii.gz", "a.png", "a.tif"] {
        write(folder.path().join(name), &Raster::new(every_type(&[6, 7]).swap_remove(2))).unwrap();
        let bytes = fs::read(folder.path().join(name)).unwrap();
        assert!((8..bytes.len()).all(|len| parse(&bytes[..len]).is_err()), "{name}");
        for _ in 0..2000 {
            let mut damaged = bytes.clone();
            damaged[random.usize(8..bytes.len())] = random.u8(..);
            assert!(read_bytes(&damaged, &options).ok().is_none_or(|raster| raster.grid().is_ok()));
        }
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    fs::write(&path, "old").unwrap();
    let error = write_atomically(&path, |out| out.write_all(&[0; 1 << 17]).and(Err(std::io::Error::other("full"))));
    assert!(error.unwrap_err().to_string().ends_with("a.txt: cannot write: full"));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (b"old".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn a_write_keeps_links_and_modes() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a");
    let link = folder.path().join("link");
    symlink("a", &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"old")).unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    write_atomically(&link, |out| out.write_all(b"new")).unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read(&path).unwrap(), path.metadata().unwrap().permissions().mode() & 0o777),
        (b"new".to_vec(), 0o640)
    );
}

/// Each checksum is of the cells as rasterio, tifffile or Pillow reads them.
#[test]
#[ignore = "needs OMINO_TEST_DATA"]
fn real_files_read_as_other_readers_read_them() {
    let folder = std::env::var_os("OMINO_TEST_DATA").expect("OMINO_TEST_DATA names the folder of real grids");
    for line in include_str!("checksums.txt").lines() {
        let (name, expected) = line.split_once(' ').unwrap();
        let raster = read(std::path::Path::new(&folder).join(name), &ReadOptions::default()).unwrap();
        let bits = |value: Value| if value.is_nan() { 1 } else { value.to_f64().to_bits() >> 29 };
        let sum = raster
            .cells
            .values()
            .zip(1..)
            .fold(0_u64, |sum, (value, at)| sum.wrapping_add(bits(value).wrapping_mul(at)));
        assert_eq!(format!("{:?} {sum}", raster.shape()), expected, "{name}");
    }
}

/// The expected readings are GDAL's.
#[test]
fn esri_headers_are_read_as_programs_write_them() {
    let esri = |rest: &str| parse(format!("ncols 2\nnrows 1\n{rest}\n")).unwrap();
    let commas = esri("xllcenter 1,5\nyllcenter 2\ndx 0,5\ndy 4\n1,500 2");
    assert_eq!(commas.get(&[0, 0]), Some(1.5.into()));
    assert_eq!(commas.georef.unwrap().transform, [1.25, 0.5, 0.0, 4.0, 0.0, -4.0]);
    for (declared, cell) in
        [("null", "null"), ("-9999.9", "-9999.900390625"), ("-3.4028234663852886e38", "-3.4028235e38")]
    {
        let raster = esri(&format!("cellsize 1\nNODATA_value {declared}\n1 {cell}"));
        assert_eq!([raster.get(&[0, 0]), raster.get(&[0, 1])], [Some(1.into()), None], "{declared}");
    }
    assert!(parse("ncols 1\nnrows 2\ncellsize 1e308\n1\n2\n").unwrap_err().cause.contains("range of float64"));
    let undeclared = esri("cellsize 1\n1 -9999");
    assert!(undeclared.nodata.is_none() && undeclared.notes[0].hint == Some(Hint::MaybeNodata("-9999".into())));
}
