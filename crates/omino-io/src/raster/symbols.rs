//! The legend of a grid of symbols.

use std::collections::HashMap;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::error::quoted;

/// Distinct symbols in sorted order. A cell holds its code: the position of its symbol here.
///
/// They are in Unicode's composed form, so an accent is the same whether or not it was stored apart from its letter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Symbols(Vec<String>);

impl Symbols {
    /// The symbols, by code.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The code of a symbol. Case matters.
    pub fn code(&self, symbol: &str) -> Option<usize> {
        self.0.binary_search(&composed(symbol)).ok()
    }

    /// The symbol that `word` may be a slip for: another case, a look-alike character or a typo.
    pub fn nearest(&self, word: &str) -> Option<&str> {
        /// A slip changes at most one character in this many.
        const CHARACTERS_PER_SLIP: usize = 3;
        /// Comparing two words costs the product of their lengths, so no more than this of each is compared.
        const LONGEST_COMPARED: usize = 256;
        let plain = |word: &str| {
            let start: String = word.chars().take(LONGEST_COMPARED).collect();
            start.to_lowercase().replace('0', "o").replace(['1', 'i'], "l")
        };
        let word = plain(word);
        let distances = self.0.iter().map(|name| (strsim::osa_distance(&word, &plain(name)), name.as_str()));
        let (distance, name) = distances.min()?;
        (distance * CHARACTERS_PER_SLIP <= word.chars().count()).then_some(name)
    }

    /// Two words that differ only in case, in the width of their letters, or in spaces or a full stop around them.
    ///
    /// Single characters are left out, since maps use `p` and `P` for different things.
    pub(crate) fn look_alikes(&self) -> Option<[&str; 2]> {
        let is_padding = |character: char| character.is_whitespace() || character.is_control() || character == '.';
        let mut seen = HashMap::new();
        for name in &self.0 {
            let word = name.nfkc().collect::<String>().trim_matches(is_padding).to_lowercase();
            if word.chars().count() > 1
                && let Some(other) = seen.insert(word, name)
            {
                return Some([other, name]);
            }
        }
        None
    }

    /// Adds a symbol that is absent, and returns its code. Codes from that one on move up by one.
    pub(crate) fn insert(&mut self, symbol: &str) -> usize {
        let symbol = composed(symbol);
        let code = self.0.partition_point(|name| *name < symbol);
        self.0.insert(code, symbol);
        code
    }
}

fn composed(symbol: &str) -> String {
    symbol.nfc().collect()
}

impl<S: Into<String>> FromIterator<S> for Symbols {
    fn from_iter<I: IntoIterator<Item = S>>(symbols: I) -> Self {
        let mut names: Vec<String> = symbols.into_iter().map(|symbol| composed(&symbol.into())).collect();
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
