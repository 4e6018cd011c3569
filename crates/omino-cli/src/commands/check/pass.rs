//! The report of a pass, as text and as JSON.

use std::io::{self, Write};

use omino_judge::check::Usage;
use omino_judge::solution::Language;
use omino_judge::{Limits, Site};
use serde_json::{Value as Json, json};

use crate::format::counted;
use crate::judging::word_limits;

const MEGABYTE: u64 = 1_000_000;

pub struct Pass {
    /// The numbers of samples, built inputs and random inputs.
    pub counts: [usize; 3],
    pub seed: u64,
    pub usage: Usage,
    pub site: Site,
    /// Unless the user gave a command.
    pub language: Option<Language>,
}

impl Pass {
    pub fn to_json(&self) -> Json {
        let [samples, built, random] = self.counts;
        let allowed = self.allowed();
        json!({
            "passed": true, "samples": samples, "built": built, "random": random, "seed": self.seed,
            "slowest_seconds": self.usage.slowest.as_secs_f64(), "peak_bytes": self.usage.peak_bytes,
            "slowest_origin": self.usage.slowest_origin,
            "limit_seconds": allowed.seconds,
            "limit_bytes": allowed.megabytes.map(|megabytes| megabytes.saturating_mul(MEGABYTE)),
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let [samples, built, random] = self.counts;
        let [samples, built] = [counted(samples, "sample"), counted(built, "built input")];
        writeln!(out, "Passed {samples}, {built} and {} of seed {}.", counted(random, "random input"), self.seed)?;
        let seconds = self.usage.slowest.as_secs_f64();
        let megabytes = self.usage.peak_bytes.div_ceil(MEGABYTE);
        writeln!(out, "The slowest run took {seconds:.3} s, and the peak memory was {megabytes} MB.")?;

        let allowed = self.allowed();
        match (self.site, word_limits(allowed)) {
            (Site::LeetCode(_), _) => writeln!(out, "LeetCode publishes no limits to compare that with.")?,
            (Site::Boj(_), Some(limits)) => {
                let whom =
                    self.language.map_or(", and more in slow languages".into(), |it| format!(" in {}", it.name()));
                writeln!(out, "As a guide: BOJ allows {limits}{whom}, on its own machines and tests.")?;
            }
            (_, Some(limits)) => writeln!(out, "As a guide: the problem allows {limits}.")?,
            (_, None) => {}
        }
        if allowed.seconds.is_some_and(|allowed| seconds > allowed) {
            writeln!(out, "So it may be too slow. The slowest run was on {}.", self.usage.slowest_origin)?;
        }
        if allowed.megabytes.is_some_and(|allowed| megabytes > allowed) {
            writeln!(out, "So it may take too much memory.")?;
        }
        Ok(())
    }

    fn allowed(&self) -> Limits {
        match (self.site, self.language) {
            (Site::Boj(limits), Some(language)) => language.limits_at_boj(limits),
            (Site::Boj(limits) | Site::Own(limits), _) => limits,
            (Site::LeetCode(_), _) => Limits::default(),
        }
    }
}
