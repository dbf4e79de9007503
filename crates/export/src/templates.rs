//! The templates of the exports that are HTML or XML. Each escapes the values that it is given.

use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde_json::Value;

const TEMPLATES: [(&str, &str); 2] = [
    ("plan.html", include_str!("../templates/plan.html")),
    ("plan.xml", include_str!("../templates/plan.xml")),
];

pub(crate) fn render(name: &str, values: &Value) -> String {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.unwrap_or_default());
    // GPX allows no exponent in a coordinate.
    environment.add_function("degrees", |degrees: f64| format!("{degrees:.6}"));
    environment.set_loader(|name| {
        Ok(TEMPLATES.iter().find(|(own, _)| *own == name).map(|(_, text)| (*text).to_owned()))
    });
    let rendered =
        environment.get_template(name).and_then(|template| template.render(Serde(values)));
    rendered.expect("the tests render each bundled template")
}
