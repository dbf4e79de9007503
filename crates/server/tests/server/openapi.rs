//! The OpenAPI document. Programs are written against it, so a line that leaves one of these
//! snapshots is a break.

use crate::site::Site;

#[tokio::test]
async fn the_routes_and_schemas_stand() {
    let document = Site::start().await.get("openapi.json").await;
    let parts = [("routes", &document["paths"]), ("schemas", &document["components"]["schemas"])];
    for (name, part) in parts {
        let text = format!("{part:#}");
        insta::assert_snapshot!(name, text);
    }
}

#[tokio::test]
async fn the_openapi_document_names_every_route_and_defines_what_it_refers_to() {
    let document = Site::start().await.get("openapi.json").await;
    let operations = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods
            .as_object()
            .unwrap()
            .iter()
            .map(move |(method, one)| format!("{method} {path}: {}", one["summary"]))
    });
    insta::assert_snapshot!(operations.collect::<Vec<_>>().join("\n"));
    for reference in document.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "{name}");
    }
}
