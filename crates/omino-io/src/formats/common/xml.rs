//! The XML that GDAL and microscopes put in and beside their files.

use roxmltree::{Document, Node};

/// Fails with the fault and its place.
pub fn parse(text: &str) -> Result<Document<'_>, String> {
    Document::parse(text).map_err(|error| error.to_string().replace(char::is_control, " "))
}

/// The elements of this name right under `parent`, in any namespace.
pub fn children<'a, 'text>(parent: Node<'a, 'text>, name: &'static str) -> impl Iterator<Item = Node<'a, 'text>> {
    parent.children().filter(move |node| node.is_element() && node.tag_name().name() == name)
}

/// The text of the first such element, without the spaces around it.
pub fn text_of<'a>(parent: Node<'a, '_>, name: &'static str) -> Option<&'a str> {
    Some(children(parent, name).next()?.text()?.trim())
}

pub fn attribute<T: std::str::FromStr>(element: Node<'_, '_>, name: &str) -> Option<T> {
    element.attribute(name)?.trim().parse().ok()
}

/// Text as it can stand in an element or an attribute.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
