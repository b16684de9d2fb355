//! Decides what fits in an answer. Each query says what its parts cost and in which order it wants them.

/// The room that is left, in bytes or in tokens. All the costs that one budget is given must be in its unit.
#[derive(Clone, Copy)]
pub struct Budget {
    left: usize,
}

impl Budget {
    pub fn new(size: usize) -> Self {
        Self { left: size }
    }

    pub fn left(self) -> usize {
        self.left
    }

    /// What is left beside something that is printed whatever its size, or that must still fit later.
    #[must_use]
    pub fn without(self, cost: usize) -> Self {
        Self { left: self.left.saturating_sub(cost) }
    }

    #[must_use]
    pub fn percent(self, percent: usize) -> Self {
        Self { left: self.left.saturating_mul(percent) / 100 }
    }

    pub fn fits(self, cost: usize) -> bool {
        cost <= self.left
    }

    /// Pays for something if it fits. Returns whether it did.
    #[must_use]
    pub fn spend(&mut self, cost: usize) -> bool {
        self.exchange(0, cost)
    }

    /// Pays for something that takes the place of what was paid for before, if it then fits. Returns whether it did.
    #[must_use]
    pub fn exchange(&mut self, refund: usize, cost: usize) -> bool {
        let Some(left) = (self.left + refund).checked_sub(cost) else { return false };
        self.left = left;
        true
    }

    /// Pays for items in order, up to the first that does not fit. Returns those that were paid for.
    pub fn take<'a, T>(&mut self, items: &'a [T], cost: impl Fn(&T) -> usize) -> &'a [T] {
        for (index, item) in items.iter().enumerate() {
            if !self.spend(cost(item)) {
                return &items[..index];
            }
        }
        items
    }

    /// The longest start of a list that fits, for a list whose cost is not the sum of its items' costs.
    pub fn longest_start<T>(self, items: &[T], cost: impl Fn(&[T]) -> usize) -> &[T] {
        let mut count = items.len();
        while count > 0 && !self.fits(cost(&items[..count])) {
            count -= 1;
        }
        &items[..count]
    }
}

#[cfg(test)]
mod tests {
    use super::Budget;

    #[test]
    fn what_does_not_fit_costs_nothing() {
        let mut budget = Budget::new(10);
        assert!(!budget.spend(11));
        assert!(budget.spend(10));
        assert_eq!(budget.left(), 0);
    }

    #[test]
    fn taking_stops_at_the_first_item_that_does_not_fit() {
        let mut budget = Budget::new(10);
        assert_eq!(budget.take(&[4, 5, 2, 1], |cost| *cost), [4, 5]);
        assert_eq!(budget.left(), 1);
    }

    #[test]
    fn a_refund_is_made_only_if_the_replacement_fits() {
        let mut budget = Budget::new(2);
        assert!(!budget.exchange(3, 6));
        assert_eq!(budget.left(), 2);
        assert!(budget.exchange(3, 4));
        assert_eq!(budget.left(), 1);
    }

    #[test]
    fn a_longer_start_may_fit_where_a_shorter_one_does_not() {
        let cost = |items: &[char]| [0, 1, 9, 2, 9][items.len()];
        assert_eq!(Budget::new(5).longest_start(&['a', 'b', 'c', 'd'], cost), ['a', 'b', 'c']);
    }
}
