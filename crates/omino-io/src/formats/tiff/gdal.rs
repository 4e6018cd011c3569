//! GDAL's two tags: the nodata value, and XML with each band's scale, offset, unit and description.

use omino::Value;

use super::directory::{Directory, damaged, tag};
use super::field::Field;
use crate::error::quoted;
use crate::formats::common::declared;
use crate::formats::common::xml::{self, attribute, children, escaped};
use crate::raster::metadata::Item;
use crate::{Metadata, Note, Result, Scaling};

pub fn nodata(directory: Directory<'_>) -> Result<Option<Value>> {
    let text = directory.text(tag::NODATA)?;
    let word = text.trim();
    if word.is_empty() {
        return Ok(None);
    }
    let value = declared::parse(word);
    value.map(Some).ok_or_else(|| damaged(format!("its nodata value {} is not a number", quoted(word))))
}

/// Those of the whole file, and of the band with this index. `None` if they are damaged.
pub fn items(directory: Directory<'_>, band: usize, notes: &mut Vec<Note>) -> Result<Option<Vec<Item>>> {
    let text = directory.text(tag::GDAL_METADATA)?;
    if text.trim().is_empty() {
        return Ok(Some(Vec::new()));
    }
    let document = match xml::parse(text.trim()) {
        Ok(document) => document,
        Err(cause) => {
            notes.push(format!("ignored GDAL's metadata, and any scale in it, since it is damaged: {cause}").into());
            return Ok(None);
        }
    };
    let mut items = Vec::new();
    for element in children(document.root_element(), "Item") {
        let sample: Option<usize> = attribute(element, "sample");
        if sample.is_none_or(|sample| sample == band) {
            items.push(Item {
                name: element.attribute("name").unwrap_or_default().into(),
                value: element.text().unwrap_or_default().into(),
                domain: element.attribute("domain").map(Into::into),
                role: element.attribute("role").map(Into::into),
                is_of_band: sample.is_some(),
            });
        }
    }
    Ok(Some(items))
}

pub fn scaling(items: &[Item]) -> Option<Scaling> {
    let number = |role| {
        let item = items.iter().find(|item| item.role.as_deref() == Some(role))?;
        Some(declared::parse(&item.value)?.to_f64())
    };
    Scaling::new(number("scale"), number("offset"))
}

/// `None` if there is nothing to say.
pub fn metadata_field(metadata: &Metadata) -> Option<Field> {
    let mut items = metadata.annotations.items.clone();
    if let Some(Scaling { scale, offset }) = metadata.scaling {
        for (role, number) in [("offset", offset), ("scale", scale)] {
            let name = role.to_uppercase();
            items.push(Item {
                name,
                value: number.to_string(),
                domain: None,
                role: Some(role.into()),
                is_of_band: true,
            });
        }
    }
    if items.is_empty() {
        return None;
    }
    let mut text = String::from("<GDALMetadata>\n");
    for Item { name, value, domain, role, is_of_band } in &items {
        text += &format!("  <Item name=\"{}\"", escaped(name));
        text.extend(is_of_band.then_some(" sample=\"0\""));
        text.extend(role.as_ref().map(|role| format!(" role=\"{}\"", escaped(role))));
        text.extend(domain.as_ref().map(|domain| format!(" domain=\"{}\"", escaped(domain))));
        text += &format!(">{}</Item>\n", escaped(value));
    }
    Some(Field::text(tag::GDAL_METADATA, &(text + "</GDALMetadata>\n")))
}
