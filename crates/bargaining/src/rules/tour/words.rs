//! Puts a rule-based seat's reasons on a tour into words.

use tourmeet_core::{ExplanationStyle, Minutes, SeatId, Speech, Wish, names};
use tourmeet_itinerary::{Difference, Itinerary};

use super::reasons::Objection;
use super::turn::TourTurn;
use crate::rules::speech::append_sentence;

/// A place is worth naming as a reason if the seat's interest in it is at least this.
const KEEN: f64 = 0.5;

impl TourTurn<'_> {
    pub(super) fn approve(&self, plan: &Itinerary) -> Speech {
        let verdict = if self.is_concession(plan) {
            self.either([
                "It is less than I first wanted, but I can live with it",
                "I will meet you halfway",
            ])
        } else {
            self.either(["This suits me", "I like this day"])
        };
        let mut speech = self.verdict_on(plan, verdict);
        self.contrast(plan, &mut speech);
        speech
    }

    pub(super) fn settle_for(&self, plan: &Itinerary) -> Speech {
        let verdict = if self.is_concession(plan) {
            self.either([
                "I have given some ground, and I am content",
                "Not my ideal day, but a fair one",
            ])
        } else {
            self.either(["I am happy with the plan", "Nothing to change from my side"])
        };
        self.verdict_on(plan, verdict)
    }

    /// A verdict in favour, with its reason and with any `must_see` place that it gives up.
    fn verdict_on(&self, plan: &Itinerary, verdict: &str) -> Speech {
        let verdict = self.for_this_tour(verdict);
        match self.trade_for_must_see(plan) {
            Some(trade) => format!("{verdict}. {trade}").into(),
            None => format!("{verdict}: {}.", self.merit(plan)).into(),
        }
    }

    /// Says which `must_see` places a plan lacks for this seat, and what the seat gets for them. It is
    /// none if the plan lacks none.
    fn trade_for_must_see(&self, plan: &Itinerary) -> Option<String> {
        let visited = self.ranked(plan);
        let lost = self.tour_utility.must_see().iter().filter(|place| !visited.contains(place));
        let lost = Some(names::list(lost.map(|place| self.name_of(*place))))
            .filter(|all| !all.is_empty())?;
        Some(format!("I give up {lost}, which I came to see. In return, {}.", self.merit(plan)))
    }

    /// Words about a day, which speak of a trip instead if there are several days.
    fn for_this_tour(&self, words: &str) -> String {
        match self.tour_utility.index.constraints.days {
            Some(_) => words.replace(" day", " trip"),
            None => words.into(),
        }
    }

    pub(super) fn object_to(&self, plan: &Itinerary) -> Speech {
        let mut speech = Speech::default();
        for objection in self.objections(plan) {
            let (sentence, wish) = self.explain_objection(objection, plan);
            append_sentence(&mut speech, &sentence);
            speech.wishes.extend(wish);
        }
        self.contrast(plan, &mut speech);
        speech
    }

    fn explain_objection(&self, objection: Objection, plan: &Itinerary) -> (String, Option<Wish>) {
        match objection {
            Objection::Veto { stop, veto } => {
                let rule =
                    if stop == veto { String::new() } else { format!(", like any {veto} stop") };
                let sentence = format!("{stop} is out for me{rule}. Without it we can talk.");
                (sentence, Some(Wish::Never(veto)))
            }
            Objection::LacksMustSee(place) => {
                let why = self.either(["which I came to see", "and my heart is set on it"]);
                (format!("It leaves out {place}, {why}."), Some(Wish::Include(place)))
            }
            Objection::Lacks(place) => {
                let lack =
                    self.either(["There is too little in it for me", "It does not tempt me yet"]);
                (format!("{lack}; {place} would help."), Some(Wish::Include(place)))
            }
            Objection::Dislikes(place) => {
                let verb = self.either(["I would rather skip", "I would not enjoy"]);
                (format!("{verb} {place}."), Some(Wish::Drop(place)))
            }
            Objection::NoMeal => {
                ("We need a proper meal in there.".into(), Some(Wish::Include("meal".into())))
            }
            Objection::TooExpensive => {
                let constraints = &self.tour_utility.index.constraints;
                let cost = match constraints.describe_bills(plan) {
                    Some(_) => format!("{} for me", self.cost_of(plan)),
                    None => constraints.describe_total(plan),
                };
                (format!("At {cost} it is dear; make it cheaper."), Some(Wish::Cheaper))
            }
            Objection::PriceUnknown(place) => (
                format!("We do not know what {place} costs, and I am watching my money."),
                Some(Wish::Cheaper),
            ),
            Objection::HoursUnknown(place) => {
                (format!("We cannot be sure that {place} is open."), None)
            }
            Objection::TooTiring => {
                let utility = self.tour_utility;
                let mut visits = utility.index.visits(plan);
                visits.retain(|visit| visit.who & utility.person != 0);
                let stops = names::count(utility.own_stops(plan).count(), "stop");
                let travel = Minutes(visits.iter().map(|visit| visit.travel.0).sum());
                (format!("With {stops} and {travel} of travel it is tiring."), Some(Wish::Gentler))
            }
            Objection::TooMuchApart => {
                ("I would be away from the rest of you for too long.".into(), None)
            }
            Objection::TooNearClosing => ("It cuts closing times too fine for me.".into(), None),
            Objection::BelowFloor => {
                (self.for_this_tour("It is not enough to make my day worthwhile."), None)
            }
        }
    }

    pub(super) fn present(&self, offer: &Itinerary) -> Speech {
        let ranked = self.ranked(offer);
        let keen =
            ranked.iter().filter(|place| self.tour_utility.interest(**place) >= KEEN).take(2);
        let own: Vec<usize> = keen.copied().collect();
        let highlights = names::list(own.iter().map(|place| self.name_of(*place)));
        let mut speech = Speech::default();
        if self.view.current.is_some() {
            append_sentence(&mut speech, "The current plan is not enough for me.");
        }
        let introduces_itself =
            self.tour_utility.index.constraints.days.is_some() && !self.has_offered();
        let opening = match (offer == self.favourite, highlights.is_empty() || introduces_itself) {
            (true, true) => self.for_this_tour("Here is the day that I would choose."),
            (true, false) => format!(
                "{} {highlights}.",
                self.for_this_tour(
                    self.either(["My ideal day is built around", "For me the best day has"])
                )
            ),
            (false, true) if introduces_itself => "Here is my first offer.".into(),
            (false, true) => "Here is another try.".into(),
            (false, false) => format!(
                "{} {highlights}.",
                self.either([
                    "Here is a compromise that keeps",
                    "Here is a middle way, holding on to"
                ])
            ),
        };
        append_sentence(&mut speech, &opening);
        if introduces_itself {
            let must_see = &self.tour_utility.profile.must_see;
            if !must_see.is_empty() {
                append_sentence(&mut speech, &format!("I came to see {}.", names::list(must_see)));
                speech.wishes.extend(must_see.iter().cloned().map(Wish::Include));
            }
            self.tell_tastes(&mut speech);
        }
        if offer != self.favourite {
            self.concessions(offer, &own, &mut speech);
        }
        self.contrast(offer, &mut speech);
        speech
    }

    /// Says which places were put in for others, which was given up, and which is new.
    fn concessions(&self, offer: &Itinerary, own: &[usize], speech: &mut Speech) {
        let attended = self.ranked(offer);
        let catalogue = &self.tour_utility.index.catalogue;
        let elsewhere = offer.stops.iter().filter_map(|stop| catalogue.position_of(stop));
        let elsewhere = elsewhere.filter(|place| !attended.contains(place));
        let offered: Vec<usize> = attended.iter().copied().chain(elsewhere).collect();
        let favourite = self.ranked(self.favourite);
        let mut added: Vec<usize> = offered
            .iter()
            .copied()
            .filter(|p| !favourite.contains(p) && !own.contains(p))
            .collect();
        let mut for_others = Vec::new();
        for belief in self.beliefs() {
            let wanted = added.iter().copied().filter(|place| belief.appeal[*place] > 0.5);
            if let Some(chosen) =
                wanted.max_by(|a, b| belief.appeal[*a].total_cmp(&belief.appeal[*b]))
            {
                added.retain(|place| *place != chosen);
                for_others.push(format!(
                    "{} for {}",
                    self.name_of(chosen),
                    self.view.name(belief.seat)
                ));
            }
        }
        if !for_others.is_empty() {
            append_sentence(speech, &format!("I have put in {}.", names::list(for_others)));
        }
        if let Some(trade) = self.trade_for_must_see(offer) {
            append_sentence(speech, &trade);
        } else if let Some(place) = favourite.iter().find(|place| !attended.contains(place)) {
            append_sentence(speech, &format!("I give up {}.", self.name_of(*place)));
        }
        if offer.stops.iter().any(|stop| self.tour_utility.index.constraints.is_split_at(stop)) {
            append_sentence(speech, "We split up where our tastes differ.");
        }
        if let Some(place) = self.explored_place().filter(|place| offered.contains(place)) {
            append_sentence(
                speech,
                &format!("Nobody has suggested {} yet, so let us try it.", self.name_of(place)),
            );
        }
    }

    pub(super) fn question(&self, target: SeatId) -> Speech {
        let ask = self.either(["What matters most to you?", "What would you need to see in it?"]);
        format!("{}, my last plan did not win you over. {ask}", self.view.name(target)).into()
    }

    pub(super) fn state_wishes(&self) -> Speech {
        let profile = &self.tour_utility.profile;
        let top = self.ranked(self.favourite).into_iter().take(3);
        let top: Vec<String> = top.map(|place| self.name_of(place)).collect();
        let mut speech = Speech::from(format!("What I want most is {}.", names::list(&top)));
        speech.wishes.extend(top.into_iter().map(Wish::Include));
        self.tell_tastes(&mut speech);
        if !profile.vetoes.is_empty() {
            append_sentence(&mut speech, &format!("I rule out {}.", self.kinds(&profile.vetoes)));
            speech.wishes.extend(profile.vetoes.iter().cloned().map(Wish::Never));
        }
        for (weight, sentence, wish) in [
            (profile.economy, "Please keep it cheap.", Wish::Cheaper),
            (profile.comfort, "I need an easy pace.", Wish::Gentler),
        ] {
            if weight >= 0.6 {
                append_sentence(&mut speech, sentence);
                speech.wishes.push(wish);
            }
        }
        speech
    }

    /// Says which kinds of place this seat avoids and, on a trip, which it enjoys.
    fn tell_tastes(&self, speech: &mut Speech) {
        let profile = &self.tour_utility.profile;
        // Three places say too little about what someone wants of a whole trip.
        let is_trip = self.tour_utility.index.constraints.days.is_some();
        let likes = profile.likes.iter().filter(|(_, liking)| is_trip && **liking > 0.2);
        let likes: Vec<&String> = likes.map(|(name, _)| name).collect();
        if !likes.is_empty() {
            append_sentence(speech, &format!("What draws me: {}.", names::list(&likes)));
            speech.wishes.extend(likes.into_iter().cloned().map(Wish::Include));
        }
        let dislikes = profile.likes.iter().filter(|(_, liking)| **liking < -0.2);
        let dislikes: Vec<&String> = dislikes.map(|(name, _)| name).collect();
        if !dislikes.is_empty() {
            append_sentence(speech, &format!("I would rather avoid {}.", self.kinds(&dislikes)));
            speech.wishes.extend(dislikes.into_iter().cloned().map(Wish::Drop));
        }
    }

    /// Lists places by name, and tags in the form "hilly stops".
    fn kinds<T: AsRef<str>>(&self, wishes: &[T]) -> String {
        let is_place =
            |name: &str| self.tour_utility.index.catalogue.places().iter().any(|p| p.name == name);
        let phrase =
            |name: &str| if is_place(name) { name.into() } else { format!("{name} stops") };
        names::list(wishes.iter().map(|name| phrase(name.as_ref())))
    }

    fn is_concession(&self, plan: &Itinerary) -> bool {
        self.utility(plan) < self.best * self.tour_utility.profile.threshold
    }

    /// The best that can be said for a plan.
    fn merit(&self, plan: &Itinerary) -> String {
        let keen = self
            .ranked(plan)
            .into_iter()
            .filter(|place| self.tour_utility.interest(*place) >= KEEN);
        let keen = names::list(keen.take(2).map(|place| self.name_of(place)));
        let constraints = &self.tour_utility.index.constraints;
        if !keen.is_empty() {
            format!("it has {keen}")
        } else if constraints.is_total_minimum(plan) {
            self.for_this_tour("taken as a whole it is a good day")
        } else {
            format!("taken as a whole it is worth its {}", self.cost_of(plan))
        }
    }

    /// Adds a comparison with the current plan, unless the explanation style is subjective.
    fn contrast(&self, plan: &Itinerary, speech: &mut Speech) {
        let compares = self.style != ExplanationStyle::Subjective;
        let Some(current) = self.view.current.as_ref().filter(|_| compares) else { return };
        let Some(current) = current.proposal.as_tour() else { return };
        let difference = Difference::between(current, plan, &self.tour_utility.index.constraints);
        let changes: Vec<String> = difference.phrases().into_iter().take(2).collect();
        let rank = |plan| (self.tour_utility.veto_in(plan).is_none(), self.utility(plan));
        let verdict = if rank(plan) > rank(current) { "better" } else { "no better" };
        if !changes.is_empty() {
            let changes = changes.join(", and ");
            append_sentence(
                speech,
                &format!("Against the current plan it {changes}: {verdict} for me."),
            );
        }
    }

    /// Picks one of two wordings. The first is part of the seed, so editing it can change the pick.
    fn either(&self, wordings: [&'static str; 2]) -> &'static str {
        wordings[self.seed.derive(wordings[0], 0_u8).dice().below(2)]
    }
}
