//! The regions that `best` found, as text, JSON and a table.

use std::io::{self, Write};

use omino::{Region, Stopped};
use omino_io::{Ground, LengthUnit};
use serde_json::Value as Json;

use crate::format::{gap, json_number, plural, rounded, significant, write_json_list};

/// The columns that say what and where a region is. In JSON, its cells follow them.
const LEADING_COLUMNS: [&str; 12] =
    ["rank", "size", "sum", "score", "bound", "proven", "perimeter", "row", "col", "area", "x", "y"];
/// The significant digits of a mean in text.
const MEAN_DIGITS: usize = 6;
const HECTARE: f64 = 1e4;
const SQUARE_KILOMETRE: f64 = 1e6;
/// Areas from this many square metres on are given in square kilometres.
const LARGE_AREA: f64 = 10.0 * SQUARE_KILOMETRE;

/// One region or more, best first, and what is known of the ground under them.
pub struct Sites<'a> {
    pub regions: &'a [Region],
    pub ground: Ground,
}

impl Sites<'_> {
    pub fn columns(&self) -> Vec<&'static str> {
        let mut columns = LEADING_COLUMNS.to_vec();
        columns.extend(["mean", "shape_index", "stopped"]);
        if self.regions[0].block.is_some() {
            columns.push("block");
        }
        columns
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<Json>> {
        self.regions.iter().zip(1_usize..).map(|(region, rank)| {
            let [sum, score, bound] = [region.sum, region.score, region.bound].map(json_number);
            let [row, col] = centre(region);
            let point = self.ground.centre([row, col]);
            let mut fields = vec![
                rank.into(),
                region.size().into(),
                sum,
                score,
                bound,
                region.proven.into(),
                region.perimeter.into(),
                row.into(),
                col.into(),
                self.area(region).map(|(area, _)| area).into(),
                point.map(|[x, _]| x).into(),
                point.map(|[_, y]| y).into(),
                json_number(region.mean.into()),
                json_number(region.shape_index.into()),
                region.stopped.to_string().into(),
            ];
            fields.extend(region.block.map(Json::from));
            fields
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let edge_cost = json_number(self.regions[0].edge_cost.into());
        let timed_out = self.regions.iter().any(|region| region.timed_out);
        let columns = self.columns();
        write!(out, r#"{{"edge_cost":{edge_cost},"timed_out":{timed_out},"regions":"#)?;
        write_json_list(out, self.regions.iter().zip(self.rows()), |out, (region, row)| {
            write!(out, "{{")?;
            let mut fields = columns.iter().zip(row);
            for (&name, field) in fields.by_ref().take(LEADING_COLUMNS.len()) {
                if !field.is_null() && !matches!(name, "rank" | "row" | "col") {
                    write!(out, r#""{name}":{field},"#)?;
                }
            }
            write!(out, r#""cells":"#)?;
            serde_json::to_writer(&mut *out, &region.cells)?;
            for (name, field) in fields {
                write!(out, r#","{name}":{field}"#)?;
            }
            write!(out, "}}")
        })?;
        writeln!(out, "}}")
    }

    pub fn title(&self) -> String {
        match self.regions {
            [region] => headline(region),
            all => {
                let proven = all.iter().filter(|region| region.proven).count();
                let unproven = all.iter().filter(|region| !region.proven);
                let loosest = unproven.max_by(|one, other| one.gap().total_cmp(&other.gap()));
                let widest = loosest.map(|region| format!(", widest gap {}", gap(region.score, region.bound)));
                format!("{} sites, {proven} proven{}{}", all.len(), widest.unwrap_or_default(), scope(&all[0]))
            }
        }
    }

    pub fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        const MOST_CELLS_LISTED: usize = 32;
        for (region, rank) in self.regions.iter().zip(1_usize..) {
            let is_one_of_several = self.regions.len() > 1;
            let label = if is_one_of_several { format!("site {rank}: ") } else { String::new() };
            let indent = if is_one_of_several { "  " } else { "" };
            writeln!(out, "{label}{}", headline(region))?;
            writeln!(out, "{indent}{}", measures(region))?;
            let is_listed = region.size() <= MOST_CELLS_LISTED;
            if !is_listed || self.ground.is_on_map() || self.ground.cell_size().is_ok() {
                writeln!(out, "{indent}{}", self.place(region))?;
            }
            if is_listed {
                let cells: Vec<_> = region.cells.iter().map(|[row, col]| format!("({row}, {col})")).collect();
                writeln!(out, "{indent}cells (row, col): {}", cells.join(" "))?;
            }
        }
        Ok(())
    }

    /// In the square of a unit, if one is known.
    fn area(&self, region: &Region) -> Option<(f64, LengthUnit)> {
        self.ground.area_of_cells(&region.cells).zip(self.ground.unit())
    }

    fn place(&self, region: &Region) -> String {
        let mut text = match self.area(region) {
            None => String::new(),
            Some((area, unit)) if unit.metres != 1.0 || area < HECTARE => {
                format!("area {} {}2, ", rounded(area.into()), unit.symbol)
            }
            Some((area @ ..LARGE_AREA, _)) => format!("area {:.2} ha, ", area / HECTARE),
            Some((area, _)) => format!("area {:.2} km2, ", area / SQUARE_KILOMETRE),
        };
        let [row, col] = centre(region);
        text += &format!("centre ({row:.1}, {col:.1})");
        if let Some([x, y]) = self.ground.centre([row, col]) {
            text += &format!(", at x {}, y {}", rounded(x.into()), rounded(y.into()));
        }
        text
    }
}

fn centre(region: &Region) -> [f64; 2] {
    [0, 1].map(|axis| region.cells.iter().map(|cell| cell[axis] as f64).sum::<f64>() / region.size() as f64)
}

fn headline(region: &Region) -> String {
    let verdict = if region.proven {
        "proven optimal".into()
    } else {
        format!("not proven: bound {}, gap {}", rounded(region.bound), gap(region.score, region.bound))
    };
    let amount =
        if region.edge_cost > 0.0 { format!("score {}", rounded(region.score)) } else { format!("sum {}", region.sum) };
    format!("{amount} over {}, {verdict}{}", plural(region.size(), "cell"), scope(region))
}

/// What the proof or the bound covers, if that is not every region that was asked for.
fn scope(region: &Region) -> String {
    match region.block {
        Some(side) if side > 1 => format!(" among regions of {side} x {side} blocks"),
        _ => String::new(),
    }
}

fn measures(region: &Region) -> String {
    let mean = significant(region.mean, MEAN_DIGITS);
    let perimeter = region.perimeter;
    let amounts = if region.edge_cost > 0.0 {
        let sum = rounded(region.sum);
        let cost = rounded(region.edge_cost.into());
        format!("sum {sum}, mean {mean}, perimeter {perimeter} at {cost} a side")
    } else {
        format!("mean {mean}, perimeter {perimeter}")
    };
    let ending = match region.stopped {
        Stopped::Proof => "with a proof",
        Stopped::Gap => "within the gap asked for",
        Stopped::Time => "at the time limit",
        Stopped::Memory => "for lack of memory",
        Stopped::Interrupt => "at an interrupt",
        _ => "early",
    };
    format!("{amounts}, shape index {:.2}; stopped {ending}", region.shape_index)
}
