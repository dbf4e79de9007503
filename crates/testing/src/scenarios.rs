//! Scenario files, in TOML, that the tests of several crates use.

/// Two people who are best served by trading one issue for the other.
pub const DINNER: &str = r#"
issues = [{ name = "food", options = ["pizza", "sushi", "curry"] }, { name = "film", options = ["comedy", "horror"] }]
settings.enable_post_eval = false
[[participants]]
name = "Ana"
role = "facilitator"
profile = { weights = { food = 0.8, film = 0.2 }, values = { food = { pizza = 1, sushi = 0, curry = 0.5 }, film = { comedy = 1, horror = 0 } } }
[[participants]]
name = "Ben"
profile = { weights = { food = 0.3, film = 0.7 }, values = { food = { pizza = 0, sushi = 1, curry = 0.5 }, film = { comedy = 0, horror = 1 } } }
"#;

/// A short rule-based tour, whose values are typed in several ways.
pub const HILLS: &str = r#"
title = "Hills"
places = "lisbon"
constraints = { travel_date = 2027-04-17, start = 09:00:00, end = 17.30, budget = 60 }
settings = { voting_rule = { name = "least_misery", floor = 3 }, max_turns = 2, balanced_turns = false }
participants = [
    { name = "Zoë", tone = "dry", profile = { economy = 0.5, vetoes = ["zoo"] } },
    { name = "Li", profile = { economy = 0.5, vetoes = ["zoo"] } },
]
"#;
