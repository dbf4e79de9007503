//! Importing files, and asking mock services.

mod fetching;
mod formats;
mod merging;
mod routing;

use tourmeet_core::Currency;
use tourmeet_itinerary::Catalogue;
use tourmeet_places::{Import, ImportOptions, Imported};

/// Imports files, each given by its name and content. An error has no folder in it.
fn import_with(options: ImportOptions, files: &[(&str, &[u8])]) -> Result<Imported, String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let without_folder = |text: String| text.replace(&format!("{}/", folder.path().display()), "");
    let mut import = Import::new(options);
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::write(&path, content).expect("a writable folder");
        import
            .add_file(&path, &|_, _, _| {})
            .map_err(|problem| without_folder(problem.to_string()))?;
    }
    let mut imported =
        import.finish(&|_, _, _| {}).map_err(|problem| without_folder(problem.to_string()))?;
    imported.notices = imported.notices.into_iter().map(without_folder).collect();
    assert_eq!(strictly(&imported.csv).places().len(), imported.summary.places);
    Ok(imported)
}

fn import(name: &str, text: &str) -> Imported {
    import_with(ImportOptions::default(), &[(name, text.as_bytes())]).expect("it imports")
}

fn strictly(csv: &str) -> Catalogue {
    Catalogue::from_csv(csv, Currency::USD).unwrap_or_else(|problems| panic!("{csv}\n{problems:?}"))
}

fn names(imported: &Imported) -> Vec<String> {
    strictly(&imported.csv).places().iter().map(|place| place.name.clone()).collect()
}

/// The catalogue and the notices, for a snapshot.
fn shown(imported: &Imported) -> String {
    format!("{}\n{:?}\n{}", imported.csv, imported.summary, imported.notices.join("\n"))
}
