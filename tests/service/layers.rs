//! The direction of imports, which ARCHITECTURE.md gives.

use std::path::Path;

use regex::Regex;

/// Each module may import only those before it.
const LAYERS: [&str; 15] = [
    "progress",
    "download",
    "packed",
    "ml",
    "text",
    "vocabulary",
    "mapping",
    "review",
    "apps",
    "formats",
    "standard",
    "discovery",
    "training",
    "server",
    "cli",
];

/// The path and the text of each source file at or under a path.
fn sources(path: &Path) -> Vec<(String, String)> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.display().to_string(), std::fs::read_to_string(path).unwrap())],
    }
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == module)
}

/// Each file under `src`, apart from the two roots, with its layer.
fn layered_sources() -> Vec<(usize, String, String)> {
    let with_layer = |(path, text): (String, String)| {
        let module = path.split(['/', '.']).nth(1).unwrap();
        (layer_of(module).unwrap_or_else(|| panic!("`{module}` needs a place among the layers")), path, text)
    };
    let files = sources(Path::new("src")).into_iter();
    files.filter(|(path, _)| !["src/lib.rs", "src/main.rs"].contains(&path.as_str())).map(with_layer).collect()
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*)").unwrap();
    for (own, path, text) in layered_sources() {
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        for found in import.captures_iter(&code) {
            for module in found[1].split(|c: char| !c.is_alphanumeric() && c != '_') {
                assert!(layer_of(module).is_none_or(|imported| imported <= own), "{path} imports `{module}`");
            }
        }
    }
}

#[test]
fn only_the_server_and_its_commands_know_the_web_and_the_database() {
    let service_crate = Regex::new(r"\b(axum|sqlx|tokio)::").unwrap();
    for (own, path, text) in layered_sources() {
        assert!(Some(own) >= layer_of("server") || !service_crate.is_match(&text), "{path}");
    }
}
