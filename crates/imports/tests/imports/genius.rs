//! `import genius`.

use serde_json::json;
use tourmeet_imports::genius;

use crate::{describe, folder};

const DOMAIN: &str = r#"<negotiation_template><utility_space><objective index="0" name="root">
  <issue index="1" name="Colour" type="discrete"><item index="1" value="Red"/><item index="2" value="Blue &amp; white"/></issue>
  <issue index="2" name="Years" type="integer" lowerbound="1" upperbound="3"/>
</objective></utility_space></negotiation_template>"#;
const BUYER: &str = r#"<utility_space><objective index="0" name="root">
  <issue index="1" name="Colour">
    <item index="1" value="Red" evaluation="2"/><item index="2" value="Blue &amp; white" evaluation="8"/>
  </issue>
  <issue index="2" name="Years"><evaluator ftype="linear" offset="-0.5" slope="0.5"/></issue>
  <weight index="1" value="0.25"/><weight index="2" value="0.75"/>
</objective><reservation value="0.3"/><discount_factor value="0.9"/></utility_space>"#;
const NOT_ADDITIVE: &str =
    r#"<utility_space><utility><ufun type="PlainUfun"/></utility></utility_space>"#;

#[test]
fn additive_profiles_are_scaled_as_genius_does_and_what_is_left_out_is_named() {
    let seller = BUYER.replace("\"8\"", "\"1\"").replace("0.9", "1.0");
    let folder = folder(&[
        ("bikes/domain.xml", DOMAIN),
        ("bikes/buyer.xml", BUYER),
        ("bikes/seller.xml", &seller),
        ("bikes/dealer.xml", NOT_ADDITIVE),
    ]);
    let imported = genius(&folder.path().join("bikes")).unwrap();
    let values = json!({
        "Colour": {"Red": 0.25, "Blue & white": 1.0},
        "Years": {"1": 0.0, "2": 0.5, "3": 1.0},
    });
    let buyer =
        json!({"weights": {"Colour": 0.25, "Years": 0.75}, "values": values, "reservation": 0.3});
    assert_eq!(imported.scenarios[0]["participants"][0]["profile"], buyer);
    insta::assert_snapshot!(imported.notes.join("\n"));
    assert_eq!(genius(folder.path()).unwrap().scenarios, imported.scenarios);
}

#[test]
fn a_folder_that_is_no_domain_is_refused_with_the_cause() {
    let deep = "<a>".repeat(100);
    let told = [&BUYER[..150], &deep, NOT_ADDITIVE].map(|second| {
        let folder = folder(&[("domain.xml", DOMAIN), ("a.xml", BUYER), ("b.xml", second)]);
        describe(&genius(folder.path()).unwrap_err(), &folder)
    });
    insta::assert_snapshot!(told.join("\n"));
}
