//! Reads the keys that may be set for one participant, or under `settings` for everyone.

use std::collections::BTreeMap;

use tourmeet_agents::{ModelSettings, check_system_prompt};
use tourmeet_core::AgentKind;
use tourmeet_document::{Field, KeyReader};

use crate::Participant;

#[derive(Clone)]
pub(super) struct SeatOptions<'a> {
    pub agent: Option<AgentKind>,
    pub model: Option<Field<'a>>,
    pub helpers: BTreeMap<&'static str, Field<'a>>,
    pub model_settings: ModelSettings,
    pub seed: Option<u32>,
    pub max_steps: u32,
    pub web_search: Option<bool>,
}

impl Default for SeatOptions<'_> {
    fn default() -> Self {
        Self {
            agent: None,
            model: None,
            helpers: BTreeMap::new(),
            model_settings: ModelSettings::default(),
            seed: None,
            max_steps: Participant::DEFAULT_MAX_STEPS,
            web_search: None,
        }
    }
}

impl<'a> SeatOptions<'a> {
    pub(super) fn overlaid_with(mut self, table: &KeyReader<'a>) -> Self {
        self.model = table.get_any(&["model_name", "model"]).or(self.model);
        self.helpers
            .extend(Participant::HELPERS.iter().filter_map(|key| Some((*key, table.get(key)?))));
        table.set("agent", &mut self.agent, |field| field.parse().map(Some));
        table.set("seed", &mut self.seed, |field| field.whole(0..=u32::MAX).map(Some));
        table.set("max_steps", &mut self.max_steps, |field| field.whole(1..=100));
        table.set("web_search", &mut self.web_search, |field| field.flag().map(Some));
        let model = &mut self.model_settings;
        table.set("temperature", &mut model.temperature, |field| field.number(0.0..=2.0).map(Some));
        table
            .set("max_tokens", &mut model.max_tokens, |field| field.whole(1..=1_000_000).map(Some));
        table.set("max_context_length", &mut model.max_context_length, |f| {
            f.whole(512..=100_000_000)
        });
        table.set("max_message_length", &mut model.max_message_length, |f| f.whole(40..=100_000));
        table.set("max_stops", &mut model.max_stops, |field| field.whole(1..=50));
        table.set("reasoning_effort", &mut model.reasoning_effort, |field| field.parse().map(Some));
        table.set("system_prompt", &mut model.system_prompt, |field| {
            let text = field.text()?;
            check_system_prompt(text).into_iter().for_each(|unknown| field.notice(unknown));
            Some(Some(text.replace("\r\n", "\n")))
        });
        table.set("prompt_layout", &mut model.prompt_layout, Field::parse);
        table.set("deliberation", &mut model.deliberation, Field::parse);
        read_context(table, model);
        self
    }
}

fn read_context(table: &KeyReader, model: &mut ModelSettings) {
    table.set("context_mode", &mut model.context_mode, Field::parse);
    table.set("fixed_turns_count", &mut model.fixed_turns_count, |f| f.whole(1..=100_000));
    table
        .set("auto_compact_threshold", &mut model.auto_compact_threshold, |f| f.number(0.05..=1.0));
    table.set("auto_compact_target", &mut model.auto_compact_target, |f| f.number(0.01..=1.0));
    table.set("compact_recent_ratio", &mut model.compact_recent_ratio, |f| f.number(0.0..=1.0));
    let target = model.auto_compact_target;
    let threshold = model.auto_compact_threshold;
    let stated = table.get("auto_compact_target").or_else(|| table.get("auto_compact_threshold"));
    if let Some(field) = stated.filter(|_| target >= threshold) {
        field.fault(format!(
            "the target ({target}) must be below the threshold ({threshold}); lower `auto_compact_target`"
        ));
    }
}
