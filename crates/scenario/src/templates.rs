//! A user's own prompt templates.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tourmeet_agents::Prompts;
use tourmeet_core::digest;
use tourmeet_document::{Problem, read_text};

/// A separate judge is asked with these.
pub(crate) const FOR_A_JUDGE: [&str; 2] = ["judge.j2", "rubric.j2"];
/// A seat's own model is asked with these, once the meeting has ended.
pub(crate) const FOR_OWN_RATINGS: [&str; 2] = ["rate.j2", "rubric.j2"];
/// The researcher's questions are put with these.
pub(crate) const FOR_QUESTIONS: [&str; 2] = ["answer_form.j2", "question.j2"];
/// The start of the SHA-256 of each template that `init prompts` wrote in an earlier release. Such a
/// file is not the user's own work. If it counted as that once the bundled one was reworded, the
/// ids of the user's meetings would change with the upgrade.
const RELEASED: &[(&str, &str)] = &[
    ("act.j2", "1791b0931ec71e68"),
    ("answer.j2", "66e34a32d1dd7499"),
    ("arbitrate.j2", "38554c1f7f891850"),
    ("closing.j2", "ca8ec13769f82c22"),
    ("decide.j2", "c8ef4ff4422f813c"),
    ("draft.j2", "1b60fab920c885c1"),
    ("invite.j2", "0e1b1d9c836976fd"),
    ("judge.j2", "2f26a84e80b5a0e2"),
    ("meeting.j2", "6d17242a0d559f31"),
    ("persona.j2", "136e09c898bdde01"),
    ("places.j2", "c9e4462acbb1cf0b"),
    ("propose.j2", "38e2abd329000552"),
    ("rate.j2", "b6e5d08ae1bf34cb"),
    ("rubric.j2", "d55ac8f9ee78363c"),
    ("secretary.j2", "a719f600f6d30d75"),
    ("shared.j2", "139227894aede61d"),
    ("situation.j2", "88cb03d1c0600d01"),
    ("summary.j2", "654c130c5df7fa79"),
    ("system.j2", "329db9605eda7791"),
    ("write_persona.j2", "656c3838f3bde135"),
    ("write_profile.j2", "57898c8dbd9e68da"),
    ("write_scenario.j2", "d385eafda98d0934"),
];

/// The templates that replace bundled ones. Only the texts are stored, and hashed into ids.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct OwnTemplates {
    /// The text of each template, by its file name.
    pub texts: BTreeMap<String, String>,
    /// The canonical path of the folder that they were just read from.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

impl PartialEq for OwnTemplates {
    fn eq(&self, other: &Self) -> bool {
        self.texts == other.texts
    }
}

/// The text of a template's file, or none if it is a bundled template as `init prompts` wrote it.
pub(crate) fn read_own(folder: &Path, name: &str) -> Result<Option<String>, Problem> {
    let text = read_text(&folder.join(name))?.replace("\r\n", "\n");
    let hash = digest(&text);
    let is_bundled = Prompts::bundled().contains(&(name, &text));
    let was_bundled = RELEASED.iter().any(|(file, start)| *file == name && hash.starts_with(start));
    Ok((!is_bundled && !was_bundled).then_some(text))
}

impl OwnTemplates {
    /// These templates, with those for ratings replaced by what `folder` has now.
    pub fn with_ratings_from(&self, folder: &Path) -> Result<Self, Problem> {
        let mut texts = self.texts.clone();
        for name in
            BTreeSet::from_iter(FOR_A_JUDGE.into_iter().chain(FOR_OWN_RATINGS).chain(FOR_QUESTIONS))
        {
            texts.remove(name);
            if folder.join(name).exists() {
                texts.extend(read_own(folder, name)?.map(|text| (name.to_owned(), text)));
            }
        }
        Prompts::shared(&texts, Default::default())
            .map_err(|why| Problem::of(folder.display(), why))?;
        Ok(Self { texts, folder: Some(folder.into()) })
    }

    /// Identifies the user's wording of the request for a rating.
    pub fn rating_hash(&self, by_a_judge: bool) -> String {
        let names = if by_a_judge { FOR_A_JUDGE } else { FOR_OWN_RATINGS };
        let texts = names.map(|name| self.texts.get(name));
        digest(&serde_json::json!(texts).to_string())[..16].to_owned()
    }
}
