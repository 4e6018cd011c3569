//! Inputs built to expose the usual mistakes. The small ones come first, since they run and shrink quickly.

use fastrand::Rng;
use omino::Symmetry;
use omino::ndarray::s;

use super::random;
use super::rules::{Case, Cells, O, Rules, S, X, Y, drawn};

use crate::{Problem, Result};

/// The chance that a part of the largest square is cut again. It is high, so that there are many blocks.
const CUT_CHANCE: f64 = 0.8;

/// How far down and across a shape lies, in halves of the room that it has. Loops most often stop short at the far end.
const PLACES: [(&str, [usize; 2]); 9] = [
    ("in the bottom right corner", [2, 2]),
    ("in the top left corner", [0, 0]),
    ("in the top right corner", [0, 2]),
    ("in the bottom left corner", [2, 0]),
    ("on the bottom edge", [2, 1]),
    ("on the right edge", [1, 2]),
    ("on the top edge", [0, 1]),
    ("on the left edge", [1, 0]),
    ("in the middle", [1, 1]),
];

pub fn cases(problem: Problem) -> Result<Vec<Case>> {
    let rules = Rules::of(problem);
    Ok(match (problem, rules.base) {
        (_, Some(base)) => papers(&rules, base),
        (Problem::Boj1941, _) => seats(),
        (Problem::Leetcode130, _) => boards(*rules.sides.end()),
        _ => tetrominoes(&rules)?,
    })
}

fn case(origin: impl Into<String>, cells: Cells) -> Case {
    Case { origin: origin.into(), cells }
}

fn placed(shape: &Cells, [down, across]: [usize; 2], mut ground: Cells) -> Cells {
    let top = (ground.nrows() - shape.nrows()) * down / 2;
    let left = (ground.ncols() - shape.ncols()) * across / 2;
    ground.slice_mut(s![top..top + shape.nrows(), left..left + shape.ncols()]).assign(shape);
    ground
}

/// A quarter turn clockwise.
fn turned(cells: &Cells) -> Cells {
    cells.t().slice(s![.., ..;-1]).to_owned()
}

fn turns(cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::successors(Some(cells), |cells| Some(turned(cells))).take(4)
}

fn tetrominoes(rules: &Rules) -> Result<Vec<Case>> {
    let shapes = omino::shapes(4, Symmetry::Fixed)?.map(|shape| shape.mapv(|inside| if inside { 9 } else { 1 }));
    let shapes = Vec::from_iter(shapes);
    let mut cases = Vec::new();
    for (index, (place, at)) in PLACES.into_iter().enumerate() {
        // Grids are wide and tall by turns, to catch N in the place of M.
        let ground = Cells::ones([(6, 7), (7, 6)][index % 2]);
        let origin = format!("a tetromino {place}");
        cases.extend(shapes.iter().map(|shape| case(&origin, placed(shape, at, ground.clone()))));
    }
    let side = *rules.sides.end();
    let most = *rules.values.end();
    let mut rng = Rng::with_seed(0);
    let mut far_corner = |sides| {
        let ground = Cells::from_shape_simple_fn(sides, || rng.i16(1..most / 2));
        placed(&Cells::from_elem((2, 2), most), [2, 2], ground)
    };
    cases.extend([
        case("the smallest grid and values", Cells::ones((4, 4))),
        case("the greatest values", Cells::from_elem((4, 4), most)),
        case("high cells that touch only at corners", drawn("9111 1911 1191 1119")),
        case("high cells at opposite edges", drawn("91119 91119 11111 11111")),
        case("high cells at opposite edges", drawn("9911 1111 1111 1111 9911")),
        case("a cross of five high cells", drawn("1911 9991 1911 1111")),
        case("a best tetromino away from the highest cell", drawn("91111 11111 11155 11155")),
        case("the widest grid", far_corner((4, side))),
        case("the tallest grid", far_corner((side, 4))),
        case("the largest grid", far_corner((side, side))),
    ]);
    Ok(cases)
}

