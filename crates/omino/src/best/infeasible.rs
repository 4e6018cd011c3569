//! Once it is proven that no region meets a plan: which condition fails, and by how much.
//!
//! The plain causes are looked at first. Then a short search makes the goal of a limit: the least cost, the greatest
//! sum or the fewest cells that the other conditions allow.

use std::time::Duration;

use super::model::{BestOptions, Form, Region, Request, SumLimit, ValidCells, unit_costs};
use super::solve::{Task, best_region};
use crate::bits::{Bits, row_ones};
use crate::control::Context;
use crate::{Connectivity, Error, Result, Value};

/// The searches for an amount get this long, if the time limit leaves it.
const MOST_SECONDS: f64 = 1.0;
/// The significant digits of an amount that is not whole.
const DIGITS: i32 = 7;

/// An [`Error::Infeasible`], unless the monitor has asked to stop.
pub fn explain(request: &Request, options: &BestOptions, context: &Context) -> Error {
    let context = context.control.start(Some(Duration::from_secs_f64(context.seconds_left().min(MOST_SECONDS))));
    let options = options.clone().stats(false).gap(None);
    match (Inquiry { request, options: &options, context: &context }).cause() {
        Ok(Some(cause)) => Error::Infeasible(cause),
        Err(Error::Cancelled) => Error::Cancelled,
        Ok(None) | Err(_) => Error::Infeasible(format!("no region meets all the conditions: {}", conditions(&options))),
    }
}

struct Inquiry<'a, 'r> {
    request: &'a Request<'r>,
    options: &'a BestOptions,
    context: &'a Context<'a>,
}

impl Inquiry<'_, '_> {
    fn cause(&self) -> Result<Option<String>> {
        let blocks = self.options.blocks();
        if let (Form::Sizes([least, most]), [fewest, most_blocks]) = (&self.options.form, self.options.block_counts())
            && fewest > most_blocks
        {
            let side = blocks.side;
            return Ok(Some(format!("no number of {side} x {side} blocks has from {least} to {most} cells")));
        }
        if let Some(cause) = self.required_cell_that_is_out()? {
            return Ok(Some(cause));
        }
        let cells = match self.request.open_cells() {
            Err(Error::NoRegion) => return Ok(Some("every cell is nodata or excluded".into())),
            cells => cells?,
        };
        if let Some(cause) = self.lack_of_connected_land(&cells) {
            return Ok(Some(cause));
        }
        if let Some(cause) = self.request.limit().map(|limit| self.breach_of(limit, &cells)).transpose()?.flatten() {
            return Ok(Some(cause));
        }
        self.too_few_cells(&cells)
    }

    fn required_cells(&self) -> impl Iterator<Item = [usize; 2]> {
        let in_row = |bits, row| row_ones(Bits::row(bits, row)).map(move |col| [row, col]);
        self.request.required.iter().flat_map(move |bits| (0..bits.rows).flat_map(move |row| in_row(bits, row)))
    }

    fn required_cell_that_is_out(&self) -> Result<Option<String>> {
        let Request { values, costs, excluded, .. } = self.request;
        let control = self.context.control;
        let without_value = values.nodata_cells(control)?;
        let without_cost = costs.as_ref().map(|costs| costs.nodata_cells(control)).transpose()?.flatten();
        let faults = [(&without_value, "is nodata"), (&without_cost, "has no cost"), (excluded, "is excluded")];
        let fault_at = |[row, col]: [usize; 2]| {
            faults.iter().find(|(bits, _)| bits.as_ref().is_some_and(|bits| bits.get(row, col))).map(|(_, fault)| fault)
        };
        let mut faulty = self.required_cells().filter_map(|cell| Some((cell, fault_at(cell)?)));
        if let Some((cell, fault)) = faulty.next() {
            let others = match faulty.count() {
                0 => String::new(),
                count => format!(", and {count} more cannot be used either"),
            };
            return Ok(Some(format!("the required cell at {} {fault}{others}", name(cell))));
        }

        let blocks = self.options.blocks();
        let side = blocks.side;
        let mut last_block = None;
        for cell in self.required_cells().filter(|_| side > 1) {
            let block = cell.map(|index| index / side);
            let start = format!("the {side} x {side} block of the required cell at {}", name(cell));
            if last_block.replace(block) == Some(block) {
                continue;
            }
            if block[0] >= values.shape()[0] / side || block[1] >= values.shape()[1] / side {
                return Ok(Some(format!("{start} is cut short by the edge of the grid")));
            }
            if let Some((other, fault)) =
                blocks.cells_of(&[block]).into_iter().find_map(|cell| Some((cell, fault_at(cell)?)))
            {
                return Ok(Some(format!("{start} is out, since the cell at {} {fault}", name(other))));
            }
        }
        Ok(None)
    }

