//! The source has the shape that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

use crate::support::entries;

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
}

fn address(path: &str) -> Address {
    path.split('/').map(str::to_owned).collect()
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
            for path in entries(path) {
                let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
                let own = Some(name).filter(|name| !["mod", "lib"].contains(&&**name));
                read(&path, module.iter().cloned().chain(own).collect(), found);
            }
        } else if path.extension().is_some_and(|it| it == "rs") && module != ["main"] {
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
    assert!(imports[&address("engine/book")].contains(&address("game/in_progress")));
    imports
}

/// Each folder of the manual's table, with the parts that it lists. Both go from the top down.
fn table_of_the_manual() -> Vec<(&'static str, Vec<&'static str>)> {
    let names = |cell: &'static str| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>();
    let lines = include_str!("../../docs/architecture.md").lines();
    let rows = lines.skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let mut table: Vec<(_, Vec<_>)> = Vec::new();
    for cells in rows.map(|row| row.split('|').collect::<Vec<_>>()).take_while(|it| it.len() > 2) {
        table.extend(names(cells[1]).iter().map(|it| (it.trim_end_matches('/'), Vec::new())));
        table.last_mut().unwrap().1.extend(names(cells[2]));
    }
    table
}

#[test]
fn the_manual_lists_every_folder_and_its_parts() {
    let (sources, table) = (sources(), table_of_the_manual());
    let inside = |parent: &[String]| -> BTreeSet<_> {
        let files = sources.keys().filter(|it| it.len() > parent.len() && it.starts_with(parent));
        files.map(|file| &*file[parent.len()]).collect()
    };
    assert_eq!(inside(&[]), table.iter().map(|row| row.0).collect());
    for (folder, parts) in table {
        let found = inside(&address(folder));
        // A folder of small files about one thing need not list them.
        if !parts.is_empty() {
            assert_eq!(found, parts.into_iter().collect());
        }
    }
}

#[test]
fn imports_point_down_the_table_of_the_manual_on_both_levels() {
    let table = table_of_the_manual();
    let place = |file: &Address| {
        let row = table.iter().position(|row| row.0 == file[0]).unwrap();
        (row, file.get(1).and_then(|part| table[row].1.iter().position(|it| it == part)))
    };
    for (file, used) in imports().iter().filter(|(file, _)| !file.is_empty()) {
        for other in used {
            assert!(place(other) >= place(file), "{file:?} imports {other:?}");
        }
    }
}

#[test]
fn neither_files_nor_parts_import_each_other_in_a_circle() {
    for depth in [2, usize::MAX] {
        let part = |file: &Address| file[..file.len().min(depth)].to_vec();
        let mut left = BTreeMap::<_, BTreeSet<_>>::new();
        for (file, used) in imports() {
            let others = used.iter().map(part).filter(|other| *other != part(&file));
            left.entry(part(&file)).or_default().extend(others);
        }
        loop {
            let files: BTreeSet<_> = left.keys().cloned().collect();
            let used: BTreeSet<_> = left.values().flatten().cloned().collect();
            left.retain(|file, imports| used.contains(file) && !imports.is_disjoint(&files));
            if left.len() == files.len() {
                break assert!(left.is_empty(), "these lie on or between circles: {files:?}");
            }
        }
    }
}

#[test]
fn only_the_command_line_knows_of_flags_and_progress_bars() {
    for (file, source) in
        sources().iter().filter(|(file, _)| !file.starts_with(&address("app/cli")))
    {
        let is_for_terminals =
            |path: &&Address| ["clap", "indicatif", "anyhow"].contains(&&*path[0]);
        assert_eq!(source.imports.iter().find(is_for_terminals), None, "in {file:?}");
    }
}
