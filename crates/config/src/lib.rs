//! The user's own config and environment: endpoints, keys and prices.

mod extras;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rust_decimal::Decimal;
use tourmeet_core::{
    Currency, Money, Unreadable, names, parse_decimal, parse_seconds, refuse_ambiguous_comma,
};
use tourmeet_document::{self as document, Diagnostics, Field, KeyReader, Problem, Problems};
use tourmeet_llm::{
    BUNDLED_PRICES, Caps, EndpointSettings, ModelName, Models, Price, provider_names,
};
use tourmeet_search::Searches;

const DEAREST: u32 = 100_000;

/// How models and search providers are reached. Nothing in it comes from a scenario.
pub struct Config {
    #[doc(hidden)]
    pub models: Models,
    #[doc(hidden)]
    pub searches: Searches,
    /// The models that the file lists for `doctor`.
    #[doc(hidden)]
    pub listed: Vec<String>,
    path: Option<PathBuf>,
    contents: Contents,
    /// Typed in, by the variable that each stands for.
    keys: BTreeMap<String, String>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|v| !v.is_empty())
}

#[derive(Clone, Default)]
struct Contents {
    endpoints: BTreeMap<String, EndpointSettings>,
    prices: BTreeMap<String, Price>,
    listed: Vec<String>,
}

