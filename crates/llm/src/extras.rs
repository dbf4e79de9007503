//! What the user's config adds to an endpoint's requests, and what it takes from them.

use std::fmt;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::{Map, Value, json};
use tourmeet_core::chat::{ChatRequest, Sampling};
use tourmeet_core::names;

use crate::adapters::SettingPaths;
use crate::secrets::Secrets;
use crate::variables::Variables;

/// The fields that hold the prompt. The config may not change them, because the stored prompt would
/// then differ from what was sent.
const PROMPT_FIELDS: &[&str] = &["messages", "system", "contents", "systemInstruction"];
const PARTS_OF_A_MESSAGE: &[&str] = &["role", "content", "parts", "text"];

/// The HTTP client sets these to match the bytes that it sends and can read.
const FRAMING_HEADERS: &[&str] =
    &["content-length", "transfer-encoding", "content-encoding", "accept-encoding"];

/// Any header may carry a credential, so a value is shown only if its header is known not to.
const PUBLIC_HEADERS: &[&str] = &[
    "anthropic-beta",
    "anthropic-version",
    "http-referer",
    "openai-beta",
    "user-agent",
    "x-openrouter-title",
    "x-title",
];

/// A field holds a credential if its name, in lower case and without punctuation, ends with one of
/// these.
const SECRET_FIELDS: &[&str] =
    &["apikey", "accesskey", "secretkey", "secret", "password", "authorization", "token"];
const HIDDEN: &str = "[hidden]";

/// An endpoint's `extra_body`, `headers` and `omit`.
///
/// The error of each public method completes a sentence that starts with the config's key. It never
/// quotes a value, which may be a secret.
#[derive(Clone, Default, PartialEq)]
pub struct Extras {
    body: Map<String, Value>,
    /// Each value may name environment variables, as `${NAME}`.
    headers: Vec<(HeaderName, String)>,
    /// The fields to leave out, each as a path of keys.
    omitted: Vec<Vec<String>>,
}

impl fmt::Debug for Extras {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Extras({:?})", self.shown(&mut Secrets::default()))
    }
}

impl Extras {
    /// Merges `value` into every request under `key`, unless that holds the prompt or the model.
    pub fn add_to_body(&mut self, key: &str, value: Value) -> Result<(), String> {
        if PROMPT_FIELDS.contains(&key) {
            return Err("would replace the prompt; use `system_prompt` or a template".into());
        }
        if key == "model" {
            return Err("would hide which model was called; name it with --model".into());
        }
        self.body.insert(key.to_owned(), value);
        Ok(())
    }

    /// Adds a header to every request. `value` may name environment variables, as `${NAME}`.
    pub fn add_header(&mut self, name: &str, value: &str) -> Result<(), String> {
        let name: HeaderName =
            name.parse().map_err(|_| "is not a header's name; use letters, digits and dashes")?;
        if FRAMING_HEADERS.contains(&name.as_str()) {
            return Err("is set by the HTTP client; remove it".into());
        }
        if self.headers.iter().any(|(earlier, _)| *earlier == name) {
            return Err("is given twice; keep one".into());
        }
        let example = fill_in(value, |_| Ok(String::new()))?;
        if header_value(&example).is_none() {
            return Err("has a line break or another character that a header cannot hold".into());
        }
        self.headers.push((name, value.to_owned()));
        Ok(())
    }

    /// Leaves a field out of every request. `path` has dots between its keys, and where it meets a
    /// list, the rest of it applies to every item.
    pub fn omit(&mut self, path: &str) -> Result<(), String> {
        let keys: Vec<&str> = path.split('.').collect();
        if keys.contains(&"") {
            return Err("is not a field; write it like \"seed\" or \"options.num_ctx\"".into());
        }
        let is_prompt = PROMPT_FIELDS.contains(&keys[0])
            && keys[1..].iter().all(|key| PARTS_OF_A_MESSAGE.contains(key));
        if is_prompt {
            return Err("would leave out the prompt; remove it".into());
        }
        self.omitted.push(keys.into_iter().map(String::from).collect());
        Ok(())
    }

