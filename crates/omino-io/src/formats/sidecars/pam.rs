//! GDAL's `.aux.xml`, which it calls persistent auxiliary metadata.

use omino::Value;
use roxmltree::Node;

use super::world;
use crate::formats::common::channels::Key;
use crate::formats::common::declared;
use crate::formats::common::xml::{self, attribute, children, escaped, text_of};
use crate::raster::metadata::{Item, Palette};
use crate::{Raster, Scaling};

/// The item that gives one nodata value for each band. A pixel is nodata if it has them all.
const COLOUR_KEY: &str = "NODATA_VALUES";
/// The elements of a band that a TIFF file holds as items, each with its role there.
const ROLES: [(&str, &str); 2] = [("Description", "description"), ("UnitType", "unittype")];

#[derive(Default)]
pub struct Pam {
    pub transform: Option<[f64; 6]>,
    pub crs: Option<String>,
    pub has_control_points: bool,
    pub items: Vec<Item>,
    pub bands: Vec<Band>,
}

pub struct Band {
    /// From 1.
    pub number: usize,
    pub nodata: Option<Value>,
    /// Its scale and its offset, if it states either.
    pub scaling: Option<Option<Scaling>>,
    pub palette: Option<Palette>,
    pub class_names: String,
    pub items: Vec<Item>,
}

/// Fails with the cause.
pub fn parse(text: &str) -> Result<Pam, String> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    // ArcGIS puts the reference system in a domain of its own.
    let from_esri = || root.descendants().filter(|node| node.has_tag_name("SpatialReference")).find_map(wkt_of);
    Ok(Pam {
        transform: text_of(root, "GeoTransform").map(transform).transpose()?,
        crs: text_of(root, "SRS").or_else(from_esri).filter(|crs| !crs.is_empty()).map(str::to_owned),
        has_control_points: children(root, "GCPList").next().is_some(),
        items: items(root, false),
        bands: children(root, "PAMRasterBand").map(|element| band(element, text)).collect::<Result<_, _>>()?,
    })
}

fn wkt_of<'a>(reference: Node<'a, '_>) -> Option<&'a str> {
    text_of(reference, "WKT")
}

fn transform(text: &str) -> Result<[f64; 6], String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    let transform = numbers.and_then(|numbers| numbers.try_into().ok()).filter(world::is_usable);
    transform.ok_or_else(|| "its GeoTransform is not six numbers that place a grid".into())
}

fn band(element: Node<'_, '_>, text: &str) -> Result<Band, String> {
    let number = |name| match text_of(element, name) {
        Some(word) => declared::parse(word).map(Some).ok_or_else(|| format!("its {name} is not a number")),
        None => Ok(None),
    };
    let scale = number("Scale")?.map(Value::to_f64);
    let offset = number("Offset")?.map(Value::to_f64);
    let classes = children(element, "CategoryNames").chain(children(element, "GDALRasterAttributeTable"));
    let mut items = items(element, true);
    for (name, role) in ROLES {
        if let Some(value) = text_of(element, name) {
            // Values are kept as a TIFF file has them, where GDAL escapes them twice.
            let value = escaped(value);
            items.push(Item {
                name: role.to_uppercase(),
                value,
                domain: None,
                role: Some(role.into()),
                is_of_band: true,
            });
        }
    }
    Ok(Band {
        number: attribute(element, "band").unwrap_or(0),
        nodata: exact_nodata(element).or(number("NoDataValue")?),
        scaling: scale.or(offset).map(|_| Scaling::new(scale, offset)),
        palette: children(element, "ColorTable").next().map(palette),
        class_names: classes.map(|element| &text[element.range()]).collect(),
        items,
    })
}

/// GDAL adds the bytes of a value that its digits would round.
fn exact_nodata(band: Node<'_, '_>) -> Option<Value> {
    let hex = children(band, "NoDataValue").next()?.attribute("le_hex_equiv")?;
    Some(f64::from_bits(u64::from_str_radix(hex, 16).ok()?.swap_bytes()).into())
}

