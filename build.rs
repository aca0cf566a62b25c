//! Embeds every `profiles/<group>/<Kind>/profile.yaml`, so that a new built-in kind needs no Rust.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=profiles");
    let mut files = Vec::new();
    for group in fs::read_dir("profiles")? {
        for kind in fs::read_dir(group?.path()).into_iter().flatten() {
            files.push(kind?.path().join("profile.yaml"));
        }
    }
    files.retain(|file| file.is_file());
    files.sort();

    // No absolute path is written, since a cached target folder may meet a checkout in another place.
    let entry = |file| format!(r#"({file:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?})))"#);
    let entries: Vec<String> = files.iter().map(entry).collect();
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("profiles.rs"), format!("&[{}]", entries.join(",\n")))?;
    Ok(())
}
