//! The source has the shape that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A module or an item, from the crate's root.
type Address = Vec<String>;

/// One file, less its tests.
#[derive(Default)]
struct Source {
    module: Address,
    /// The paths that its code uses.
    imports: Vec<Address>,
    /// The paths that it only passes on.
    exports: Vec<Address>,
    types: Vec<String>,
}

fn leaves(tree: &UseTree, prefix: &[String]) -> Vec<Address> {
    let with = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(path) => leaves(&path.tree, &with(&path.ident)),
        UseTree::Name(name) if name.ident != "self" => vec![with(&name.ident)],
        UseTree::Rename(rename) => vec![with(&rename.ident)],
        UseTree::Group(group) => group.items.iter().flat_map(|it| leaves(it, prefix)).collect(),
        _ => vec![prefix.to_vec()],
    }
}

impl Visit<'_> for Source {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(tests) if tests.ident == "tests" => return,
            Item::Use(it) if !matches!(it.vis, syn::Visibility::Inherited) => {
                self.exports.extend(leaves(&it.tree, &[]))
            }
            Item::Use(it) => self.imports.extend(leaves(&it.tree, &[])),
            Item::Struct(it) => self.types.push(it.ident.to_string()),
            Item::Enum(it) => self.types.push(it.ident.to_string()),
            Item::Trait(it) => self.types.push(it.ident.to_string()),
            Item::Type(it) => self.types.push(it.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.imports.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

fn sources() -> BTreeMap<Address, Source> {
    fn read(path: &Path, module: Address, found: &mut BTreeMap<Address, Source>) {
        if path.is_dir() {
            for path in std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
                let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
                let own = Some(name).filter(|name| !["mod", "lib"].contains(&&**name));
                read(&path, module.iter().cloned().chain(own).collect(), found);
            }
        } else if path.extension().unwrap() == "rs"
            && module.first().is_none_or(|it| it != "fuzz")
            && module != ["main"]
        {
            let mut source = Source { module: module.clone(), ..Source::default() };
            source.visit_file(&syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap());
            found.insert(module, source);
        }
    }
    let mut found = BTreeMap::new();
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut found);
    found
}

/// The file that defines what a path in `from` names, unless that is another crate's.
fn defining_file(
    sources: &BTreeMap<Address, Source>,
    from: &Source,
    path: &[String],
) -> Option<Address> {
    let (mut module, rest) = match path[0].as_str() {
        "crate" => (Vec::new(), &path[1..]),
        "super" => (from.module[..from.module.len() - 1].to_vec(), &path[1..]),
        _ if sources.contains_key(&[&from.module, &path[..1]].concat()) => {
            (from.module.clone(), path)
        }
        _ => return None,
    };
    for name in rest {
        let inner = [&module[..], std::slice::from_ref(name)].concat();
        if !sources.contains_key(&inner) {
            let passed_on = sources[&module].exports.iter().find(|it| it.last() == Some(name));
            return passed_on
                .and_then(|path| defining_file(sources, &sources[&module], path))
                .or(Some(module));
        }
        module = inner;
    }
    Some(module)
}

/// For each file, the other files that it uses.
fn imports() -> BTreeMap<Address, BTreeSet<Address>> {
    let sources = sources();
    let used = |source: &Source| {
        let files = source.imports.iter().filter_map(|path| defining_file(&sources, source, path));
        files.filter(|file| *file != source.module && !file.is_empty()).collect()
    };
    let imports: BTreeMap<_, BTreeSet<_>> =
        sources.iter().map(|(file, source)| (file.clone(), used(source))).collect();
    assert!(imports[&vec!["book".to_owned()]].contains(&vec!["game".into(), "referee".into()]));
    imports
}

#[test]
fn imports_point_down_the_table_of_the_manual() {
    let rows =
        include_str!("../../docs/architecture.md").lines().skip_while(|it| !it.starts_with("|--"));
    let rows: Vec<_> = rows.map_while(|row| row.split('|').nth(1)).collect();
    let layer = |file: &Address| {
        let row = rows.iter().position(|row| row.contains(&format!("`{}`", file[0])));
        row.unwrap_or_else(|| panic!("{file:?} is not in the table"))
    };
    for (file, used) in imports() {
        for other in used.iter().filter(|other| other[0] != file[0]) {
            assert!(layer(other) > layer(&file), "{file:?} imports {other:?}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    loop {
        let files: BTreeSet<_> = left.keys().cloned().collect();
        let used: BTreeSet<_> = left.values().flatten().cloned().collect();
        left.retain(|file, imports| used.contains(file) && !imports.is_disjoint(&files));
        if left.len() == files.len() {
            return assert!(left.is_empty(), "these lie on or between circles: {files:?}");
        }
    }
}

#[test]
fn only_the_command_line_knows_of_flags_and_progress_bars() {
    for (file, source) in sources().iter().filter(|(file, _)| !file.starts_with(&["cli".into()])) {
        let is_for_terminals =
            |path: &&Address| ["clap", "indicatif", "anyhow"].contains(&&*path[0]);
        assert_eq!(source.imports.iter().find(is_for_terminals), None, "in {file:?}");
    }
}

#[test]
fn no_two_types_have_one_name() {
    let mut homes = BTreeMap::new();
    for (file, source) in &sources() {
        for name in &source.types {
            assert_eq!(homes.insert(name.clone(), file.clone()), None, "{name} is in {file:?} too");
        }
    }
    assert!(homes.contains_key("Game"));
}
