//! The fuzz targets, on what fuzzing has found and on seeded mutations. `scripts/fuzz` guides them by coverage.
//!
//! For a long run, set `SUTLER_FUZZ_ROUNDS` and `SUTLER_FUZZ_SEED`.

#[path = "../../../fuzz/src/lib.rs"]
mod targets;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use itertools::Itertools;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// What means something to one parser or another.
const TOKENS: &[&str] = &[
    "${",
    "}",
    "{",
    "[",
    "]",
    "(",
    ")",
    "\"",
    "'",
    "\\",
    "\\u",
    "\\ud800",
    "/*",
    "//",
    "#",
    "&a ",
    "*a",
    ": ",
    "- ",
    "|",
    "\n",
    "\r",
    "\0",
    "\u{feff}",
    "é",
    "😀",
    "İ",
    ".",
    ".?",
    ",",
    "/",
    "-1",
    "0",
    "1e999",
    "9223372036854775807",
    "null",
    "$ref",
];

fn files_in(folder: &str, target: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(ROOT).join("fuzz").join(folder).join(target));
    entries.into_iter().flatten().map(|entry| entry.unwrap().path()).sorted().collect()
}

/// Each seed and each of `more` must be accepted as it is, so that mutations start deep in the parser.
fn fuzz(target: &str, more: &[&str], read: fn(&[u8]) -> bool) {
    for finding in files_in("findings", target) {
        println!("{}", finding.display());
        read(&std::fs::read(finding).unwrap());
    }
    let mut samples = Vec::new();
    for path in files_in("seeds", target).into_iter().chain(more.iter().map(|it| Path::new(ROOT).join(it))) {
        let sample = std::fs::read(&path).unwrap();
        assert!(read(&sample), "{} is refused", path.display());
        samples.push(sample);
    }
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let mut random = StdRng::seed_from_u64(setting("SUTLER_FUZZ_SEED", 1));
    for _ in 0..setting("SUTLER_FUZZ_ROUNDS", 300) {
        let mut input = samples.choose(&mut random).unwrap().clone();
        for _ in 0..random.random_range(1..4) {
            mutate(&mut input, &mut random);
        }
        let survived = catch_unwind(AssertUnwindSafe(|| read(&input))).is_ok();
        assert!(survived, "it panicked on: {}", input.escape_ascii());
    }
}

fn mutate(input: &mut Vec<u8>, random: &mut StdRng) {
    let start = random.random_range(0..=input.len());
    let end = input.len().min(start + random.random_range(0..8));
    let token = TOKENS.choose(random).unwrap();
    let replacement = match random.random_range(0..8) {
        0 => vec![random.random()],
        1 => Vec::new(),
        2 => input[start..end].repeat(3),
        3 => token.repeat(200).into_bytes(),
        _ => token.as_bytes().to_vec(),
    };
    input.splice(start..end, replacement);
}

#[test]
fn documents_and_azure_ids() {
    fuzz("document", &[], targets::document);
}

#[test]
fn blueprints() {
    fuzz("blueprint", &["catalog/storage-account.yaml", "catalog/network.yaml"], targets::blueprint);
}

#[test]
fn expressions() {
    fuzz("expression", &[], targets::expression);
}

#[test]
fn templates_and_what_else_is_imported() {
    fuzz("import", &["deploy/target-cluster/crossplane/virtual-machine/definition.yaml"], targets::import);
}

#[test]
fn the_simulated_azures_expressions() {
    fuzz("arm_expression", &[], targets::arm_expression);
}