fn seats() -> Vec<Case> {
    let ground = Cells::from_elem((5, 5), Y);
    let mut cases = Vec::new();
    // Each has four S, so far apart that only a few sets join them.
    let shapes = [
        ("a set that branches like a cross", "YSYYY SYYYS YSYYY"),
        ("a set that branches like an H", "SYS YYY SYS"),
        ("a set that branches like a T", "SYSYS YYYYY YYSYY"),
        ("a set that bends like an L", "SYYY SYYY YYYY YYSS"),
    ];
    for (origin, picture) in shapes {
        for (shape, (_, at)) in turns(drawn(picture)).zip(PLACES) {
            cases.push(case(origin, placed(&shape, at, ground.clone())));
        }
    }
    for (place, at) in PLACES {
        cases.push(case(format!("a square of four S {place}"), placed(&drawn("SS SS"), at, ground.clone())));
    }
    cases.extend([
        case("only three S", drawn("YYYYY YYYYY YSSSY YYYYY YYYYY")),
        case("S that touch only at corners", drawn("SYYYY YSYYY YYSYY YYYSY YYYYS")),
        case("S at the end of one row and the start of the next", drawn("YYYYS SYYYS SYYYY YYYYY YYYYY")),
        case("S at the top and the bottom", drawn("SSYYY YYYYY YYYYY YYYYY YYYSS")),
        case("no S", ground),
        case("only S", Cells::from_elem((5, 5), S)),
    ]);
    cases
}

fn boards(side: usize) -> Vec<Case> {
    let mut cases = Vec::new();
    let leaks = [
        ("a leak through the", "XXOXXX XOOOXX XOXOOX XXXXXX"),
        ("a winding leak through the", "XOXXXXX XOXOOOX XOXOXOX XOXXXOX XOOOOOX XXXXXXX"),
        ("an O that meets another only at a corner, near the", "XXOXX XOXXX XXXXX"),
        ("a leak and an enclosed O, near the", "XXXOX XOXOX XXXXX"),
    ];
    for (origin, picture) in leaks {
        for (cells, side) in turns(drawn(picture)).zip(["top", "right side", "bottom", "left side"]) {
            cases.push(case(format!("{origin} {side}"), cells));
        }
    }
    for (place, at) in PLACES {
        cases.push(case(format!("a single O {place}"), placed(&drawn("O"), at, Cells::from_elem((3, 5), X))));
    }
    let lake = Cells::from_elem((side - 2, side - 2), O);
    let corridor = |(row, col): (usize, usize)| {
        let inside = (1..side - 1).contains(&row) && (1..side - 1).contains(&col);
        let door = [1, side - 2][row / 2 % 2];
        if (row, col) == (0, 1) || inside && (row % 2 == 1 || col == door) { O } else { X }
    };
    cases.extend([
        case("the smallest board", drawn("O")),
        case("a single row", drawn("XOXOO")),
        case("a single column", drawn("X O X O O")),
        case("a board with no inside", drawn("XOX OXO")),
        case("an enclosed O inside a ring of O", drawn("OOOOO OXXXO OXOXO OXXXO OOOOO")),
        case("the largest board, with one long corridor", Cells::from_shape_fn((side, side), corridor)),
        case("the largest board, with one enclosed region", placed(&lake, [1, 1], Cells::from_elem((side, side), X))),
        case("the largest board, all O", Cells::from_elem((side, side), O)),
    ]);
    cases
}

fn papers(rules: &Rules, base: usize) -> Vec<Case> {
    let least = *rules.sides.start();
    let most = *rules.sides.end();
    let side = base * base;
    let mut cases = Vec::new();
    for value in rules.values.clone() {
        let ground = Cells::from_elem((side, side), value);
        let odd = Cells::from_elem((1, 1), if value == 1 { *rules.values.start() } else { value + 1 });
        cases.push(case("the smallest square", Cells::from_elem((least, least), value)));
        cases.push(case("a uniform square", ground.clone()));
        for (place, at) in PLACES {
            cases.push(case(format!("a single odd cell {place}"), placed(&odd, at, ground.clone())));
        }
    }
    let values = Vec::from_iter(rules.values.clone());
    let pattern = |pick: &dyn Fn(usize, usize) -> usize| {
        Cells::from_shape_fn((side, side), |(row, col)| values[pick(row, col) % values.len()])
    };
    let mut largest = random::blocky(rules, base, most, CUT_CHANCE, &mut Rng::with_seed(0));
    // An odd last cell forces a cut at every level.
    largest[[most - 1, most - 1]] = i16::from(largest[[most - 1, most - 2]] == 0);
    cases.extend([
        case("uniform rows", pattern(&|row, _| row)),
        case("uniform columns", pattern(&|_, col| col)),
        case("equal parts that are not uniform, and whose values cancel", pattern(&|row, col| row + col)),
        case("uniform parts that differ", pattern(&|row, col| row / base + col / base)),
        case("the largest square", largest),
    ]);
    cases
}
