//! The kinds of place in OpenStreetMap that a visitor may want, with our tags for each.

/// One row of [`KINDS`].
pub(crate) struct Kind {
    pub key: &'static str,
    /// The values of `key`, with spaces between them.
    pub values: &'static str,
    /// The tags that such a place gets after its value, which is its first tag.
    pub tags: &'static str,
    /// The minutes that a visit usually takes. OpenStreetMap does not record this.
    pub stay: Option<u32>,
}

const fn kind(key: &'static str, values: &'static str, tags: &'static str, stay: u32) -> Kind {
    Kind { key, values, tags, stay: if stay == 0 { None } else { Some(stay) } }
}

/// A place that has several kinds, such as a museum with a cafe, is taken for the first.
#[rustfmt::skip]
pub(crate) const KINDS: &[Kind] = &[
    kind("tourism", "museum", "culture", 90),
    kind("tourism", "gallery", "art|culture", 45),
    kind("tourism", "zoo aquarium", "nature|family", 150),
    kind("tourism", "theme_park", "family", 240),
    kind("amenity", "restaurant", "meal", 75),
    kind("amenity", "fast_food food_court", "meal", 30),
    kind("tourism", "hotel hostel guest_house motel apartment chalet camp_site", "lodging", 0),
    kind("historic", "castle palace fort citadel manor monastery", "history|architecture", 75),
    kind("historic", "ruins archaeological_site ship", "history", 45),
    kind("amenity", "place_of_worship", "architecture", 25),
    kind("amenity", "cafe", "", 35),
    kind("amenity", "ice_cream", "sweets", 20),
    kind("amenity", "bar pub biergarten nightclub", "nightlife", 60),
    kind("amenity", "marketplace", "shopping|food", 45),
    kind("amenity", "arts_centre planetarium", "culture", 60),
    kind("amenity", "theatre cinema casino", "show", 120),
    kind("amenity", "public_bath", "wellness", 90),
    kind("amenity", "library", "quiet", 30),
    kind("leisure", "park garden", "nature", 30),
    kind("leisure", "nature_reserve", "nature", 90),
    kind("leisure", "water_park sauna", "wellness", 120),
    kind("natural", "beach", "nature|water", 90),
    kind("tourism", "viewpoint", "view", 20),
    kind("tourism", "artwork", "art", 10),
    kind("historic", "monument city_gate tower building church", "history", 15),
    kind("historic", "memorial", "history", 10),
    kind("amenity", "fountain", "", 10),
    kind("man_made", "lighthouse windmill", "", 20),
    kind("shop", "mall department_store", "shopping", 60),
    kind("shop", "bakery pastry confectionery chocolate", "sweets", 15),
    kind("tourism", "attraction", "", 45),
];

/// The keys that say what a thing is.
pub(crate) const KIND_KEYS: [&str; 7] =
    ["tourism", "amenity", "historic", "leisure", "natural", "man_made", "shop"];

impl Kind {
    pub(crate) fn matches(&self, key: &str, value: &str) -> bool {
        key == self.key && self.values.split(' ').any(|known| known == value)
    }
}