    /// Required cells on different islands, or islands that are all too small.
    fn lack_of_connected_land(&self, cells: &ValidCells) -> Option<String> {
        // A given shape may be in pieces.
        if matches!(self.options.form, Form::Shapes(_)) {
            return None;
        }
        let blocks = self.options.blocks();
        let islands = Islands::new(cells, blocks.side, self.options.connectivity);
        let mut required = self.required_cells();
        let Some(first) = required.next() else {
            let largest = islands.sizes.iter().copied().max().unwrap_or(0);
            let [least, _] = self.options.block_counts();
            let cause = format!("the largest connected piece of usable land has {}", blocks.describe(largest));
            return (largest < least).then(|| format!("{cause}, and a region needs {least}"));
        };

        let mut counts = vec![0usize; islands.sizes.len()];
        self.required_cells().for_each(|cell| counts[islands.at(cell)] += 1);
        let main = (0..counts.len()).max_by_key(|&island| (counts[island], islands.at(first) == island))?;
        let inside = self.required_cells().find(|&cell| islands.at(cell) == main)?;
        if let Some(outside) = self.required_cells().find(|&cell| islands.at(cell) != main) {
            let barrier = if self.request.excluded.is_some() { "nodata or excluded land" } else { "nodata" };
            let total: usize = counts.iter().sum();
            return Some(format!(
                "{barrier} keeps the required cell at {} apart from the one at {}; \
                 at most {} of the {total} required cells can be joined",
                name(outside),
                name(inside),
                counts[main]
            ));
        }
        let [least, _] = self.options.block_counts();
        let cause = format!("the usable land round the required cells has {}", blocks.describe(islands.sizes[main]));
        (islands.sizes[main] < least).then(|| format!("{cause}, and a region needs {least}"))
    }

    /// `None` if the other conditions fail too.
    fn breach_of(&self, limit: SumLimit, cells: &ValidCells) -> Result<Option<String>> {
        let amounts = cells.of(limit.grid, self.context.control)?;
        let Some(region) = self.extreme(&amounts, self.options.clone(), limit.is_upper)? else { return Ok(None) };
        let value = limit.value;
        let amount = if region.proven { region.score } else { region.bound };
        let is_past = if limit.is_upper { amount > value } else { amount < value };
        let has_required = self.request.required.is_some();
        let subject =
            if has_required { "joining the required cells" } else { "a region that meets the other conditions" };
        Ok(Some(match (limit.is_upper, is_past) {
            (true, true) => {
                let [least, over] = [amount, difference(amount, value)].map(|amount| shortened(amount, value));
                format!("{subject} costs at least {least}, which is {over} over the budget of {value}")
            }
            (true, false) => format!("{subject} costs more than the budget of {value}"),
            (false, true) => {
                let [most, short] = [amount, difference(value, amount)].map(|amount| shortened(amount, value));
                format!(
                    "a region that meets the other conditions has a sum of at most {most}, which is {short} short of the target of {value}"
                )
            }
            (false, false) => format!("no region that meets the other conditions reaches the target of {value}"),
        }))
    }

    fn too_few_cells(&self, cells: &ValidCells) -> Result<Option<String>> {
        if self.request.required.is_none() || matches!(self.options.form, Form::Shapes(_)) {
            return Ok(None);
        }
        let ones = unit_costs(cells.grid);
        let mut options = self.options.clone().shape_index(None);
        options.form = Form::Sizes([1, usize::MAX]);
        let Some(region) = self.extreme(&cells.of(&ones, self.context.control)?, options, true)? else {
            return Ok(None);
        };
        let most = self.options.most_size([cells.rows, cells.cols]);
        let least = region.bound;
        Ok((least > Value::Int(most as i128))
            .then(|| format!("joining the required cells takes at least {least} cells, and the size allows {most}")))
    }