    pub(crate) fn has_headers(&self) -> bool {
        !self.headers.is_empty()
    }

    /// Adds the headers, in place of any of the same name. The error completes a sentence that
    /// starts with the model's name.
    pub(crate) fn set_headers(
        &self,
        headers: &mut HeaderMap,
        variables: &Variables,
        secrets: &mut Secrets,
    ) -> Result<(), String> {
        for (name, template) in &self.headers {
            let text = fill_in(template, |variable| {
                let value = variables(variable)
                    .ok_or_else(|| format!("needs its `{name}` header; set {variable}"))?;
                secrets.add(&value);
                Ok(value)
            })?;
            let value = header_value(&text).ok_or_else(|| {
                format!("has an odd character in its `{name}` header; copy its variable again")
            })?;
            if !PUBLIC_HEADERS.contains(&name.as_str()) {
                secrets.add(&text);
            }
            headers.insert(name, value);
        }
        Ok(())
    }

    /// The JSON that is stored with each call, or `None` if there are no extras. Credentials are
    /// hidden in it, and are added to `secrets`.
    pub(crate) fn shown(&self, secrets: &mut Secrets) -> Option<String> {
        let mut shown = Map::new();
        if !self.body.is_empty() {
            let mut body = Value::Object(self.body.clone());
            hide_credentials(&mut body, secrets);
            shown.insert("extra_body".into(), body);
        }
        if !self.headers.is_empty() {
            let headers = self.headers.iter().map(|(name, template)| {
                let is_public = PUBLIC_HEADERS.contains(&name.as_str());
                (name.as_str(), if is_public { template.as_str() } else { HIDDEN })
            });
            shown.insert("headers".into(), headers.collect());
        }
        if !self.omitted.is_empty() {
            shown.insert("omit".into(), self.omitted.iter().map(|path| path.join(".")).collect());
        }
        (!shown.is_empty()).then(|| secrets.redact_random(json!(shown).to_string()))
    }

    /// Changes a request's body. Fields are omitted before the extra ones are merged in, so that
    /// the two settings together can replace a whole table.
    pub(crate) fn apply(&self, body: &mut Value, setting_paths: &SettingPaths) {
        for path in self.omitted_paths(setting_paths) {
            remove(body, &path);
        }
        if let Value::Object(body) = body {
            merge(body, &self.body);
        }
    }

    /// The settings as [`Self::apply`] leaves them.
    pub(crate) fn sampling_sent(&self, asked: Sampling, setting_paths: &SettingPaths) -> Sampling {
        let whole_number = |value: &Value| u32::try_from(value.as_u64()?).ok();
        let effort = |value: &Value| value.as_str()?.parse().ok();
        let max_tokens = self.setting(setting_paths.max_tokens, None, setting_paths, whole_number);
        Sampling {
            max_tokens: max_tokens.unwrap_or(asked.max_tokens),
            seed: self.setting(setting_paths.seed, asked.seed, setting_paths, whole_number),
            temperature: self.setting(
                setting_paths.temperature,
                asked.temperature,
                setting_paths,
                Value::as_f64,
            ),
            context_length: self.setting(
                setting_paths.context_length,
                asked.context_length,
                setting_paths,
                whole_number,
            ),
            reasoning_effort: self.setting(
                setting_paths.effort,
                asked.reasoning_effort,
                setting_paths,
                effort,
            ),
        }
    }

    /// Updates `request` to match what [`Self::apply`] sent, since it is stored as the record of
    /// the call.
    pub(crate) fn correct_record(&self, request: &mut ChatRequest, setting_paths: &SettingPaths) {
        request.sampling = self.sampling_sent(request.sampling, setting_paths);
        if self.omits(setting_paths.schema, setting_paths) {
            request.schema = Value::Null;
        }
    }

