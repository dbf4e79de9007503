//! How much a person wants to go to a place, and how that wears off with more of the same kind.

use smallvec::SmallVec;

use crate::Profile;

/// The interest of a place about which a profile says nothing.
pub(super) const BASE_INTEREST: f64 = 0.2;
/// A place's interest is multiplied by this for each better place of its kind in the day.
const SAME_KIND_FACTOR: f64 = 0.6;

/// A place's kind and its interest. Kinds are counted from 1, which leaves 0 for an unlisted place.
pub(super) type KindAndInterest = (usize, f64);
pub(super) const NO_KIND: usize = 0;

/// The interest of a place to which some of the names in a profile's `likes` apply.
pub(super) fn interest(profile: &Profile, applies: impl Fn(&str) -> bool) -> f64 {
    let liking: f64 = profile.likes.iter().filter(|(name, _)| applies(name)).map(|l| l.1).sum();
    (BASE_INTEREST + liking).clamp(-1.0, 1.2)
}

/// Keeps the entries ordered by kind, and within a kind by falling interest. A day has few stops,
/// so this is quicker than sorting them.
#[inline]
pub(super) fn insert_in_order(entries: &mut SmallVec<[KindAndInterest; 16]>, new: KindAndInterest) {
    entries.push(new);
    let entries = &mut entries[..];
    let is_later = |old: KindAndInterest| (old.0, new.1) > (new.0, old.1);
    let mut at = entries.len() - 1;
    while at > 0 && is_later(entries[at - 1]) {
        entries.swap(at, at - 1);
        at -= 1;
    }
}

/// Each interest, reduced for every greater one of the same kind on its day, if the places of each
/// kind are spread evenly over so many `days`. A negative interest always counts in full.
#[inline]
pub(super) fn diminished(in_order: &[KindAndInterest], days: u32) -> impl Iterator<Item = f64> {
    let mut previous_kind = NO_KIND;
    let mut share = 1.0;
    let mut days_left = days;
    in_order.iter().map(move |&(kind, interest)| {
        if kind == NO_KIND || kind != previous_kind {
            (previous_kind, share, days_left) = (kind, 1.0, days);
        } else if days_left == 0 {
            (share, days_left) = (share * SAME_KIND_FACTOR, days);
        }
        days_left -= 1;
        interest.min(interest * share)
    })
}
