//! Works out which of a user's templates can change the course of a meeting.

use std::collections::{BTreeMap, BTreeSet};

use tourmeet_agents::Prompts;

use crate::templates::{FOR_A_JUDGE, FOR_OWN_RATINGS, FOR_QUESTIONS, OwnTemplates};
use crate::{Kind, Scenario};

const FOR_WRITING_SCENARIOS: [&str; 3] =
    ["write_persona.j2", "write_profile.j2", "write_scenario.j2"];

impl OwnTemplates {
    /// The templates that a meeting of `scenario` may render before it ends.
    pub fn that_shape(&self, scenario: &Scenario) -> BTreeMap<&str, &str> {
        let all = self.texts.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        if scenario.models().next().is_none() && !scenario.has_guests() {
            return BTreeMap::new();
        }
        let mut unused = BTreeSet::from_iter(FOR_A_JUDGE);
        unused
            .extend(FOR_OWN_RATINGS.into_iter().chain(FOR_QUESTIONS).chain(FOR_WRITING_SCENARIOS));
        unused.extend(Kind::ALL.iter().map(|kind| kind.proposal_template()));
        unused.remove(Kind::of(&scenario.matter()).proposal_template());
        unused.extend(
            (scenario.arrivals != tourmeet_itinerary::Arrivals::Planned)
                .then_some("name_places.j2"),
        );
        unused.extend((!scenario.has_guests()).then_some("draft.j2"));
        // A template that is used may include one that would otherwise not be, and that one another.
        loop {
            let used = all.clone().filter(|(name, _)| !unused.contains(name));
            let used = BTreeMap::from_iter(used);
            let count = unused.len();
            unused.retain(|name| !used.values().any(|text| may_include(text, name)));
            // The bundled templates for ratings include the rubric.
            if !unused.contains("judge.j2") || !unused.contains("rate.j2") {
                unused.remove("rubric.j2");
            }
            if unused.len() == count {
                return used;
            }
        }
    }
}

/// Whether `template` may include the one called `name`. If it computes a name, that could be any,
/// so the answer is yes.
fn may_include(template: &str, name: &str) -> bool {
    template.split("{%").skip(1).any(|tag| {
        let tag = tag.split("%}").next().unwrap_or(tag).trim_matches(['-', '+']).trim();
        let keywords = ["include", "import", "from", "extends"];
        let Some(rest) = keywords.into_iter().find_map(|word| tag.strip_prefix(word)) else {
            return false;
        };
        let mut words = rest.split_whitespace();
        let first = words.next().unwrap_or_default().trim_matches(['"', '\'']);
        let is_plain = Prompts::bundled().iter().any(|(known, _)| *known == first)
            && words.next().is_none_or(|word| ["as", "import", "ignore", "with"].contains(&word));
        !is_plain || first == name
    })
}
