//! Looks a stop up in the catalogue, and words its title for people to read.

use tourmeet_core::names;

use crate::catalogue::Catalogue;
use crate::constraints::Constraints;
use crate::mentions::Relation;
use crate::place::Place;
use crate::stop::Stop;

impl Catalogue {
    /// The position of the place that a stop is at. A stop with no `place` goes by its name.
    #[doc(hidden)]
    pub fn position_of(&self, stop: &Stop) -> Option<usize> {
        match &stop.place {
            Some(place) => self.names().named(place),
            None => self.position(&stop.name),
        }
    }

    /// The positions of the places that a person's vetoes are held against: every place that a stop
    /// visits or, if it visits none, every place that it is near.
    #[doc(hidden)]
    pub fn positions_involved(&self, stop: &Stop) -> Vec<usize> {
        let own = self.position_of(stop);
        let mentions = self.names().mentions(&stop.name).into_iter();
        let involved = mentions.filter(|found| own.is_none() || found.relation != Relation::Near);
        own.into_iter().chain(involved.map(|found| found.place)).collect()
    }
}

impl Constraints {
    /// The place in the catalogue that a stop is at.
    #[doc(hidden)]
    pub fn place_of(&self, stop: &Stop) -> Option<&Place> {
        let catalogue = self.places.as_ref()?;
        Some(&catalogue.places()[catalogue.position_of(stop)?])
    }

    /// The place against which a stop was checked. A plan that the first release stored does not
    /// say, so there only a stop that is named exactly as a place counts.
    #[doc(hidden)]
    pub fn verified_place(&self, stop: &Stop) -> Option<&Place> {
        let catalogue = self.places.as_ref()?;
        let position = catalogue.names().named(stop.place.as_ref().unwrap_or(&stop.name))?;
        Some(&catalogue.places()[position])
    }

    /// A key that is equal for any two stops at the same place.
    #[doc(hidden)]
    pub fn stop_key(&self, stop: &Stop) -> String {
        names::squash(self.place_of(stop).map_or(&stop.name, |place| &place.name))
    }

    /// Like [`Self::stop_title`], followed by the names of those who go if the group has split.
    #[doc(hidden)]
    pub fn stop_title_with_people(&self, stop: &Stop) -> String {
        let people = self
            .only_for(stop)
            .filter(|_| self.is_split_at(stop))
            .map(|people| format!(" (only {})", names::list(people)));
        self.stop_title(stop) + &people.unwrap_or_default()
    }

    /// A stop's name, followed by its place if the name does not say which that is.
    #[doc(hidden)]
    pub fn stop_title(&self, stop: &Stop) -> String {
        match self.place_of(stop).filter(|place| Some(*place) != self.place(&stop.name)) {
            Some(place) => format!("{} ({})", stop.name, place.name),
            None => stop.name.clone(),
        }
    }
}
