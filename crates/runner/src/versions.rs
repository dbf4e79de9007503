//! The versions of the parts that shape a meeting. `build/main.rs` works them out.

use tourmeet_store::Versions;

pub(crate) fn of_this_build() -> Versions {
    Versions {
        program: env!("CARGO_PKG_VERSION").into(),
        engine: env!("TOURMEET_ENGINE_VERSION").into(),
        checker: env!("TOURMEET_CHECKER_VERSION").into(),
        rules: env!("TOURMEET_RULES_VERSION").into(),
        prompts: env!("TOURMEET_PROMPTS_VERSION").into(),
    }
}

/// Which parts had another version than this build's when an event was logged.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ChangedParts {
    pub checker: bool,
    pub rules: bool,
    pub prompts: bool,
}

impl ChangedParts {
    pub(crate) fn since(then: &Versions) -> Self {
        let now = of_this_build();
        Self {
            checker: then.checker != now.checker,
            rules: then.rules != now.rules,
            prompts: then.prompts != now.prompts,
        }
    }
}
