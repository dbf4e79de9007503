//! Access to environment variables.

/// The variable that holds the user's email address, which Wikimedia asks its callers to give.
pub const CONTACT_VARIABLE: &str = "TOURMEET_CONTACT";

/// Looks up an environment variable. The caller supplies this, so that keys which are held only in
/// memory, and the addresses of a test's servers, can stand in for the real environment.
pub type Variables = dyn Fn(&str) -> Option<String> + Send + Sync;
