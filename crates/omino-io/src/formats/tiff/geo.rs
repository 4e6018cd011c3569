//! GeoTIFF's tags: the transform, and the keys of the reference system.

use std::collections::BTreeMap;

use super::directory::{Directory, damaged, tag};
use super::field::Field;
use crate::geo::crs::{Key, RASTER_TYPE};
use crate::{Crs, Georef, Note, Result};

const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
/// Its place in the header of the keys.
const MINOR_REVISION: usize = 2;

pub fn read(directory: Directory<'_>, notes: &mut Vec<Note>) -> Result<Option<Georef>> {
    let scale = directory.doubles(tag::PIXEL_SCALE)?;
    let ties = directory.doubles(tag::TIEPOINTS)?;
    let mut transform = match (&scale[..], &ties[..], &directory.doubles(tag::TRANSFORMATION)?[..]) {
        (&[dx, dy, ..], &[col, row, _, x, y, ..], _) if dx != 0.0 && dy != 0.0 => {
            // As in GDAL, north is up whatever the sign of the scale.
            [x - col * dx, dx, 0.0, y + row * dy.abs(), 0.0, -dy.abs()]
        }
        (_, _, &[xx, xy, _, x, yx, yy, _, y, ..]) => [x, xx, xy, y, yx, yy],
        (&[dx, dy, ..], [], _) if dx != 0.0 && dy != 0.0 => [0.0, dx, 0.0, 0.0, 0.0, -dy.abs()],
        (_, [], _) => return Ok(None),
        _ => {
            notes.push("the file is placed by control points, which omino does not use or keep".into());
            return Ok(None);
        }
    };
    let keys = keys(directory)?;
    let is_revised = directory.numbers(tag::GEO_KEYS)?.get(MINOR_REVISION).is_some_and(|&minor| minor > 0);
    if keys.get(&RASTER_TYPE) == Some(&Key::Shorts(vec![PIXEL_IS_POINT])) {
        transform[0] -= (transform[1] + transform[2]) / 2.0;
        transform[3] -= (transform[4] + transform[5]) / 2.0;
    }
    if !transform.iter().all(|number| number.is_finite()) {
        notes.push("ignored the file's georeferencing, which is not finite".into());
        return Ok(None);
    }
    Ok(Some(Georef { transform, crs: Crs::from_keys(keys, is_revised) }))
}

fn keys(directory: Directory<'_>) -> Result<BTreeMap<u16, Key>> {
    let shorts: Vec<_> = directory.numbers(tag::GEO_KEYS)?.into_iter().map(|short| short as u16).collect();
    let doubles = directory.doubles(tag::GEO_DOUBLES)?;
    let text = directory.bytes(tag::GEO_TEXT)?;
    let Some(([.., count], entries)) = shorts.as_chunks::<4>().0.split_first() else { return Ok(BTreeMap::new()) };
    let key = |&[id, place, count, value]: &[u16; 4]| {
        let range = usize::from(value)..usize::from(value) + usize::from(count);
        let key = match place {
            0 => Key::Shorts(vec![value]),
            tag::GEO_KEYS => Key::Shorts(shorts.get(range)?.to_vec()),
            tag::GEO_DOUBLES => Key::Doubles(doubles.get(range)?.to_vec()),
            _ => {
                let text = String::from_utf8_lossy(text.get(range.start..range.end.min(text.len()))?);
                let text = text.trim_end_matches('\0');
                Key::Text(text.strip_suffix('|').unwrap_or(text).to_owned())
            }
        };
        Some((id, key))
    };
    let keys = entries.iter().take(usize::from(*count)).filter(|entry| entry[0] != 0).map(key);
    keys.collect::<Option<_>>().ok_or_else(|| damaged("a GeoTIFF key has no value"))
}

/// `None` if the keys are too long for GeoTIFF.
pub fn fields(georef: &Georef) -> Option<Vec<Field>> {
    let [x, xx, xy, y, yx, yy] = georef.transform;
    let mut fields = if georef.is_north_up() {
        vec![
            Field::doubles(tag::PIXEL_SCALE, &[xx, -yy, 0.0]),
            Field::doubles(tag::TIEPOINTS, &[0.0, 0.0, 0.0, x, y, 0.0]),
        ]
    } else {
        let matrix = [[xx, xy, 0.0, x], [yx, yy, 0.0, y], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        vec![Field::doubles(tag::TRANSFORMATION, matrix.as_flattened())]
    };
    let Some(crs) = &georef.crs else { return Some(fields) };
    let shortened = crs.shortened();
    let crs = shortened.as_ref().unwrap_or(crs);
    let mut keys = crs.keys.clone();
    keys.insert(RASTER_TYPE, Key::Shorts(vec![PIXEL_IS_AREA]));
    let mut entries = vec![1, 1, crs.is_revised.into(), u16::try_from(keys.len()).ok()?];
    let mut shorts = Vec::new();
    let mut doubles = Vec::new();
    let mut text = String::new();
    for (&id, key) in &keys {
        let (place, count, value) = match key {
            Key::Shorts(values) if values.len() == 1 => (0, 1, values[0].into()),
            Key::Shorts(values) => {
                shorts.extend(values);
                (tag::GEO_KEYS, values.len(), 4 * (keys.len() + 1) + shorts.len() - values.len())
            }
            Key::Doubles(values) => {
                doubles.extend(values);
                (tag::GEO_DOUBLES, values.len(), doubles.len() - values.len())
            }
            Key::Text(value) => {
                text += &format!("{value}|");
                (tag::GEO_TEXT, value.len() + 1, text.len() - value.len() - 1)
            }
        };
        entries.extend([id, place, count.try_into().ok()?, value.try_into().ok()?]);
    }
    fields.push(Field::shorts(tag::GEO_KEYS, &[entries, shorts].concat()));
    if !doubles.is_empty() {
        fields.push(Field::doubles(tag::GEO_DOUBLES, &doubles));
    }
    if !text.is_empty() {
        fields.push(Field::text(tag::GEO_TEXT, &text));
    }
    Some(fields)
}
