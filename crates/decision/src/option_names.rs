//! Finding a decision's options by the names and tags that people type.

use std::collections::BTreeMap;

use tourmeet_core::{Term, Unreadable, names};

use crate::Decision;

/// For each spelling, the options that have it, in the decision's order.
type Index = BTreeMap<String, Vec<Term>>;

/// An index of one decision's options. A decision may have 10,000, so whoever looks up many names
/// builds this once. Each method must be given the decision that it was built from.
#[derive(Debug)]
pub struct OptionNames {
    /// The options by name and by `issue: option`, after [`names::plain`].
    as_spelt: Index,
    /// The same, after [`names::squash`].
    squashed: Index,
    /// The options by tag, after [`names::squash`].
    tagged: Index,
}

fn index(decision: &Decision, spellings: impl Fn(Term) -> Vec<String>) -> Index {
    let mut index = Index::new();
    for term in decision.terms() {
        for spelling in spellings(term) {
            let terms = index.entry(spelling).or_default();
            if terms.last() != Some(&term) {
                terms.push(term);
            }
        }
    }
    index
}

impl Decision {
    /// The option that `typed` names, alone or as `issue: option`.
    pub fn term(&self, typed: &str) -> Result<Term, Unreadable> {
        OptionNames::new(self).term(typed, self)
    }

    /// The standard spelling of an option or a tag, and the options that it stands for.
    #[doc(hidden)]
    pub fn option_or_tag(&self, typed: &str) -> Result<(String, Vec<Term>), Unreadable> {
        OptionNames::new(self).option_or_tag(typed, self)
    }
}

impl OptionNames {
    /// Indexes every option of `decision`.
    pub fn new(decision: &Decision) -> Self {
        let by_name = |spell: fn(&str) -> String| {
            index(decision, |term| {
                vec![spell(&decision.option(term).name), spell(&decision.label(term))]
            })
        };
        let tags = |term| decision.option(term).tags.iter().map(|tag| names::squash(tag)).collect();
        Self {
            as_spelt: by_name(names::plain),
            squashed: by_name(names::squash),
            tagged: index(decision, tags),
        }
    }

    /// The option that `typed` names, alone or as `issue: option`.
    pub fn term(&self, typed: &str, decision: &Decision) -> Result<Term, Unreadable> {
        let why = match *self.options_named(typed) {
            [term] => return Ok(term),
            [first, ..] => {
                format!(
                    "is an option of several issues; write it like \"{}\"",
                    decision.label(first)
                )
            }
            [] => {
                let known: Vec<&str> =
                    decision.terms().map(|term| &*decision.option(term).name).take(100).collect();
                format!("is not an option; {}", names::suggest(typed, &known))
            }
        };
        Err(Unreadable::new(typed, why))
    }

    /// The standard spelling of an option or a tag, and the options that it stands for.
    pub fn option_or_tag(
        &self,
        typed: &str,
        decision: &Decision,
    ) -> Result<(String, Vec<Term>), Unreadable> {
        let wanted = names::squash(typed);
        let tagged = self.tagged.get(&wanted).map_or(&[][..], Vec::as_slice);
        let tag_of = |term: &Term| {
            decision.option(*term).tags.iter().find(|tag| names::squash(tag) == wanted)
        };
        let Some(tag) = tagged.first().and_then(tag_of) else {
            return self.term(typed, decision).map(|term| (decision.label(term), vec![term]));
        };
        let namesakes = self.options_named(typed).iter().filter(|term| tag_of(term).is_none());
        Ok((tag.clone(), tagged.iter().chain(namesakes).copied().collect()))
    }

    fn options_named(&self, typed: &str) -> &[Term] {
        // "4.5" and "45" are two options, so a name as it is spelt comes before any likeness.
        let as_spelt = self.as_spelt.get(&names::plain(typed));
        as_spelt.or_else(|| self.squashed.get(&names::squash(typed))).map_or(&[], Vec::as_slice)
    }
}
