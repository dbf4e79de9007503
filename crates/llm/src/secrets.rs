//! Keeping keys out of what is stored. Servers echo them, and whatever a server sends is stored.

use reqwest::Url;

/// Shorter values are placeholders, and blanking them out would mangle ordinary words.
const SHORTEST_SECRET: usize = 8;
const BLANK: &str = "[key]";

/// Every value that an endpoint is sent and that must not be repeated.
#[derive(Default)]
pub(crate) struct Secrets {
    /// The secrets, longest first, so that one which contains another is blanked out whole.
    values: Vec<String>,
}

impl Secrets {
    pub(crate) fn add(&mut self, value: &str) {
        // A server may quote `Bearer KEY` with or without its first word.
        let last_word = value.rsplit(' ').next().unwrap_or(value);
        for secret in [value, last_word] {
            if secret.len() >= SHORTEST_SECRET {
                self.values.push(secret.to_owned());
            }
        }
        self.values.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    /// Adds the URL's password and the values in its query, except for Azure's `api-version`.
    pub(crate) fn add_from_address(&mut self, address: &Url) {
        self.add(address.password().unwrap_or_default());
        let as_written = address.query().unwrap_or_default().split('&');
        for ((name, decoded), pair) in address.query_pairs().zip(as_written) {
            if name != "api-version" {
                self.add(&decoded);
                self.add(pair.split_once('=').map_or(pair, |(_, value)| value));
            }
        }
    }

    /// Blanks out every secret. This is for a server's error messages.
    pub(crate) fn redact_all(&self, text: String) -> String {
        self.values.iter().fold(text, blank_out)
    }

    /// Blanks out only the secrets that look random. This is for a model's reply: local servers are
    /// often given a key such as `anything`, and a model that says that word must keep it. A model
    /// is never shown a key, so a random one in its reply was put there by the server.
    pub(crate) fn redact_random(&self, text: String) -> String {
        self.values.iter().filter(|secret| looks_random(secret)).fold(text, blank_out)
    }
}

fn blank_out(text: String, secret: &String) -> String {
    if !text.contains(secret) && !secret.contains('/') {
        return text;
    }
    // Some JSON writers escape each slash.
    text.replace(secret, BLANK).replace(&secret.replace('/', "\\/"), BLANK)
}

/// Whether a model could not say this by chance: it is one long run of characters, or a shorter
/// one that mixes letters and digits.
fn looks_random(secret: &str) -> bool {
    let is_mixed = secret.contains(|c: char| c.is_ascii_digit())
        && secret.contains(|c: char| c.is_ascii_alphabetic());
    !secret.contains(' ') && secret.len() >= if is_mixed { 10 } else { 20 }
}
