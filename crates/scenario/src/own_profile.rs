//! What a person's own profile can do for them in a meeting. No other seat's profile is used.

use tourmeet_core::{SeatId, Speech, Wish, names};
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Profile, Utilities, baselines};

use crate::Scenario;

impl Scenario {
    /// A seat's wishes for a tour, both in words and in the form that rule-based seats understand. It is
    /// empty if the seat has none.
    #[doc(hidden)]
    pub fn spoken_wishes(&self, seat: SeatId) -> Speech {
        let (Some(profile), Matter::Tour(_)) = (self.profile_at(seat), self.matter()) else {
            return Speech::from("");
        };
        let liked = |sign: f64| -> Vec<String> {
            let likes = profile.likes.iter().filter(|(_, bonus)| sign * **bonus > 0.0);
            likes.map(|(name, _)| name.clone()).collect()
        };
        let (mut sentences, mut wishes) = (Vec::new(), Vec::new());
        let mut tell = |start: &str, things: &[String], wish: fn(String) -> Wish| {
            if !things.is_empty() {
                sentences.push(format!("{start} {}.", names::list(things)));
                wishes.extend(things.iter().cloned().map(wish));
            }
        };
        tell("What I most want to see:", &profile.must_see, Wish::Include);
        tell("What I like:", &liked(1.0), Wish::Include);
        tell("What I dislike:", &liked(-1.0), Wish::Drop);
        tell("What I rule out:", &profile.vetoes, Wish::Never);
        let mut speech = Speech::from(sentences.join(" "));
        speech.wishes = wishes;
        speech
    }

    /// The valid plan that the planner finds best for a seat. A seat with no profile gets the default one.
    #[doc(hidden)]
    pub fn suggested_plan(&self, seat: SeatId) -> Option<Offer> {
        let name = self.participants.get(seat.index())?.name();
        let profile = self.profile_at(seat).cloned().unwrap_or_default();
        let utilities = Utilities::new(&self.matter(), [(name, Some(&profile))].into_iter());
        baselines::most_pleasure(&[utilities.0[0].as_ref()?])
    }

    fn profile_at(&self, seat: SeatId) -> Option<&Profile> {
        self.participants.get(seat.index())?.profile.as_ref()
    }
}
