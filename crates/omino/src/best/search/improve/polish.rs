//! Compact regions: the best near-square blocks to start from, and annealing that moves cells along the outline.

use fastrand::Rng;

use super::super::field::{BLOCKED, Field};
use crate::control::Context;

/// For several near-square rectangles of at most the region's size, the cells of the best place for each.
pub fn best_blocks(field: &Field, context: &Context) -> Vec<Vec<u32>> {
    let (side, affordable) =
        (field.size.isqrt(), (100_000_000 / field.weights.len().max(200 * field.size)).clamp(1, 8));
    let shorts = (side.div_ceil(2)..=side).rev().step_by(side.div_ceil(16)).take(affordable);
    let shapes = shorts.flat_map(|short| [[short, field.size / short], [field.size / short, short]]);
    shapes.take_while(|_| !context.should_stop()).filter_map(|shape| best_block(field, shape)).collect()
}

fn best_block(field: &Field, [height, width]: [usize; 2]) -> Option<Vec<u32>> {
    // The weight and the blocked cells of each column over the last `height` rows.
    let (mut columns, mut best) = (vec![(0, 0); field.cols()], None);
    let cells = |row: usize| &field.weights[(row + 1) * field.stride + 1..][..field.cols()];
    for row in 0..field.rows {
        for (row, sign) in [(Some(row), 1), (row.checked_sub(height), -1)] {
            for (column, &weight) in columns.iter_mut().zip(row.map_or(&[][..], cells)) {
                *column = (column.0 + sign * weight, column.1 + sign * i64::from(weight == BLOCKED));
            }
        }
        let (mut sum, mut blocked) = (0, 0);
        for col in (0..field.cols()).filter(|_| row + 1 >= height) {
            let leaving = col.checked_sub(width).map_or((0, 0), |col| columns[col]);
            (sum, blocked) = (sum + columns[col].0 - leaving.0, blocked + columns[col].1 - leaving.1);
            if col + 1 >= width && blocked == 0 {
                best = best.max(Some((sum, row + 1, col + 1)));
            }
        }
    }
    best.map(|(_, bottom, right)| field.cells_in([bottom - height..bottom, right - width..right]).collect())
}

/// Swaps a cell of the outline for one outside it, taking losses less and less often. Returns the work done.
pub fn anneal(field: &Field, marks: &mut [u32], cells: &mut [u32], rng: &mut Rng, context: &Context) -> u64 {
    const RIVALS: usize = 3;
    let (size, weights) = (cells.len(), &field.weights[..]);
    let gain = |marks: &[u32], cell: u32| {
        let shared: u32 = field.neighbours(cell).take(4).map(|side| marks[side as usize]).sum();
        (weights[cell as usize] + 2 * field.edge * i64::from(shared), shared)
    };
    cells.iter().for_each(|&cell| marks[cell as usize] = 1);
    // Cells are drawn at random, and the larger the region the fewer of them lie on its outline.
    let draws = RIVALS * (2 + size.isqrt() / 2);
    let (moves, heat) = ((12 * size + 100).min(3_000_000 / draws), rng.f64() * field.edge as f64);
    for step in (0..moves).take_while(|step| step % 256 != 0 || !context.should_stop()) {
        let outside = (0..draws)
            .map(|_| cells[rng.usize(..size)].wrapping_add(field.steps[rng.usize(..field.steps.len())] as u32));
        let open = outside.filter(|&cell| marks[cell as usize] == 0 && weights[cell as usize] != BLOCKED);
        let Some((gained, added)) = open.take(RIVALS).map(|cell| (gain(marks, cell).0, cell)).max() else { continue };
        marks[added as usize] = 1;
        let inside = (0..draws).map(|_| rng.usize(..size)).map(|place| (gain(marks, cells[place]), place));
        let loose = inside.filter(|&((_, shared), place)| shared < 4 && can_leave(field, marks, cells[place]));
        let worst = loose.take(RIVALS).min();
        let temperature = heat * (1.0 - 1.25 * step as f64 / moves as f64).max(0.0);
        match worst.filter(|&((lost, _), _)| (gained - lost) as f64 >= temperature * (1.0 - rng.f64()).ln()) {
            Some((_, place)) => marks[std::mem::replace(&mut cells[place], added) as usize] = 0,
            None => marks[added as usize] = 0,
        }
    }
    cells.iter().for_each(|&cell| marks[cell as usize] = 0);
    (moves * draws / 4) as u64
}

/// Whether the marked neighbours of a cell stay connected round it without it.
fn can_leave(field: &Field, marks: &[u32], cell: u32) -> bool {
    let (at, down) = (cell as usize, field.stride);
    let ring = [at - down, at - down + 1, at + 1, at + down + 1, at + down, at + down - 1, at - 1, at - down - 1]
        .map(|at| marks[at] != 0);
    // Counts the arcs of the ring that touch the cell, each at its last side or corner (Yokoi's number).
    let ends_arc = |side: usize| {
        let (here, corner, next) = (ring[side], ring[side + 1], ring[(side + 2) % 8]);
        if field.steps.len() == 4 { here && !(corner && next) } else { !here && (corner || next) }
    };
    [0, 2, 4, 6].into_iter().filter(|&side| ends_arc(side)).count() <= 1
}