    /// Whether a scenario's temperature never reaches the server.
    pub(crate) fn overrides_temperature(&self, setting_paths: &SettingPaths) -> bool {
        let is_overridden =
            |path: &&str| self.value_at(path).is_some() || self.omits(path, setting_paths);
        setting_paths.temperature.iter().any(is_overridden)
    }

    fn setting<T>(
        &self,
        candidates: &[&str],
        asked: Option<T>,
        setting_paths: &SettingPaths,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        match candidates.iter().find_map(|path| self.value_at(path)) {
            Some(value) => read(value),
            None => {
                asked.filter(|_| !candidates.iter().any(|path| self.omits(path, setting_paths)))
            }
        }
    }

    fn value_at(&self, path: &str) -> Option<&Value> {
        let mut keys = path.split('.');
        let first = self.body.get(keys.next()?)?;
        keys.try_fold(first, |value, key| value.get(key))
    }

    /// Whether `path`, or a table that it is in, is omitted.
    fn omits(&self, path: &str, setting_paths: &SettingPaths) -> bool {
        self.omitted_paths(setting_paths)
            .any(|omitted| path.split('.').take(omitted.len()).eq(omitted.iter().copied()))
    }

    /// The paths to omit. A bare `seed` or `temperature` means that setting, wherever this API
    /// keeps it.
    fn omitted_paths<'a>(
        &'a self,
        setting_paths: &'a SettingPaths,
    ) -> impl Iterator<Item = Vec<&'a str>> {
        self.omitted.iter().map(|path| {
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            let nested = match path[..] {
                ["seed"] => setting_paths.seed.first(),
                ["temperature"] => setting_paths.temperature.first(),
                _ => None,
            };
            nested.map_or(path, |nested| nested.split('.').collect())
        })
    }
}

/// Makes a header's value and marks it as sensitive, so that the HTTP client never logs it.
pub(crate) fn header_value(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(text).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// Replaces each `${NAME}` with the value of that variable.
fn fill_in(
    template: &str,
    mut value_of: impl FnMut(&str) -> Result<String, String>,
) -> Result<String, String> {
    const FIX: &str = "names a variable wrongly; write it like \"${MY_KEY}\"";
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let is_bare_variable = |word: &str| word.strip_prefix('$').is_some_and(is_name);
    if template.split(' ').any(is_bare_variable) {
        return Err(FIX.into());
    }
    let mut pieces = template.split("${");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').filter(|(name, _)| is_name(name)).ok_or(FIX)?;
        filled += &value_of(name)?;
        filled += rest;
    }
    Ok(filled)
}

fn hide_credentials(value: &mut Value, secrets: &mut Secrets) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| hide_credentials(item, secrets)),
        Value::Object(fields) => {
            for (name, field) in fields {
                let name = names::squash(name);
                if let Value::String(text) = field
                    && SECRET_FIELDS.iter().any(|end| name.ends_with(end))
                {
                    secrets.add(text);
                    *text = HIDDEN.into();
                } else {
                    hide_credentials(field, secrets);
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
}

fn remove(value: &mut Value, path: &[&str]) {
    match (value, path) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| remove(item, path)),
        (Value::Object(fields), [last]) => drop(fields.shift_remove(*last)),
        (Value::Object(fields), [first, rest @ ..]) => {
            if let Some(inner) = fields.get_mut(*first) {
                remove(inner, rest);
            }
        }
        _ => {}
    }
}

/// Tables are merged key by key, at any depth. Any other value replaces ours.
fn merge(ours: &mut Map<String, Value>, extra: &Map<String, Value>) {
    for (key, value) in extra {
        match (ours.get_mut(key), value) {
            (Some(Value::Object(ours)), Value::Object(extra)) => merge(ours, extra),
            _ => drop(ours.insert(key.clone(), value.clone())),
        }
    }
}
