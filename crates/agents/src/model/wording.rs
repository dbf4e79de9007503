//! The three wordings of the bundled templates, which differ in phrasing and not in meaning.

use tourmeet_core::named_enum;

/// Groups of three lines: a phrase of the bundled templates, and then its formal and its casual form.
/// Replacing phrases keeps each template's logic in one place.
const PHRASES: &str = include_str!("../../prompts/wordings.txt");

named_enum! {
    /// How the bundled templates are phrased.
    #[derive(Default)]
    pub enum Wording: "a wording" {
        /// As `init prompts` writes them.
        #[default]
        Standard = "standard",
        /// In the language of official instructions.
        Formal = "formal",
        /// In the language of everyday speech.
        Casual = "casual",
    }
}

impl Wording {
    /// Whether this is the wording that a scenario has unless it names another.
    pub fn is_standard(&self) -> bool {
        *self == Self::Standard
    }

    pub(super) fn apply(self, template: &str) -> String {
        let column = match self {
            Self::Standard => return template.into(),
            Self::Formal => 1,
            Self::Casual => 2,
        };
        phrases().iter().fold(template.into(), |text, forms| text.replace(forms[0], forms[column]))
    }
}

fn phrases() -> Vec<[&'static str; 3]> {
    let lines: Vec<&str> = PHRASES.lines().filter(|line| !line.is_empty()).collect();
    lines.as_chunks().0.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Prompts;

    #[test]
    fn every_phrase_is_in_a_template_and_none_is_left_in_another_wording() {
        let templates: String = Prompts::bundled().iter().map(|(_, text)| *text).collect();
        for (column, wording) in [(1, Wording::Formal), (2, Wording::Casual)] {
            let reworded = wording.apply(&templates);
            for forms in phrases() {
                assert!(templates.contains(forms[0]), "{}", forms[0]);
                assert!(reworded.contains(forms[column]), "{}", forms[column]);
                assert!(!reworded.contains(forms[0]), "{}", forms[0]);
            }
        }
    }
}
