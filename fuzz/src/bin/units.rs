//! Lengths, sizes and shapes as users type them.
#![no_main]

use omino::Symmetry;
use omino_fuzz::{assert_measures, assert_printable};
use omino_io::{Area, Error, GivenShape, Ground, Length, Side, Size, Sizes, Spacing};

const SHAPE: [usize; 2] = [40, 50];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (first, second) = text.split_once(' ').unwrap_or((text, "30m,20m"));
    if let Some(length) = checked(first.parse::<Length>()) {
        assert_eq!(format!("{}m", length.0).parse(), Ok(length));
    }
    if let Some(area) = checked(first.parse::<Area>()) {
        assert_eq!(format!("{}m2", area.0).parse(), Ok(area));
    }
    let Some(spacing) = checked(second.parse::<Spacing>()) else { return };
    let Some(ground) = checked(Ground::new(&SHAPE, None, None, Some(&spacing))) else { return };
    assert_measures(&ground, &SHAPE);
    if let Some(size) = checked(first.parse::<Size>())
        && let Some(most) = checked(ground.cells_at_most(size))
    {
        assert!(ground.cells_at_least(size).unwrap() - most <= 1);
    }
    if let Some(sizes) = checked(first.parse::<Sizes>()) {
        checked(ground.search_for(sizes));
    }
    if let Some(side) = checked(first.parse::<Side>()) {
        assert!(ground.side_at_most(side).unwrap() <= ground.side_at_least(side).unwrap());
    }
    if let Some(shape) = checked(first.parse::<GivenShape>()) {
        checked(ground.shapes(&[shape], Symmetry::Free));
    }
});

fn checked<T>(result: Result<T, Error>) -> Option<T> {
    result.inspect_err(|error| assert_printable(&error.to_string())).ok()
}
