//! Labels for the front ends, which weigh cells by what only they know: their areas on a map.

use std::ops::Range;

use omino_machine::Buffer;

use super::Labels;
use crate::Result;

/// Gives `visit` each run of cells with its label, in memory order, as ranges of slices, rows and columns.
pub fn for_each_run(labels: &Labels, mut visit: impl FnMut(u32, [Range<usize>; 3])) {
    let layout = labels.components.topology.layout;
    let first_axis = 3 - layout.shape().len();
    labels.components.for_each_run(&mut |component, run| {
        let label = labels.of_component(component as usize);
        if label == 0 {
            return;
        }
        let [slice, line, _] = run.place.map(|index| index as usize);
        let mut block = [slice..slice + 1, line..line + 1, run.cols()];
        if layout.fortran {
            block[first_axis..].reverse();
        }
        visit(label, block);
    });
}

/// Removes the regions whose label `keeps` refuses, and numbers the rest from 1 in the same order.
pub fn retain_regions(labels: &mut Labels, keeps: impl Fn(u32) -> bool) -> Result<()> {
    let mut new_labels = Buffer::<u32>::zeroed(labels.count as usize + 1)?;
    let mut count = 0;
    for label in (1..=labels.count).filter(|&label| keeps(label)) {
        count += 1;
        new_labels[label as usize] = count;
    }
    let mut numbers = Buffer::<u32>::zeroed(labels.components.count as usize + 1)?;
    for (component, number) in numbers.iter_mut().enumerate() {
        *number = new_labels[labels.of_component(component) as usize];
    }
    labels.numbers = Some(numbers);
    labels.count = count;
    Ok(())
}

impl Labels {
    /// 0 for a component that is removed.
    fn of_component(&self, component: usize) -> u32 {
        self.numbers.as_ref().map_or(component as u32, |numbers| numbers[component])
    }
}
