//! A sum of cells with no rounding at all. Floats are kept as partial sums that share no digit (Shewchuk, 1997).

use std::cmp::Ordering;

use crate::Value;

/// A whole number is cut into parts of this many bits, which an `f64` holds.
const PART_BITS: u32 = 48;

#[derive(Clone, Default)]
pub struct ExactSum {
    integers: i128,
    /// Smallest first.
    partials: Vec<f64>,
}

impl ExactSum {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut sum = Self::default();
        values.into_iter().for_each(|value| sum.add(value));
        sum
    }

    pub fn add(&mut self, value: Value) {
        match value {
            Value::Int(int) => self.integers += int,
            Value::Float(float) => self.add_float(float),
        }
    }

    fn add_float(&mut self, mut carried: f64) {
        self.partials.retain_mut(|partial| {
            (carried, *partial) = two_sum(carried, *partial);
            *partial != 0.0
        });
        self.partials.push(carried);
    }

    fn add_as_floats(&mut self, mut whole: i128, sign: f64) {
        let mut scale = sign;
        while whole != 0 {
            self.add_float((whole % (1 << PART_BITS)) as f64 * scale);
            whole /= 1 << PART_BITS;
            scale *= 2f64.powi(PART_BITS as i32);
        }
    }

    /// One of the two nearest values, so it is never past a limit that the sum itself keeps to.
    pub fn rounded(&self) -> Value {
        if self.partials.is_empty() {
            return Value::Int(self.integers);
        }
        let mut all = Self { integers: 0, partials: self.partials.clone() };
        all.add_as_floats(self.integers, 1.0);
        let mut sum = 0.0;
        for &partial in all.partials.iter().rev() {
            let error;
            (sum, error) = two_sum(sum, partial);
            if error != 0.0 {
                break;
            }
        }
        Value::Float(sum)
    }

    pub fn compare(&self, limit: Value) -> Ordering {
        let mut difference = Self { integers: 0, partials: self.partials.clone() };
        difference.add_as_floats(self.integers, 1.0);
        match limit {
            Value::Int(int) => difference.add_as_floats(int, -1.0),
            Value::Float(float) => difference.add_float(-float),
        }
        let leading = difference.partials.iter().rfind(|&&partial| partial != 0.0);
        leading.map_or(Ordering::Equal, |leading| leading.total_cmp(&0.0))
    }
}

/// The rounded sum, and exactly what it lacks.
fn two_sum(one: f64, other: f64) -> (f64, f64) {
    let sum = one + other;
    let from_other = sum - one;
    let from_one = sum - from_other;
    (sum, (one - from_one) + (other - from_other))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_seeds;

    #[test]
    fn sums_equal_those_of_wide_integers() {
        const UNIT: f64 = 1.0 / (1u64 << 40) as f64;
        for_seeds(300, |rng| {
            let terms: Vec<i128> =
                (0..rng.usize(1..30)).map(|_| rng.i128(-1 << 50..1 << 50) << rng.u32(..60)).collect();
            let sum = ExactSum::of(terms.iter().map(|&term| Value::Float(term as f64 * UNIT)));
            let total: i128 = terms.iter().sum();
            let nearest = total as f64;
            for limit in [nearest.next_down(), nearest, nearest.next_up()].map(f64::trunc) {
                assert_eq!(sum.compare(Value::Float(limit * UNIT)), total.cmp(&(limit as i128)));
            }
            let rounded = (sum.rounded().to_f64() / UNIT) as i128;
            let other = if nearest as i128 > total { nearest.next_down() } else { nearest.next_up() };
            assert!(rounded == nearest as i128 || (nearest as i128 != total && rounded == other as i128));
        });
    }

    #[test]
    fn integers_and_floats_compare_exactly() {
        let large = (1 << 70) + 1;
        assert_eq!(ExactSum::of([Value::Int(large)]).compare(Value::Float(2f64.powi(70))), Ordering::Greater);
        assert_eq!(ExactSum::of([Value::Float(2f64.powi(70))]).compare(Value::Int(large)), Ordering::Less);
        assert_eq!(ExactSum::of([Value::Float(0.1); 10]).compare(Value::Int(1)), Ordering::Greater);
        assert_eq!(ExactSum::of([Value::Float(0.25); 4]).compare(Value::Int(1)), Ordering::Equal);
    }
}
