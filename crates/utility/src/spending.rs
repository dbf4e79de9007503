//! What one person pays for a list of visits, and the most that they may pay.

use tourmeet_core::Money;

use crate::CatalogueIndex;
use crate::visit::Visit;

/// One person's prices and budget, in the home currency.
#[derive(Debug)]
pub(crate) struct Spending {
    /// The lower of their own budget and the group's.
    pub budget: Option<f64>,
    /// For each place, the price for their class. It is empty if they are in no class.
    class_prices: Vec<Option<f64>>,
}

impl Spending {
    /// `position` is the person's in the tour's party.
    pub(crate) fn of(position: usize, index: &CatalogueIndex) -> Self {
        let constraints = &index.constraints;
        let traveller = &constraints.party()[position];
        let in_home =
            |money: Money| constraints.convert(money, index.currency).map(Money::approximate);
        let budgets = traveller.limits.budget.into_iter().chain(constraints.budget);
        let places =
            index.catalogue.places().iter().filter(|_| traveller.limits.price_class.is_some());
        // A price with no exchange rate makes a plan invalid, so nobody can afford it.
        let class_price = |place| Some(in_home(traveller.class_price(place)?).unwrap_or(1e15));
        Self {
            budget: budgets.filter_map(in_home).reduce(f64::min),
            class_prices: places.map(class_price).collect(),
        }
    }

    pub(crate) fn has_class(&self) -> bool {
        !self.class_prices.is_empty()
    }

    #[inline]
    fn class_price(&self, visit: &Visit) -> Option<f64> {
        *self.class_prices.get(visit.paid_place()?)?
    }

    /// What they expect to pay for a visit, with its fare.
    #[inline]
    pub(crate) fn expected(&self, visit: &Visit) -> f64 {
        self.class_price(visit).map_or(visit.cost, |price| price + visit.fare)
    }

    /// What the checker counts for a visit that the planner has made. An unknown price is zero here.
    #[inline]
    pub(crate) fn counted(&self, visit: &Visit, index: &CatalogueIndex) -> f64 {
        let listed = || visit.paid_place().and_then(|place| index.facts[place].price);
        self.class_price(visit).or_else(listed).unwrap_or_default() + visit.fare
    }
}
