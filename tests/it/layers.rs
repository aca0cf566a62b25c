//! The imports of `src/` follow the layers of docs/architecture.md.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::{Item, UseTree, Visibility, visit::Visit};

/// From the top. A module imports only from the rows below its own, but for the last, where any order without a
/// circle will do.
const LAYERS: [&[&str]; 13] = [
    &["cli", "fuzzing"],
    &["tools"],
    &["tools/fleet", "tools/plan", "tools/authoring"],
    &["tools/karmada"],
    &["server"],
    &["builtin", "webhook", "settings"],
    &["review"],
    &["kinds", "profile"],
    &["protocol", "registry"],
    &["handler"],
    &["karmada_alone"],
    &["rules"],
    &["input", "object", "options", "json", "gvk", "cost", "error", "operation", "terminal"],
];

type Name = Vec<String>;

/// The modules of a crate, each with the paths that it mentions, and its re-exports.
#[derive(Default)]
struct Crate {
    mentions: BTreeMap<Name, Vec<Name>>,
    reexports: BTreeMap<Name, Name>,
}

impl Crate {
    fn read() -> Self {
        let mut this = Self::default();
        this.add_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        this
    }

    fn add_folder(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let child = [module, &[path.file_stem().unwrap().to_str().unwrap().to_owned()]].concat();
            match child.last().unwrap().as_str() {
                "main" | "testing" | "tests" => {}
                _ if path.is_dir() => self.add_folder(&path, &child),
                _ if path.extension().unwrap() != "rs" => {}
                "lib" | "mod" => self.add(module, &fs::read_to_string(path).unwrap()),
                _ => self.add(&child, &fs::read_to_string(path).unwrap()),
            }
        }
    }

    fn add(&mut self, module: &[String], source: &str) {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(source).unwrap());
        let from_here = |path: Name| [module, &path].concat();
        for path in paths.reexported {
            self.reexports.insert(from_here(vec![path.last().unwrap().clone()]), from_here(path));
        }
        self.mentions.insert(module.to_vec(), paths.mentioned.into_iter().map(from_here).collect());
    }

    /// The module that defines what a path names.
    fn home(&self, path: &[String]) -> Name {
        let mut module = Name::new();
        for (position, segment) in path.iter().enumerate() {
            let inner = [module.clone(), vec![segment.clone()]].concat();
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.mentions.contains_key(&inner) => module = inner,
                _ => match self.reexports.get(&inner) {
                    Some(original) => return self.home(&[original, &path[position + 1..]].concat()),
                    None => break,
                },
            }
        }
        module
    }

    /// Who imports whom. Seen from outside, a folder is one module; inside, its `mod.rs` is one file among the others.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let mut imports = BTreeSet::new();
        for (module, paths) in &self.mentions {
            for home in paths.iter().map(|path| self.home(path)).filter(|home| home != module) {
                let shared = module.iter().zip(&home).take_while(|(a, b)| a == b).count();
                let [from, to] = [module, &home].map(|name| {
                    let own = name.get(shared).map_or("mod", String::as_str);
                    name[..shared].iter().map(String::as_str).chain([own]).collect::<Vec<_>>().join("/")
                });
                imports.insert((from, to));
            }
        }
        imports
    }

    /// The imports that lie on a circle, or between two.
    fn circles(&self) -> BTreeSet<(String, String)> {
        let mut imports = self.imports();
        loop {
            let before = imports.clone();
            imports.retain(|(from, to)| {
                before.iter().any(|next| next.0 == *to) && before.iter().any(|last| last.1 == *from)
            });
            if imports == before {
                return imports;
            }
        }
    }
}

#[derive(Default)]
struct Paths {
    mentioned: Vec<Name>,
    reexported: Vec<Name>,
}

impl Visit<'_> for Paths {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if module.ident == "tests" => {}
            Item::Use(import) if matches!(import.vis, Visibility::Inherited) => {
                self.mentioned.extend(leaves(&import.tree))
            }
            Item::Use(import) => self.reexported.extend(leaves(&import.tree)),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 || path.segments[0].ident.to_string().starts_with(char::is_uppercase) {
            self.mentioned.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }
}

fn leaves(tree: &UseTree) -> Vec<Name> {
    match tree {
        UseTree::Path(path) => {
            leaves(&path.tree).into_iter().map(|rest| [vec![path.ident.to_string()], rest].concat()).collect()
        }
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(renamed) => vec![vec![renamed.ident.to_string()]],
        UseTree::Glob(_) => vec![Name::new()],
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
    }
}

#[test]
fn no_imports_form_a_circle_between_modules_or_within_one() {
    assert_eq!(Crate::read().circles(), BTreeSet::new());
}

#[test]
fn a_module_imports_only_from_the_layers_below_it() {
    let layer = |module: &str| {
        LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    let mut upward = Crate::read().imports();
    upward.retain(|(from, to)| {
        let is_layered = |module: &str| !module.trim_start_matches("tools/").contains('/') && !module.ends_with("mod");
        is_layered(from) && layer(to) <= layer(from) && layer(to) < LAYERS.len() - 1
    });
    assert_eq!(upward, BTreeSet::new());
}

#[test]
fn a_circle_is_found_through_reexports_and_through_a_parent() {
    let circles = |files: &[(&str, &str)]| {
        let mut sample = Crate::default();
        for (module, source) in files {
            sample.add(&module.split_terminator('/').map(str::to_owned).collect::<Name>(), source);
        }
        sample.circles().into_iter().map(|(from, _)| from).collect::<Vec<_>>()
    };
    assert_eq!(
        circles(&[("", "pub use a::A;"), ("a", "use crate::b::{self, B};"), ("b", "use crate::A;")]),
        ["a", "b"]
    );
    assert_eq!(circles(&[("a", "fn f() { b::g() }"), ("a/b", "use super::f;")]), ["a/b", "a/mod"]);
    assert!(circles(&[("a", "pub use c::C; fn f() { b::g() }"), ("a/b", "use super::C;"), ("a/c", "")]).is_empty());
}
