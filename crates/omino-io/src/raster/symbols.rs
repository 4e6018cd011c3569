//! The legend of a grid of symbols.

use std::fmt;

use crate::error::quoted;

/// Distinct symbols in sorted order. A cell holds its code: the position of its symbol here.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols(Vec<String>);

impl Symbols {
    /// The symbols, by code.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The code of a symbol. Case matters.
    pub fn code(&self, symbol: &str) -> Option<usize> {
        self.0.binary_search_by(|name| name.as_str().cmp(symbol)).ok()
    }

    /// The symbol that `word` may be a slip for: another case, a look-alike character or a typo.
    pub fn nearest(&self, word: &str) -> Option<&str> {
        /// A slip changes at most one character in this many.
        const CHARACTERS_PER_SLIP: usize = 3;
        let plain = |word: &str| word.to_lowercase().replace('0', "o").replace(['1', 'i'], "l");
        let word = plain(word);
        let distances = self.0.iter().map(|name| (strsim::osa_distance(&word, &plain(name)), name.as_str()));
        let (distance, name) = distances.min()?;
        (distance * CHARACTERS_PER_SLIP <= word.chars().count()).then_some(name)
    }

    /// Adds a symbol that is absent, and returns its code. Codes from that one on move up by one.
    pub(crate) fn insert(&mut self, symbol: &str) -> usize {
        let code = self.0.partition_point(|name| name.as_str() < symbol);
        self.0.insert(code, symbol.to_owned());
        code
    }
}

impl<S: Into<String>> FromIterator<S> for Symbols {
    fn from_iter<I: IntoIterator<Item = S>>(symbols: I) -> Self {
        let mut names: Vec<String> = symbols.into_iter().map(Into::into).collect();
        names.sort_unstable();
        names.dedup();
        Self(names)
    }
}

/// A list for a message: the first few symbols, quoted and escaped.
impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        f.write_str(&self.0.iter().take(SHOWN).map(quoted).collect::<Vec<_>>().join(", "))?;
        if self.0.len() > SHOWN {
            write!(f, " and {} more", self.0.len() - SHOWN)?;
        }
        Ok(())
    }
}
