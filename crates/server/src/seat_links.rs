//! The links with which a host invites each person to their own seat.
//!
//! A link's key names a meeting and a seat, and is signed with the server's token. So nothing is stored,
//! and a new token withdraws every link.

use axum::http::Method;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use subtle::ConstantTimeEq;
use tourmeet_runner::SeatId;

/// The seat that a request is confined to.
#[derive(Debug, Clone)]
pub(crate) struct SeatLink {
    pub meeting_id: String,
    pub seat: SeatId,
}

/// Makes the keys of links, and checks them.
#[derive(Clone)]
pub(crate) struct LinkSigner(Hmac<Sha256>);

impl LinkSigner {
    /// With no token anyone can make a key, just as anyone can use the rest of the server.
    pub(crate) fn new(token: Option<&str>) -> Self {
        Self(
            Hmac::new_from_slice(token.unwrap_or_default().as_bytes()).expect("any length will do"),
        )
    }

    pub(crate) fn key(&self, SeatLink { meeting_id, seat }: &SeatLink) -> String {
        let named = format!("{meeting_id}.{}", seat.0);
        let signature = self.0.clone().chain_update(&named).finalize().into_bytes();
        let signature: String = signature[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{named}.{signature}")
    }

    /// The link that a key stands for, unless the key was not made here.
    pub(crate) fn read(&self, key: &str) -> Option<SeatLink> {
        let mut parts = key.split('.');
        let link = SeatLink {
            meeting_id: parts.next()?.into(),
            seat: SeatId(parts.next()?.parse().ok()?),
        };
        bool::from(self.key(&link).as_bytes().ct_eq(key.as_bytes())).then_some(link)
    }
}

impl SeatLink {
    /// This is a list of what is allowed, so that a new route is closed to links until it is added.
    pub(crate) fn allows(&self, method: &Method, path: &str) -> bool {
        let Self { meeting_id, seat: SeatId(seat) } = self;
        let route = path.strip_prefix(&format!("/api/meetings/{meeting_id}"));
        let own_route = route.and_then(|route| route.strip_prefix(&format!("/seats/{seat}")));
        match *method {
            Method::GET => {
                matches!(route, Some("" | "/state" | "/events" | "/export" | "/editable-plan"))
                    || own_route == Some("/suggested-plan")
                    || path == format!("/meetings/{meeting_id}")
                    || path.starts_with("/assets/")
            }
            Method::POST => {
                route == Some("/plan-checks")
                    || matches!(own_route, Some("/moves" | "/skip-rating"))
            }
            _ => false,
        }
    }
}