    /// The region with the least or the greatest sum, whatever the budget or the target.
    fn extreme(&self, cells: &ValidCells, mut options: BestOptions, is_least: bool) -> Result<Option<Region>> {
        options.target = None;
        options.minimize = is_least;
        let task = Task { required: self.request.required.as_ref(), ..Task::default() };
        match best_region(cells, &options, task, self.context) {
            Err(Error::NoRegion) => Ok(None),
            found => found.map(Some),
        }
    }
}

/// The connected sets of the blocks that hold no blocked cell.
struct Islands {
    side: usize,
    /// Each block's island, or `OUT`.
    numbers: ndarray::Array2<usize>,
    sizes: Vec<usize>,
}

impl Islands {
    const OUT: usize = usize::MAX;
    const UNSEEN: usize = usize::MAX - 1;

    fn new(cells: &ValidCells, side: usize, connectivity: Connectivity) -> Self {
        let is_out = |row: usize, col: usize| {
            ndarray::indices((side, side))
                .into_iter()
                .any(|(down, across)| cells.is_blocked(row * side + down, col * side + across))
        };
        let shape = (cells.rows / side, cells.cols / side);
        let mut numbers =
            ndarray::Array2::from_shape_fn(shape, |(row, col)| if is_out(row, col) { Self::OUT } else { Self::UNSEEN });
        let mut sizes = Vec::new();
        for first in ndarray::indices(shape) {
            let mut size = 0;
            let mut pending = vec![first];
            while let Some((row, col)) = pending.pop() {
                let Some(number) = numbers.get_mut((row, col)).filter(|number| **number == Self::UNSEEN) else {
                    continue;
                };
                *number = sizes.len();
                size += 1;
                let steps = ndarray::indices((3, 3)).into_iter();
                let steps =
                    steps.filter(|&(down, across)| connectivity != Connectivity::Face || down == 1 || across == 1);
                pending
                    .extend(steps.map(|(down, across)| ((row + down).wrapping_sub(1), (col + across).wrapping_sub(1))));
            }
            sizes.extend((size > 0).then_some(size));
        }
        Self { side, numbers, sizes }
    }

    fn at(&self, cell: [usize; 2]) -> usize {
        self.numbers[cell.map(|index| index / self.side)]
    }
}

/// Each of them, in words.
pub fn conditions(options: &BestOptions) -> String {
    let blocks = options.blocks();
    let mut parts = vec![match (&options.form, options.block_counts()) {
        (Form::Shapes(_), _) => "one of the given shapes".into(),
        (_, [least, most]) if least == most => blocks.describe(least),
        (Form::Sizes([_, usize::MAX]), [least, _]) => format!("at least {}", blocks.describe(least)),
        (_, [least, most]) => format!("from {least} to {}", blocks.describe(most)),
    }];
    parts.extend(options.shape_index.map(|index| format!("a shape index of at most {index}")));
    parts.extend(options.budget.map(|budget| format!("a cost of at most {budget}")));
    parts.extend(options.target.map(|target| format!("a sum of at least {target}")));
    parts.extend((!options.required.is_empty()).then(|| "every required cell".into()));
    parts.push(if options.excluded.is_empty() { "no nodata" } else { "no nodata or excluded cell" }.into());
    parts.join(", ")
}

fn name([row, col]: [usize; 2]) -> String {
    format!("row {row}, column {col}")
}

fn difference(greater: Value, lesser: Value) -> Value {
    match (greater, lesser) {
        (Value::Int(greater), Value::Int(lesser)) => Value::Int(greater.saturating_sub(lesser)),
        _ => Value::Float(greater.to_f64() - lesser.to_f64()),
    }
}

/// With a few digits, unless it would then read as the limit that it is compared with.
fn shortened(amount: Value, limit: Value) -> Value {
    let Value::Float(float) = amount else { return amount };
    let decimals = DIGITS as usize - 1;
    let short = format!("{float:.decimals$e}").parse().map_or(amount, Value::Float);
    if short.partial_cmp(&limit) == amount.partial_cmp(&limit) { short } else { amount }
}