impl Config {
    /// Reads `path`, or else the file in `TOURMEET_CONFIG`, or else the usual file if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self, Problems> {
        let named =
            path.map(PathBuf::from).or_else(|| variable("TOURMEET_CONFIG").map(PathBuf::from));
        let path = named.or_else(|| Self::usual_path().filter(|path| path.exists()));
        let mut contents = Contents::default();
        contents.read("prices.toml", BUNDLED_PRICES)?;
        if let Some(path) = &path {
            contents.read(&path.display().to_string(), &document::read_text(path)?)?;
        }
        Ok(Self::new(contents, path, BTreeMap::new()))
    }

    fn new(contents: Contents, path: Option<PathBuf>, keys: BTreeMap<String, String>) -> Self {
        let (Contents { endpoints, prices, listed }, typed) = (contents.clone(), keys.clone());
        let variables =
            Arc::new(move |name: &str| typed.get(name).cloned().or_else(|| variable(name)));
        let models = Models::new(variables.clone(), endpoints, prices);
        Self { models, searches: Searches::new(variables), listed, path, contents, keys }
    }

    /// Each variable that may hold a key, and whether there is one.
    #[doc(hidden)]
    pub fn keys(&self) -> Vec<(String, bool)> {
        let own = self.contents.endpoints.values().filter_map(|own| own.key_variable.as_deref());
        let single = tourmeet_search::key_variables()
            .map(|name| vec![name])
            .chain(own.map(|name| vec![name]));
        let mut keys = Vec::new();
        for names in
            tourmeet_llm::key_variables().map(|names| -> Vec<&str> { names.into() }).chain(single)
        {
            let is_set = |name: &&str| self.keys.contains_key(*name) || variable(name).is_some();
            let key = (names[0].to_owned(), names.iter().any(is_set));
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// The same, with a key that is held in memory alone; an empty one forgets it. None if `name`
    /// is not among [`Self::keys`], so that no address can be set this way.
    #[doc(hidden)]
    pub fn with_key(&self, name: &str, key: &str) -> Option<Self> {
        self.keys().iter().find(|(known, _)| known == name)?;
        let mut keys = self.keys.clone();
        keys.insert(name.into(), key.trim().into());
        keys.retain(|_, key| !key.is_empty());
        Some(Self::new(self.contents.clone(), self.path.clone(), keys))
    }

    /// The config's own models, and then those that have a price.
    #[doc(hidden)]
    pub fn model_names(&self) -> Vec<&String> {
        let priced = self.contents.prices.keys().filter(|name| !name.contains('*'));
        self.listed.iter().chain(priced).collect()
    }

    /// `tourmeet/config.toml` under `XDG_CONFIG_HOME`, or else under `~/.config`.
    #[doc(hidden)]
    pub fn usual_path() -> Option<PathBuf> {
        let folder =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = || folder("HOME").or_else(|| folder("USERPROFILE"));
        Some(
            folder("XDG_CONFIG_HOME")
                .or_else(|| Some(home()?.join(".config")))?
                .join("tourmeet/config.toml"),
        )
    }

    /// The file that was read, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// A commented file to start from, with the bundled prices.
    #[doc(hidden)]
    pub fn starter() -> String {
        // Commented out, so that a copy does not hide the prices of later releases.
        let prices = BUNDLED_PRICES.replace("\n\"", "\n# \"");
        include_str!("../starter.toml").to_owned() + &prices
    }

    /// A cap on cost cannot be kept without a price.
    #[doc(hidden)]
    pub fn check_price(&self, model: &str, caps: Caps) -> Result<(), String> {
        let fix =
            "add one under [prices] in your config (`tourmeet init config`), or use --max-tokens";
        match caps.cost.is_some() && self.price(model).is_none() {
            true => Err(format!("{model} has no price, which --max-cost needs; {fix}")),
            false => Ok(()),
        }
    }

    #[doc(hidden)]
    pub fn price(&self, model: &str) -> Option<Price> {
        self.models.price(&model.parse().ok()?)
    }
}

impl Contents {
    fn read(&mut self, file: &str, text: &str) -> Result<Vec<Problem>, Problems> {
        let (root, report) = (document::parse(file, text)?, Diagnostics::new(file));
        self.read_top(&report.root(&root).table("at the top of the file"), text);
        report.finish()
    }

    fn read_top(&mut self, top: &KeyReader, text: &str) {
        let pairs = |key| top.get(key).map(|table| table.pairs()).unwrap_or_default();
        for (name, field) in pairs("endpoints") {
            let typed_body = || extras::typed_body(text, name);
            let name = name.to_lowercase();
            if name.is_empty() || name.contains('/') || name == "rules" {
                field.fault("cannot name an endpoint; use a plain word");
            }
            self.endpoints.insert(name.clone(), endpoint(&name, &field, typed_body));
        }
        for (name, field) in pairs("prices") {
            if let Err(error) = name.parse::<ModelName>() {
                field.fault(error);
            }
            self.prices.extend(price(&field).map(|price| (name.to_lowercase(), price)));
        }
        let listed = top.get("models").map(|list| list.list()).unwrap_or_default();
        self.listed
            .extend(listed.iter().filter_map(Field::parse).map(|name: ModelName| name.to_string()));
    }
}

fn endpoint(
    name: &str,
    field: &Field,
    typed_body: impl FnOnce() -> Option<serde_json::Value>,
) -> EndpointSettings {
    let (table, providers) = (field.table("in an endpoint"), provider_names());
    let mut settings = EndpointSettings::default();
    table.set("provider", &mut settings.provider, |field| {
        field.read(|typed| {
            names::choose(typed, &providers, "a provider").map(|at| Some(providers[at].into()))
        })
    });
    settings.url = table.get_any(&["url", "base_url"]).and_then(|url| url.text()).map(String::from);
    // What stands here by mistake is likely a key, so it is never quoted back.
    table.set("key_variable", &mut settings.key_variable, |field| {
        let is_name = |text: &&str| {
            text.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
        };
        let variable = field.text().filter(is_name);
        if variable.is_none() {
            field.fault(
                "must be the name of an environment variable, in capitals, and not the key itself",
            );
        }
        Some(variable.map(String::from))
    });
    table.set("json", &mut settings.json, Field::parse);
    table.set("max_concurrency", &mut settings.max_concurrency, |f| f.whole(1..=100_000).map(Some));
    table.set("timeout", &mut settings.timeout, |field| field.read(duration));
    table.set("max_retries", &mut settings.max_retries, |field| field.whole(0..=1_000));
    table.set("retry_wait", &mut settings.retry_wait, |field| field.read(duration));
    settings.extras = extras::read(&table, typed_body);
    let is_provider = providers.contains(&name);
    if !is_provider && (table.get("provider").is_none() || settings.url.is_none()) {
        field.fault(format!("needs a `url`, and a `provider` from: {}", providers.join(", ")));
    }
    if is_provider && settings.provider.as_ref().is_some_and(|other| other != name) {
        field.fault("has another provider's name; give it one of its own");
    }
    settings
}

/// A bare number is seconds, and may have a fraction.
fn duration(typed: &str) -> Result<Duration, Unreadable> {
    let bare =
        parse_decimal(typed.trim_end_matches(['s', ' '])).ok().and_then(|n| f64::try_from(n).ok());
    let seconds = bare.map_or_else(|| parse_seconds(typed).map(f64::from), Ok)?;
    let usable = seconds > 0.0 && seconds <= 86_400.0;
    usable
        .then(|| Duration::from_secs_f64(seconds))
        .ok_or_else(|| Unreadable::new(typed, "is not above 0 and at most a day"))
}

fn price(field: &Field) -> Option<Price> {
    let table = field.table("in a price");
    let dollars = |key| table.get(key).and_then(|field| field.read(dollars_a_million));
    let (cached, cache_write) = (dollars("cached"), dollars("cache_write"));
    if ["input", "output"].map(|key| table.get(key).is_none()).contains(&true) {
        field.fault("needs `input` and `output`, in US dollars for a million tokens");
    }
    let mut price = Price::default();
    (price.input, price.output) = dollars("input").zip(dollars("output"))?;
    (price.cached, price.cache_write) =
        (cached.unwrap_or(price.input), cache_write.unwrap_or(price.input));
    Some(price)
}

fn dollars_a_million(typed: &str) -> Result<Decimal, Unreadable> {
    // Prices often have three decimals, which as money could be thousands.
    let exact = refuse_ambiguous_comma(typed)?.trim_start_matches('$').parse::<Decimal>().ok();
    let money = exact
        .map_or_else(|| Money::parse(typed, Currency::USD), |n| Ok(Money::new(n, Currency::USD)))?;
    let usable =
        money.currency == Currency::USD && (Decimal::ZERO..=DEAREST.into()).contains(&money.amount);
    usable
        .then_some(money.amount)
        .ok_or_else(|| Unreadable::new(typed, format!("is not from 0 to {DEAREST} US dollars")))
}
