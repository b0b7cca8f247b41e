//! The project's modules, parsed when first asked for, and where their imports lead.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use elsa::sync::FrozenMap;
use oxc_resolver::{ResolveOptions, Resolver, TsconfigDiscovery};
use truegreen_evidence::paths::relative;
use truegreen_evidence::text::decode;

use crate::python::Script;
use crate::{Module, Unreadable, is_script};

const EXTENSIONS: [&str; 8] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];

/// Other contents for some files, as at another revision. None means that the file is not there.
pub type Overlay = HashMap<String, Option<Vec<u8>>>;

#[derive(Debug, Clone, Copy)]
pub enum Import<'a> {
    Module(&'a Module),
    /// Code that is not the project's own.
    Package,
    /// A file that is no script, such as JSON.
    Data,
    /// It should be the project's own, and is missing or cannot be parsed.
    Lost,
}

pub struct Workspace {
    root: PathBuf,
    overlay: Overlay,
    /// The second is for when a tsconfig cannot be read, as when it extends a package that is not installed.
    resolvers: [Resolver; 2],
    modules: FrozenMap<String, Box<OnceLock<Result<Module, Unreadable>>>>,
    scripts: FrozenMap<String, Box<OnceLock<Option<Script>>>>,
}

impl Workspace {
    pub fn new(root: &Path, overlay: Overlay) -> Self {
        let strings = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
        let alias = |from: &str, to: &[&str]| (from.to_owned(), strings(to));
        let options = |tsconfig| ResolveOptions {
            tsconfig,
            extensions: strings(&[&EXTENSIONS[..], &[".json"]].concat()),
            extension_alias: vec![
                alias(".js", &[".js", ".ts", ".tsx"]),
                alias(".mjs", &[".mjs", ".mts"]),
                alias(".cjs", &[".cjs", ".cts"]),
            ],
            condition_names: strings(&["node", "import", "require"]),
            builtin_modules: true,
            ..ResolveOptions::default()
        };
        let resolvers = [Some(TsconfigDiscovery::Auto), None].map(|tsconfig| Resolver::new(options(tsconfig)));
        Self { root: root.to_owned(), overlay, resolvers, modules: FrozenMap::new(), scripts: FrozenMap::new() }
    }

    /// `file` is from the project's root.
    pub fn module(&self, file: &str) -> Result<&Module, &Unreadable> {
        let slot = self.modules.get(file).unwrap_or_else(|| self.modules.insert(file.to_owned(), Box::default()));
        slot.get_or_init(|| Module::parse(file, self.text(file)?)).as_ref()
    }

    /// A Python file, if it is there and parses.
    pub fn python(&self, file: &str) -> Option<&Script> {
        let slot = self.scripts.get(file).unwrap_or_else(|| self.scripts.insert(file.to_owned(), Box::default()));
        slot.get_or_init(|| Script::parse(file, self.text(file).ok().filter(|_| file.ends_with(".py"))?)).as_ref()
    }

    /// These Python files and the project's own that they import. Any folder above a file may be on the path.
    pub fn python_reach<'f>(&self, files: impl IntoIterator<Item = &'f str>) -> Vec<&Script> {
        let (mut reached, mut open) =
            (Vec::<&Script>::new(), Vec::from_iter(files.into_iter().filter_map(|it| self.python(it))));
        while let Some(script) = open.pop() {
            if reached.iter().any(|known| known.file == script.file) {
                continue;
            }
            reached.push(script);
            let folders: Vec<&str> =
                script.file.match_indices('/').map(|(at, _)| &script.file[..=at]).chain(["", "src/"]).collect();
            let paths = script.imports().flat_map(|name| [format!("{name}.py"), format!("{name}/__init__.py")]);
            open.extend(
                paths.filter_map(|path| folders.iter().find_map(|folder| self.python(&format!("{folder}{path}")))),
            );
        }
        reached
    }

    /// A file of any kind as it is, if it is there.
    pub fn bytes(&self, file: &str) -> Option<Vec<u8>> {
        self.overlay.get(file).cloned().unwrap_or_else(|| std::fs::read(self.root.join(file)).ok())
    }

    pub fn text(&self, file: &str) -> Result<String, Unreadable> {
        let unreadable = |why: &dyn std::fmt::Display| Unreadable::whole(file, format!("It cannot be read: {why}."));
        if let Some(other) = self.overlay.get(file) {
            return other
                .as_deref()
                .map(|bytes| decode(bytes).into_owned())
                .ok_or_else(|| unreadable(&"it is not there"));
        }
        let path = self.root.join(file);
        match path.metadata().map_err(|error| unreadable(&error))? {
            meta if !meta.is_file() => Err(unreadable(&"it is not a file")),
            meta if meta.len() > Module::LARGEST_FILE as u64 => Err(Unreadable::too_large(file)),
            _ => std::fs::read(&path).map(|bytes| decode(&bytes).into_owned()).map_err(|error| unreadable(&error)),
        }
    }

    pub fn import(&self, from: &Module, specifier: &str) -> Import<'_> {
        let importer = self.root.join(&from.file);
        let found = self.resolvers.iter().find_map(|resolver| resolver.resolve_file(&importer, specifier).ok());
        let file = found
            .map(|found| relative(found.path(), &self.root))
            .filter(|file| !matches!(self.overlay.get(file), Some(None)));
        match file.or_else(|| self.only_in_overlay(&importer, specifier)) {
            Some(file) if file.split('/').any(|name| name == "node_modules") => Import::Package,
            Some(file) if !is_script(&file) => Import::Data,
            Some(file) => self.module(&file).map_or(Import::Lost, Import::Module),
            None if specifier.starts_with(['.', '/', '#', '~']) || specifier.starts_with("@/") => Import::Lost,
            None => Import::Package,
        }
    }

    /// The project's own modules that loading `file` loads, itself among them.
    pub fn reach(&self, file: &str) -> HashSet<&str> {
        self.reach_of([file])
    }

    pub fn reach_of<'f>(&self, files: impl IntoIterator<Item = &'f str>) -> HashSet<&str> {
        let (mut reached, mut open) =
            (HashSet::new(), Vec::from_iter(files.into_iter().filter_map(|file| self.module(file).ok())));
        while let Some(module) = open.pop() {
            if reached.insert(module.file.as_str()) {
                open.extend(module.specifiers().filter_map(|specifier| match self.import(module, specifier) {
                    Import::Module(imported) => Some(imported),
                    _ => None,
                }));
            }
        }
        reached
    }

    /// The resolver knows only the disk, where a file of an earlier revision may be gone.
    fn only_in_overlay(&self, importer: &Path, specifier: &str) -> Option<String> {
        let mut path = importer.parent().filter(|_| specifier.starts_with('.') && !self.overlay.is_empty())?.to_owned();
        for part in Path::new(specifier).components() {
            match part {
                Component::ParentDir => _ = path.pop(),
                Component::Normal(name) => path.push(name),
                _ => {}
            }
        }
        let base = relative(&path, &self.root);
        let stem = EXTENSIONS.iter().find_map(|extension| base.strip_suffix(extension)).unwrap_or(&base);
        let mut names =
            EXTENSIONS.iter().flat_map(|extension| [format!("{stem}{extension}"), format!("{stem}/index{extension}")]);
        names.find(|name| matches!(self.overlay.get(name), Some(Some(_))))
    }
}
