//! Finding a plan's meetings in a database, when their setup's id has changed but they have not.
//!
//! Every template of the user's is hashed into a setup's id, and released ids must stay as they are.
//! So after an edit to `judge.j2`, say, the id is new though the meetings would be the same. The plan
//! then takes over the ids of the stored setup.
//!
//! An id also changes when a catalogue has a column that the first release ignored and this one reads.
//! The meetings that are stored then keep their ids, and only new ones get the fuller catalogue.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use tourmeet_scenario::OwnTemplates;
use tourmeet_store::{Store, StoreError, StoredSetup};

use super::group::HeldBefore;
use super::{Group, Setup};
use crate::Plan;

/// A set of templates that some stored setups were run with.
struct EarlierTemplates<'a> {
    templates: OwnTemplates,
    folder: Option<&'a str>,
}

impl Plan {
    /// Gives its meetings the ids that they have in `store`. It only reads.
    #[doc(hidden)]
    pub async fn match_stored_setups(&self, store: &Store) -> Result<(), StoreError> {
        let setups = self.setups_with_derived_ids();
        if setups.is_empty() || self.ids_are_fixed.load(Ordering::Relaxed) {
            return Ok(());
        }
        let scenario_ids: Vec<_> = setups.iter().map(|setup| setup.scenario_id.clone()).collect();
        let own_ids: Vec<_> = setups.iter().map(|setup| setup.setup_id.clone()).collect();
        match_setups(&setups, &store.setups_of(&scenario_ids, &own_ids).await?);
        for setup in setups {
            let Some(original) = setup.scenario.with_original_catalogue() else { continue };
            let original = Setup::new(original.into());
            let meeting_ids =
                store.meeting_ids_of_setup(&original.scenario_id, &original.setup_id).await?;
            let held_before =
                HeldBefore { setup: original, meeting_ids: meeting_ids.into_iter().collect() };
            *setup.held_before.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(held_before.into());
        }
        Ok(())
    }

    /// Notes where the templates came from, for `judge` to read them again.
    pub(crate) async fn remember_template_folders(&self, store: &Store) -> Result<(), StoreError> {
        let mut folders = Vec::new();
        for setup in self.groups.iter().filter(|group| !group.is_judging()).map(Group::setup) {
            if let Some(folder) = &setup.scenario.prompts.folder {
                folders.push((setup.as_stored().setup_id.clone(), folder.clone()));
            }
        }
        store.remember_template_folders(&folders).await
    }

    fn setups_with_derived_ids(&self) -> Vec<&Arc<Setup>> {
        self.groups.iter().filter(|group| group.has_derived_ids()).map(Group::setup).collect()
    }
}

fn match_setups(setups: &[&Arc<Setup>], stored: &[StoredSetup]) {
    let earlier = earlier_templates(stored);
    let mut free: BTreeSet<&str> = stored.iter().map(|setup| setup.setup_id.as_str()).collect();
    let mut unmatched = Vec::new();
    for setup in setups {
        setup.store_as(None);
        if !free.remove(setup.setup_id.as_str()) {
            unmatched.push(*setup);
        }
    }
    // For each set of templates in the plan, the set that it was found stored with.
    let mut replacements = BTreeMap::new();
    unmatched.retain(|setup| {
        let found = equivalents(setup, &earlier).find(|other| free.remove(other.setup_id.as_str()));
        let Some(found) = found else { return true };
        replacements.insert(&setup.scenario.prompts.texts, found.scenario.prompts.clone());
        setup.store_as(Some(found));
        false
    });
    // The setups that a stopped run or another shard has yet to store get the ids that they had then.
    let mut taken: BTreeSet<String> =
        setups.iter().map(|setup| setup.as_stored().setup_id.clone()).collect();
    for setup in unmatched {
        let templates = replacements.get(&setup.scenario.prompts.texts);
        let equivalent = templates.and_then(|templates| with_templates(setup, templates));
        setup.store_as(equivalent.filter(|other| taken.insert(other.setup_id.clone())));
    }
}

/// The sets of templates in `stored`, each once, with the latest first.
fn earlier_templates(stored: &[StoredSetup]) -> Vec<EarlierTemplates<'_>> {
    let mut seen = BTreeSet::new();
    let mut earlier = Vec::new();
    for StoredSetup { templates, folder, .. } in stored {
        if let Some(json) = templates
            && seen.insert((json, folder))
            && let Ok(templates) = serde_json::from_str(json)
        {
            earlier.push(EarlierTemplates { templates, folder: folder.as_deref() });
        }
    }
    earlier
}

/// The setups that would hold the same meetings as `setup`. Those that were read from the same folder
/// come first, since an experiment may compare two folders.
fn equivalents(setup: &Setup, earlier: &[EarlierTemplates]) -> impl Iterator<Item = Arc<Setup>> {
    let folder = setup.scenario.prompts.folder.as_ref().map(|path| path.to_string_lossy());
    let mut earlier: Vec<&EarlierTemplates> = earlier.iter().collect();
    earlier.sort_by_key(|other| other.folder != folder.as_deref());
    earlier.into_iter().filter_map(move |other| with_templates(setup, &other.templates))
}

/// The setup with other `templates`. Returns none if they are its own, or could give other
/// meetings.
fn with_templates(setup: &Setup, templates: &OwnTemplates) -> Option<Arc<Setup>> {
    let scenario = &*setup.scenario;
    let is_equivalent = *templates != scenario.prompts
        && templates.that_shape(scenario) == scenario.prompts.that_shape(scenario);
    is_equivalent.then(|| Setup::new(Arc::new(scenario.with_templates(templates.clone()))))
}
