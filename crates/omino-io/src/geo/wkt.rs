//! As much of well-known text, in versions 1 and 2, as gives the name, the code and the unit of a reference system.

use crate::MapUnit;

/// `KEYWORD[item, item, ...]` in well-known text.
pub struct Node<'a> {
    keyword: &'a str,
    items: Vec<&'a str>,
}

impl<'a> Node<'a> {
    /// The node that starts `text`. ESRI writes a vertical system after it.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (keyword, rest) = text.trim().split_once('[')?;
        if !keyword.chars().all(|c| c.is_ascii_uppercase() || c == '_') {
            return None;
        }
        let mut items = Vec::new();
        let mut start = 0;
        let mut depth = 0_usize;
        let mut is_quoted = false;
        for (at, character) in rest.char_indices() {
            match character {
                '"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                ',' | ']' if depth == 0 => {
                    items.push(rest[start..at].trim().trim_matches('"'));
                    start = at + 1;
                    if character == ']' {
                        return Some(Self { keyword, items });
                    }
                }
                '[' => depth += 1,
                ']' => depth -= 1,
                _ => {}
            }
        }
        None
    }

    pub fn name(&self) -> &'a str {
        self.items[0]
    }

    fn child(&self, keywords: &[&str]) -> Option<Self> {
        self.items.iter().filter_map(|item| Self::parse(item)).find(|child| keywords.contains(&child.keyword))
    }

    pub fn epsg(&self) -> Option<u32> {
        self.child(&["AUTHORITY", "ID"]).filter(|id| id.name() == "EPSG")?.items.get(1)?.parse().ok()
    }

    /// The horizontal unit.
    pub fn unit(&self) -> Option<MapUnit> {
        const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
        if matches!(self.keyword, "COMPD_CS" | "COMPOUNDCRS") {
            return self.child(&["GEOGCS", "GEOGCRS", "PROJCS", "PROJCRS"])?.unit();
        }
        let unit = self.child(&UNITS).or_else(|| self.child(&["AXIS"])?.child(&UNITS))?;
        let size = unit.items.get(1)?.parse().ok().filter(|&size: &f64| size.is_finite() && size > 0.0)?;
        match self.keyword {
            "GEOGCS" | "GEOGCRS" => ((size.to_degrees() - 1.0).abs() < 1e-6).then_some(MapUnit::Degrees),
            "PROJCS" | "PROJCRS" | "LOCAL_CS" => Some(MapUnit::Metres(size)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unit_of_heights_is_not_that_of_the_map() {
        let map = r#"PROJCS["a]",UNIT["Foot",0.3048]]"#;
        let heights = r#"VERTCS["b",VDATUM["c"],UNIT["Meter",1.0]]"#;
        for text in [format!("{map},{heights}"), format!(r#"COMPD_CS["both",{map},{heights}]"#)] {
            assert_eq!(Node::parse(&text).unwrap().unit(), Some(MapUnit::Metres(0.3048)));
        }
    }
}
