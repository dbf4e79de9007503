//! What the clients of model servers and of search services both need.

use std::borrow::Cow;
use std::error::Error;
use std::net::IpAddr;

/// The length of a JSON escape such as `\u00e9`.
const ESCAPE_LENGTH: usize = 6;

/// Whether the host of a URL is this machine. A proxy would take such an address for its own.
pub fn is_this_machine(host: &str) -> bool {
    let host = host.trim_matches(['[', ']']).trim_end_matches('.');
    match host.parse::<IpAddr>().map(|address| address.to_canonical()) {
        Ok(address) => address.is_loopback() || address.is_unspecified(),
        Err(_) => host == "localhost" || host.ends_with(".localhost"),
    }
}

/// The innermost error, which is the one that says what happened.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

/// What to do, if a connection failed over the server's TLS certificate.
pub fn certificate_fix(cause: &str) -> Option<&'static str> {
    let cause = cause.to_lowercase();
    if !cause.contains("certificate") {
        return None;
    }
    Some(if cause.contains("expired") || cause.contains("not valid yet") {
        "its TLS certificate is out of date; renew it, or correct this machine's clock"
    } else if cause.contains("not valid for name") {
        "its TLS certificate is for another name; use the name that the certificate gives"
    } else {
        "the issuer of its TLS certificate is not trusted; set SSL_CERT_FILE to a PEM file \
         that holds the issuer's certificate"
    })
}

/// JSON text in which each escape for half of a surrogate pair has become U+FFFD.
///
/// JSON's grammar allows half a pair, and servers write one when a token ends inside an emoji. A
/// Rust string cannot hold it, so `serde_json` would refuse the whole text.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let code_unit_at = |at: usize| {
        let digits = json.get(at..at + ESCAPE_LENGTH)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut mended = Cow::Borrowed(json);
    let mut unread = 0;
    for (at, _) in json.match_indices('\\') {
        if at < unread {
            continue;
        }
        unread = at + 2;
        match (code_unit_at(at), code_unit_at(at + ESCAPE_LENGTH)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => unread = at + 2 * ESCAPE_LENGTH,
            (Some(0xd800..=0xdfff), _) => {
                mended.to_mut().replace_range(at..at + ESCAPE_LENGTH, "\\ufffd");
            }
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_names_and_addresses_are_this_machine() {
        for host in
            ["localhost", "gpu.localhost.", "127.8.0.1", "[::1]", "[::ffff:7f00:1]", "0.0.0.0"]
        {
            assert!(is_this_machine(host), "{host}");
        }
        for host in ["gpu-node", "10.0.0.1", "localhost.example.org", "127.0.0.1.example.org"] {
            assert!(!is_this_machine(host), "{host}");
        }
    }

    #[test]
    fn half_a_surrogate_pair_is_replaced_and_nothing_else_is() {
        for (json, meant) in [
            (r#""a \ud83d b""#, "a \u{fffd} b"),
            (r#""\uDE00\ud83d""#, "\u{fffd}\u{fffd}"),
            (r#""\ud83d\ud83d\ude00é""#, "\u{fffd}😀é"),
            (r#""\\ud83d \u00e9""#, "\\ud83d é"),
        ] {
            let read: String = serde_json::from_str(&without_lone_surrogates(json)).unwrap();
            assert_eq!(read, meant);
        }
    }

    #[test]
    fn each_fault_of_a_certificate_has_its_own_fix() {
        for (cause, fix) in [
            ("invalid peer certificate: UnknownIssuer", "SSL_CERT_FILE"),
            ("invalid peer certificate: certificate expired: verification time 2", "renew"),
            ("invalid peer certificate: certificate not valid for name \"a\"", "another name"),
        ] {
            assert!(certificate_fix(cause).unwrap().contains(fix), "{cause}");
        }
        assert_eq!(certificate_fix("Connection refused (os error 111)"), None);
    }
}