fn palette(table: Node<'_, '_>) -> Palette {
    let colour = |entry| ["c1", "c2", "c3", "c4"].map(|channel| attribute(entry, channel).unwrap_or(u8::MAX));
    Palette::of_bytes(children(table, "Entry").map(colour))
}

fn items(parent: Node<'_, '_>, is_of_band: bool) -> Vec<Item> {
    let mut items = Vec::new();
    for metadata in children(parent, "Metadata") {
        for entry in children(metadata, "MDI") {
            items.push(Item {
                name: entry.attribute("key").unwrap_or_default().into(),
                value: escaped(entry.text().unwrap_or_default()),
                domain: metadata.attribute("domain").map(Into::into),
                role: None,
                is_of_band,
            });
        }
    }
    items
}

/// The transparent colour, if the items give one for an image of so many bands.
pub fn colour_key(items: &[Item], bands: usize) -> Option<Key> {
    let values = &items.iter().find(|item| item.name == COLOUR_KEY)?.value;
    let values: Vec<Value> = values.split_whitespace().map(declared::parse).collect::<Option<_>>()?;
    (values.len() == bands).then(|| values.into_iter().enumerate().collect())
}

/// Whether an item still holds once cells have changed, and are stored another way.
pub fn is_kept(item: &Item) -> bool {
    let is_about_storage = matches!(item.domain.as_deref(), Some("IMAGE_STRUCTURE" | "rio_overview" | "Esri"));
    let is_about_cells =
        ["STATISTICS_", "INTERNAL_MASK_FLAGS", COLOUR_KEY].iter().any(|start| item.name.starts_with(start));
    !is_about_storage && !is_about_cells && matches!(item.role.as_deref(), None | Some("description" | "unittype"))
}

/// What goes in the file of a grid with one band.
#[derive(Default)]
pub struct Content<'a> {
    pub crs: Option<String>,
    pub scaling: Option<Scaling>,
    pub palette: Option<&'a Palette>,
    pub items: &'a [Item],
}

/// `None` if there is nothing to say.
pub fn print(raster: &Raster, content: &Content<'_>) -> Option<String> {
    let mut whole = String::new();
    let mut band = String::new();
    if let Some(crs) = &content.crs {
        whole += &format!("  <SRS>{}</SRS>\n", escaped(crs));
    }
    for item in content.items {
        *(if item.is_of_band { &mut band } else { &mut whole }) += &print_item(item);
    }
    if let Some(Scaling { scale, offset }) = content.scaling {
        band += &format!("    <Offset>{offset}</Offset>\n    <Scale>{scale}</Scale>\n");
    }
    if let Some(Palette::Colours(colours)) = content.palette {
        band += "    <ColorTable>\n";
        for colour in colours {
            let [red, green, blue, alpha] = colour.map(|level| level >> 8);
            band += &format!("      <Entry c1=\"{red}\" c2=\"{green}\" c3=\"{blue}\" c4=\"{alpha}\"/>\n");
        }
        band += "    </ColorTable>\n";
    }
    band += &raster.metadata.annotations.class_names;
    if whole.is_empty() && band.is_empty() {
        return None;
    }
    Some(format!("<PAMDataset>\n{whole}  <PAMRasterBand band=\"1\">\n{band}  </PAMRasterBand>\n</PAMDataset>\n"))
}

fn print_item(Item { name, value, domain, role, .. }: &Item) -> String {
    // The value is escaped already, unless a program other than GDAL wrote it.
    let value = value.replace('<', "&lt;");
    if let Some((element, _)) = ROLES.iter().find(|(_, known)| role.as_deref() == Some(known)) {
        return format!("    <{element}>{value}</{element}>\n");
    }
    let domain = domain.as_ref().map(|domain| format!(" domain=\"{}\"", escaped(domain))).unwrap_or_default();
    format!("    <Metadata{domain}><MDI key=\"{}\">{value}</MDI></Metadata>\n", escaped(name))
}
