//! The API of release 0.1.0, used as a caller uses it. DO NOT EDIT: if this stops compiling or passing, so do users'
//! programs. Test what is added later elsewhere.
//!
//! It leaves room for new items, fields and variants, and for reworded messages.

#![allow(deprecated, reason = "a deprecated item must keep working")]

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use omino::ndarray::{Array1, Array2, Array3, ArrayD, array, s};
use omino::{
    BestOptions, Block, Blocks, Cell, Connectivity, Control, Count, CountOptions, Error, FillOptions, Grid, Holes,
    Inclusion, LabelOptions, Labels, Measures, Monitor, Polyominoes, Progress, Region, Regions, Result, Shape,
    SplitOptions, Symmetry, Value, Why,
};

/// Fails to compile unless each type meets the bounds.
macro_rules! implement {
    ([$($bounds:tt)+]: $($type:ty),+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

implement!([Send + Sync + Unpin]: BestOptions, Block, Blocks, Connectivity, Control, Count, CountOptions, Error,
    FillOptions, Grid, Holes, Inclusion, LabelOptions, Labels, Measures, Polyominoes, Progress, Region, Regions, Shape,
    SplitOptions, Symmetry, Value, Why);
implement!([UnwindSafe + RefUnwindSafe]: Block, Connectivity, Count, Error, Grid, Inclusion, Measures, Progress, Region,
    Shape, Symmetry, Value, Why);
implement!([Clone + Debug]: BestOptions, Block, Connectivity, Control, Count, CountOptions, Error, FillOptions, Grid,
    Inclusion, LabelOptions, Measures, Progress, Region, Shape, SplitOptions, Symmetry, Value, Why);
implement!([Debug]: Blocks, Polyominoes);
implement!([Copy]: Block, Connectivity, Progress, Symmetry, Value);
implement!([Default]: Connectivity, Control, Count, CountOptions, FillOptions, LabelOptions, SplitOptions, Symmetry);
implement!([PartialEq]: Block, Measures, Region, Shape, Value, Why);
implement!([Eq]: Connectivity, Count, Error, Inclusion, Symmetry);
implement!([Hash]: Connectivity, Count, Symmetry);
implement!([Ord]: Count);
implement!([PartialOrd + Display]: Count, Value);
implement!([std::error::Error + 'static]: Error);
implement!([std::str::FromStr<Err = Error>]: Shape, Symmetry);
implement!([Iterator<Item = Array2<bool>> + 'static]: Polyominoes);
implement!([Iterator<Item = Result<Vec<[usize; 2]>, Error>> + 'static]: Regions);
implement!([Cell]: bool, u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);
implement!([Into<Value>]: bool, u8, u16, u32, u64, i8, i16, i32, i64, i128, f32, f64);

/// Every sum of different cells is different, so no two regions tie.
fn powers() -> Array2<i32> {
    array![[1, 2048, 4, 256], [8, 1024, 16, 512], [32, 64, 2, 128]]
}

fn ring() -> Array2<u8> {
    array![[7, 7, 7, 7, 0], [7, 0, 0, 7, 0], [7, 7, 7, 7, 0]]
}

#[test]
fn values() {
    // `Value` is exhaustive, so callers match it without a wildcard.
    let doubled = |value: Value| match value {
        Value::Int(int) => Value::Int(2i128 * int),
        Value::Float(float) => Value::Float(2f64 * float),
    };
    assert_eq!(doubled(Value::from(true)), Value::Float(2.0));
    assert!(Value::from(1.5f32) < Value::from(2u64));
    assert_eq!(Value::Int(3).to_f64(), 3f64);
    assert_eq!(Value::Float(3.0).to_int(), Some(3i128));
    assert_eq!(Value::Float(3.5).to_int(), None);
    assert!(Value::Float(f64::NAN).is_nan());
    assert_eq!(format!("{} {}", Value::Int(-3), Value::Float(0.25)), "-3 0.25");
}

#[test]
fn cells() {
    fn check<T: Cell>(name: &str) {
        implied_by_cell::<T>();
        assert_eq!(T::NAME, name);
        let one: T = T::from_value(Value::Int(1)).unwrap();
        let cells = array![[one, T::default(), one]];
        assert_eq!(omino::label(&Grid::new(&cells).unwrap(), &LabelOptions::new()).unwrap().count(), 2);
    }
    fn implied_by_cell<T: Copy + PartialOrd + Debug + Default + Into<Value> + Send + Sync + 'static>() {}
    check::<bool>("bool");
    check::<u8>("uint8");
    check::<u16>("uint16");
    check::<u32>("uint32");
    check::<u64>("uint64");
    check::<i8>("int8");
    check::<i16>("int16");
    check::<i32>("int32");
    check::<i64>("int64");
    check::<f32>("float32");
    check::<f64>("float64");
    assert_eq!(u8::from_value(Value::Int(256)), None);
}

#[test]
fn grids() -> Result<()> {
    let cells = array![[1.0, f64::NAN, 2.0], [-9.0, 3.0, 4.0]];
    let hidden = array![[true, false, false], [false, false, false]];
    let valid = |grid: Grid| omino::count(&grid, &CountOptions::new().size(1)).unwrap().to_u128();
    let grid = Grid::new(&cells)?;
    let shape: &[usize] = grid.shape();
    assert_eq!(shape, [2, 3]);
    assert_eq!(valid(grid.clone()), Some(5));
    assert_eq!(valid(grid.clone().nodata(-9)), Some(4));
    assert_eq!(valid(grid.clone().nodata(Value::Float(-9.0)).mask(&hidden)?), Some(3));
    assert!(grid.mask(hidden.t()).is_err());
    assert_eq!(Grid::new(cells.t())?.shape(), [3, 2]);
    assert_eq!(Grid::new(cells.slice(s![.., ..;2]))?.shape(), [2, 2]);
    assert_eq!(Grid::new(&ArrayD::<u8>::zeros(vec![2, 3, 4]))?.shape(), [2, 3, 4]);
    Ok(())
}

#[test]
fn connectivities_and_symmetries() -> Result<()> {
    // Both are exhaustive.
    let in_3d = |connectivity: Connectivity| match connectivity {
        Connectivity::Face => 6,
        Connectivity::Edge => 18,
        Connectivity::Full => 26,
    };
    let name = |symmetry: Symmetry| match symmetry {
        Symmetry::Free => "free",
        Symmetry::OneSided => "one-sided",
        Symmetry::Fixed => "fixed",
    };
    for neighbours in [6u32, 18, 26] {
        assert_eq!(in_3d(Connectivity::from_neighbours(neighbours, 3usize)?), neighbours);
    }
    assert_eq!(Connectivity::from_neighbours(4, 2)?, Connectivity::default());
    assert_eq!(Connectivity::from_neighbours(8, 2)?, Connectivity::Full);
    assert!(Connectivity::from_neighbours(5, 2).is_err());
    for text in ["free", "one-sided", "fixed"] {
        assert_eq!(name(text.parse()?), text);
    }
    assert_eq!("one_sided".parse(), Ok(Symmetry::OneSided));
    assert_eq!(Symmetry::default(), Symmetry::Free);
    assert!("round".parse::<Symmetry>().is_err());
    Ok(())
}

#[test]
fn errors() -> Result<()> {
    let cells = powers();
    let grid = Grid::new(&cells)?;
    assert_eq!(omino::best(&grid, &BestOptions::size(13)), Err(Error::NoRegion));
    let Err(Error::Invalid(message)) = omino::best(&grid, &BestOptions::size(0)) else { panic!("not Invalid") };
    assert_eq!(Error::Invalid(String::clone(&message)).to_string(), message);

    let large = Array2::<u8>::ones((300, 300));
    let tight = LabelOptions::new().control(Control::new().memory_limit(100u64));
    let Err(Error::Limit(message)) = omino::label(&Grid::new(&large)?, &tight) else { panic!("not Limit") };
    assert_eq!(Error::Limit(String::clone(&message)).to_string(), message);
    Ok(())
}

#[test]
fn monitors() {
    struct Silent;
    impl Monitor for Silent {}

    #[derive(Default)]
    struct Impatient(AtomicUsize);
    impl Monitor for Impatient {
        fn report(&self, progress: Progress) {
            match progress {
                Progress::Done(fraction) => assert!((0f64..=1.0).contains(&fraction)),
                Progress::Search { score, bound, .. } => assert!(Value::to_f64(score) <= Value::to_f64(bound)),
                _ => {}
            }
        }

        fn cancelled(&self) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            true
        }
    }

    Impatient::default().report(Progress::Done(0.5));
    let control = Control::default().threads(2usize).monitor(Arc::new(Silent));
    assert_eq!(omino::count_shapes(5, Symmetry::Free, &control), Ok(12));
    let monitor = Arc::new(Impatient::default());
    let control = Control::new().monitor(monitor.clone());
    assert_eq!(omino::count_shapes(22, Symmetry::Free, &control), Err(Error::Cancelled));
    assert!(monitor.0.load(Ordering::Relaxed) > 0);
}

#[test]
fn best_of_a_size() -> Result<()> {
    let cells = powers();
    let grid = Grid::new(&cells)?;
    let options = BestOptions::size(3usize).time_limit(Some(Duration::from_secs(600))).control(Control::new());
    let region: Region = omino::best(&grid, &options)?;
    assert_eq!(region.size(), 3usize);
    let Region { cells, sum, perimeter, edge_cost, score, bound, proven, timed_out, interrupted, .. } = region;
    assert_eq!(cells, vec![[0usize, 1], [1, 1], [2, 1]]);
    assert!(matches!([sum, score, bound], [Value::Int(3136), Value::Int(3136), Value::Int(3136)]));
    assert_eq!((perimeter, edge_cost), (8u64, 0f64));
    assert_eq!([proven, timed_out, interrupted], [true, false, false]);

    let score = |options: BestOptions| omino::best(&grid, &options.time_limit(None)).unwrap().score;
    assert_eq!(score(BestOptions::size(2).minimize(true)), Value::Int(9));
    assert_eq!(score(BestOptions::size(2).edge_cost(10.0)), Value::Int(3012));
    assert_eq!(score(BestOptions::size(2).edge_cost(Some(1.0)).compactness(None)), Value::Int(3066));

    let corners = BestOptions::size(4).connectivity(Connectivity::Full);
    assert_eq!(omino::best(&grid.nodata(16), &corners)?.score, Value::Int(3588));

    let halves = array![[0, 4]];
    let region = omino::best(&Grid::new(&halves)?, &BestOptions::size(1).compactness(0.5).edge_cost(None))?;
    assert_eq!(region.edge_cost, 1.0);
    Ok(())
}

#[test]
fn best_of_a_shape() -> Result<()> {
    let cells = powers();
    let grid = Grid::new(&cells)?;
    let sum = |shape: &str, symmetry: Symmetry| -> Result<Value> {
        Ok(omino::best(&grid, &BestOptions::shapes([shape.parse::<Shape>()?]).symmetry(symmetry))?.sum)
    };
    assert_eq!(sum("1x2", Symmetry::Fixed)?, Value::Int(2052));
    assert_eq!(sum("1x2", Symmetry::OneSided)?, Value::Int(3072));
    assert_eq!(sum("disc:1", Symmetry::Free)?, Value::Int(3160));
    assert_eq!(sum("T", Symmetry::Free)?, sum("###/.X.", Symmetry::Free)?);
    let tetrominoes: Vec<Shape> = "IOTSZLJ".chars().map(|letter| letter.to_string().parse()).collect::<Result<_>>()?;
    let any = omino::best(&grid, &BestOptions::shapes(tetrominoes))?;
    assert_eq!(any.cells, omino::best(&grid, &BestOptions::size(4))?.cells);
    assert!("X?".parse::<Shape>().is_err());
    Ok(())
}

#[test]
fn top() -> Result<()> {
    let strip = array![[32, 16, 8, 4, 2, 1]];
    let columns = |options: BestOptions| {
        let regions: Vec<Region> = omino::top(&Grid::new(&strip).unwrap(), 3usize, &options).unwrap();
        Vec::from_iter(regions.iter().map(|region| region.cells[0][1]))
    };
    assert_eq!(columns(BestOptions::size(1)), [0, 1, 2]);
    assert_eq!(columns(BestOptions::size(1).min_distance(3.0)), [0, 3]);
    assert_eq!(columns(BestOptions::size(1).min_distance(3.0).cell_sides([1.0, 1.5])), [0, 2, 4]);
    Ok(())
}

#[test]
fn counts() -> Result<()> {
    let seats = array![[b'S', b'Y', b'Y'], [b'S', b'S', b'Y']];
    let grid = Grid::new(&seats)?;
    let count = |options: CountOptions| omino::count(&grid, &options).unwrap().to_u128();
    assert_eq!(count(CountOptions::default()), Some(40));
    assert_eq!(count(CountOptions::new().size(3usize).at_least(b'S', 2usize)), Some(5));
    assert_eq!(count(CountOptions::new().sizes(2..=4).at_most(b'Y', 1usize)), Some(12));
    assert_eq!(count(CountOptions::new().size(2).connectivity(Connectivity::Full)), Some(11));
    assert_eq!(count(CountOptions::new().size(2).time_limit(None).control(Control::new().threads(1))), Some(7));

    let by_size: BTreeMap<usize, Count> = omino::count_by_size(&grid, &CountOptions::new().sizes(1..=2))?;
    assert_eq!(by_size.keys().collect::<Vec<_>>(), [&1, &2]);
    assert!(by_size[&1] < by_size[&2]);
    let total: Count = by_size.values().sum();
    assert_eq!(total.to_string(), "13");
    assert_eq!(total.to_le_bytes(), vec![13u8]);
    assert_eq!(Count::default().to_u128(), Some(0u128));

    let Inclusion { counts, regions, .. } = omino::inclusion_counts(&grid, &CountOptions::new().size(2))?;
    assert_eq!(counts, array![[2u64, 3, 2], [2, 3, 2]]);
    assert_eq!(regions, by_size[&2]);

    let pairs = CountOptions::new().size(2).at_least(b'S', 2);
    let regions: Regions = omino::list_regions(&grid, &pairs)?;
    let mut listed = regions.collect::<Result<Vec<_>>>()?;
    listed.sort();
    assert_eq!(listed, [[[0, 0], [1, 0]], [[1, 0], [1, 1]]]);
    let samples: Vec<Vec<[usize; 2]>> = omino::sample_regions(&grid, 5usize, 1u64, &pairs)?;
    assert_eq!(samples.len(), 5);
    assert!(samples.iter().all(|cells| listed.contains(cells)));
    assert_eq!(omino::sample_regions(&grid, 5, 1, &pairs)?, samples);
    Ok(())
}

#[test]
fn shapes() -> Result<()> {
    let dominoes: Polyominoes = omino::shapes(2usize, Symmetry::Fixed)?;
    let dominoes = Vec::from_iter(dominoes);
    assert_eq!(dominoes.len(), 2);
    assert!(dominoes.contains(&array![[true, true]]) && dominoes.contains(&array![[true], [true]]));
    assert_eq!(omino::count_shapes(4usize, Symmetry::OneSided, &Control::new())?, 7u64);
    Ok(())
}

#[test]
fn fill() -> Result<()> {
    let cells = ring();
    let grid = Grid::new(&cells)?;
    let holes: Holes = omino::fill(&grid, &FillOptions::default())?;
    assert_eq!([holes.filled(), holes.count()?], [2u64, 1]);
    let expected = array![[7, 7, 7, 7, 0], [7, 7, 7, 7, 0], [7, 7, 7, 7, 0]];
    let mask: ArrayD<bool> = holes.mask()?;
    assert_eq!(mask, (&expected - &cells).mapv(|change| change != 0).into_dyn());
    let mut painted = cells.clone();
    holes.paint(&mut painted)?;
    assert_eq!(painted, expected);
    let mut copy = Array2::zeros((3, 5));
    holes.paint_copy(&cells, &mut copy.view_mut())?;
    assert_eq!(copy, expected);
    omino::fill(&grid, &FillOptions::new().value(9).control(Control::new()))?.paint(&mut painted)?;
    assert_eq!(painted[[1, 1]], 9);

    let filled = |grid: &Grid, options: FillOptions| omino::fill(grid, &options).unwrap().filled();
    assert_eq!(filled(&grid, FillOptions::new().max_size(1u64)), 0);
    assert_eq!(filled(&grid, FillOptions::new().background(7)), 0);
    assert_eq!(filled(&grid, FillOptions::new().wrap(0usize).wrap(1).max_size(3)), 5);
    let diamond = array![[0, 1, 0], [1, 0, 1], [0, 1, 0]];
    assert_eq!(filled(&Grid::new(&diamond)?, FillOptions::new()), 1);
    assert_eq!(filled(&Grid::new(&diamond)?, FillOptions::new().connectivity(Connectivity::Full)), 0);
    let tube = Array3::from_shape_fn((2, 3, 5), |(_, row, col)| cells[[row, col]]);
    assert_eq!(filled(&Grid::new(&tube)?, FillOptions::new()), 0);
    assert_eq!(filled(&Grid::new(&tube)?, FillOptions::new().per_slice(true)), 4);
    Ok(())
}

#[test]
fn why() -> Result<()> {
    let mut cells = ring();
    let why = |cells: &Array2<u8>, cell: &[usize], options: FillOptions| omino::why(&Grid::new(cells)?, cell, &options);
    assert_eq!(why(&cells, &[1, 1], FillOptions::new())?, Why::Filled(Value::Int(7)));
    assert_eq!(why(&cells, &[1, 4], FillOptions::new())?, Why::Open(vec![vec![1usize, 4]]));
    assert_eq!(why(&cells, &[1, 1], FillOptions::new().max_size(1))?, Why::TooLarge(2u64));
    assert_eq!(why(&cells, &[0, 0], FillOptions::new())?, Why::NotBackground);
    cells[[1, 0]] = 8;
    assert_eq!(why(&cells, &[1, 1], FillOptions::new())?, Why::SeveralValues);
    Ok(())
}

#[test]
fn label() -> Result<()> {
    let cells = array![[7, 7, 0, 7], [0, 3, 0, 0], [0, 0, 3, 0]];
    let grid = Grid::new(&cells)?;
    let labels: Labels = omino::label(&grid, &LabelOptions::default().control(Control::new()))?;
    assert_eq!(labels.count(), 4u64);
    let expected = array![[1, 1, 0, 2], [0, 3, 0, 0], [0, 0, 4, 0]];
    let image: ArrayD<u32> = labels.to_array::<u32>()?;
    assert_eq!(image, expected.clone().into_dyn());
    let mut painted = Array2::<i16>::ones((3, 4));
    labels.paint(&mut painted)?;
    assert_eq!(painted, expected.mapv(|label| label as i16));
    assert_eq!(labels.measure()?, omino::measure(&grid, &LabelOptions::new())?);

    let count = |options: LabelOptions| omino::label(&grid, &options).unwrap().count();
    assert_eq!(count(LabelOptions::new().background(7)), 4);
    assert_eq!(count(LabelOptions::new().no_background()), 6);
    assert_eq!(count(LabelOptions::new().binary(true)), 3);
    assert_eq!(count(LabelOptions::new().min_size(2u64)), 1);
    assert_eq!(count(LabelOptions::new().max_size(1u64)), 3);
    assert_eq!(count(LabelOptions::new().drop_border(true)), 1);
    assert_eq!(count(LabelOptions::new().wrap(1usize)), 3);
    assert_eq!(count(LabelOptions::new().connectivity(Connectivity::Full)), 3);
    Ok(())
}

#[test]
fn measure() -> Result<()> {
    let cells = array![[7, 7, 0, 0], [0, 3, 3, 0], [0, 0, 0, 0]];
    let measures: Measures = omino::measure(&Grid::new(&cells)?, &LabelOptions::new())?;
    assert_eq!(measures.len(), 2usize);
    assert!(!measures.is_empty());
    let values: Array1<i32> = measures.values(&cells)?;
    assert_eq!(values, array![7, 3]);
    let Measures { size, bbox, centroid, touches_border, first_cell, .. } = measures;
    let (size, first_cell): (Array1<u64>, Array1<u64>) = (size, first_cell);
    let (bbox, centroid): (Array2<u64>, Array2<f64>) = (bbox, centroid);
    let touches_border: Array1<bool> = touches_border;
    assert_eq!(size, array![2, 2]);
    assert_eq!(bbox, array![[0, 0, 1, 2], [1, 1, 2, 3]]);
    assert_eq!(centroid, array![[0.0, 0.5], [1.0, 1.5]]);
    assert_eq!(touches_border, array![true, false]);
    assert_eq!(first_cell, array![0, 5]);
    Ok(())
}

#[test]
fn split() -> Result<()> {
    let cells = array![[1, 1, 2], [1, 1, 3], [9, 9, -1]];
    let grid = Grid::new(&cells)?.nodata(-1);
    let blocks: Blocks<'_> = omino::split(&grid, &SplitOptions::default().control(Control::new()))?;
    assert_eq!([blocks.len(), blocks.root_side()], [5u64, 4]);
    assert!(!blocks.is_empty());
    let counts: Vec<(Option<Value>, u64)> = blocks.counts();
    assert_eq!(counts, [Some(1), Some(2), Some(3), Some(9), None].map(|value| (value.map(Value::Int), 1)));
    assert_eq!(blocks.numbers()?, array![[1u32, 1, 2], [1, 1, 3], [4, 4, 5]]);

    let blocks: Vec<Block> = omino::split(&grid, &SplitOptions::new().tolerance(1))?.iter().collect();
    let Block { row, col, height, width, side, min, max, mean, .. } = blocks[1];
    assert_eq!([row, col, height, width], [0usize, 2, 2, 1]);
    assert_eq!(side, 2u64);
    assert_eq!([min, max], [Some(Value::Int(2)), Some(Value::Int(3))]);
    assert_eq!(mean, Some(2.5f64));
    assert_eq!(blocks[3].min, None);

    let len = |options: SplitOptions| omino::split(&grid, &options).unwrap().len();
    assert_eq!(len(SplitOptions::new().base(3usize)), 9);
    assert_eq!(len(SplitOptions::new().min_block(2usize)), 4);
    assert_eq!(len(SplitOptions::new().max_block(1usize)), 9);
    assert_eq!(len(SplitOptions::new().max_block(None)), 5);
    Ok(())
}
