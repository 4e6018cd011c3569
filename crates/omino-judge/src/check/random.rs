//! Seeded random inputs. They are small, since most mistakes are as likely there and cost less to find.

use fastrand::Rng;
use omino::ndarray::{ArrayViewMut2, Axis};

use super::rules::{Cells, Rules};
use crate::Problem;

const LONGEST_SIDE: usize = 12;
const LARGEST_SQUARE: usize = 32;
/// The chance that a part of a square is cut again is drawn from this range.
const LEAST_CUT_CHANCE: f64 = 0.2;
const CUT_CHANCE_SPAN: f64 = 0.7;
/// The share of cells that are not plain is drawn from this range.
const LEAST_DENSITY: f64 = 0.15;
const DENSITY_SPAN: f64 = 0.6;
/// The greatest value is one of these. A low one makes ties, and near ties, common.
const CEILINGS: [i16; 3] = [3, 20, i16::MAX];

/// Each input depends on its seed and number alone, so any thread can make it.
pub fn cells(problem: Problem, seed: u64, number: u64) -> Cells {
    let rules = Rules::of(problem);
    let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number).fork();
    if let Some(base) = rules.base {
        let side = base.pow(rng.u32(1..=LARGEST_SQUARE.ilog(base)));
        return blocky(&rules, base, side, LEAST_CUT_CHANCE + CUT_CHANCE_SPAN * rng.f64(), &mut rng);
    }
    let sides = [(); 2].map(|()| rng.usize(*rules.sides.start()..=LONGEST_SIDE.min(*rules.sides.end())));
    let density = LEAST_DENSITY + DENSITY_SPAN * rng.f64();
    let ceiling = CEILINGS[rng.usize(..CEILINGS.len())].min(*rules.values.end());
    let plain = rules.plain();
    Cells::from_shape_simple_fn(sides, || if rng.f64() < density { rng.i16(plain + 1..=ceiling) } else { plain })
}

/// A square that is cut once, and each of whose parts is cut again with this chance.
pub fn blocky(rules: &Rules, base: usize, side: usize, chance: f64, rng: &mut Rng) -> Cells {
    let mut cells = Cells::zeros((side, side));
    cut(cells.view_mut(), rules, base, chance, rng);
    cells
}

fn cut(mut square: ArrayViewMut2<i16>, rules: &Rules, base: usize, chance: f64, rng: &mut Rng) {
    let side = square.nrows() / base;
    for mut band in square.axis_chunks_iter_mut(Axis(0), side) {
        for mut part in band.axis_chunks_iter_mut(Axis(1), side) {
            if side > 1 && rng.f64() < chance {
                cut(part, rules, base, chance, rng);
            } else {
                part.fill(rng.i16(rules.values.clone()));
            }
        }
    }
}
