//! The source as it is now, and what the store remembers of earlier states.

use truegreen_evidence::{Digest, Result};
use truegreen_source::Tree;

use crate::project::Project;

const HASHES: &str = "hashes";
const BY_PRODUCTS: &str = "by-products";
const TREE: &str = "tree-";

/// Earlier trees only serve to name the files that changed since.
const TREES_KEPT: usize = 30;

impl Project {
    /// With the files that runs created.
    pub fn whole_tree(&self) -> Result<Tree> {
        let load_cache = || self.store.cached(HASHES).unwrap_or_default();
        let (tree, cache) = Tree::read(&self.root, &self.config.scope(), load_cache)?;
        cache.inspect(|cache| self.store.cache(HASHES, cache));
        Ok(tree)
    }

    /// A file that a run created is left out only while it is as a run left it. Once edited, it is source.
    pub fn source(&self) -> Result<Tree> {
        let mut tree = self.whole_tree()?;
        let by_products: Tree = self.store.cached(BY_PRODUCTS).unwrap_or_default();
        tree.files.retain(|path, digest| by_products.files.get(path) != Some(digest));
        Ok(tree)
    }

    /// For a command that explains a run, whose advice may no longer apply.
    pub fn note_if_stale(&self, context: &crate::Context, run: &truegreen_evidence::RunId) {
        let sources = self.store.history().into_iter().flatten().find(|it| it.run_id == *run).map(|it| it.sources);
        if sources.zip(self.source().ok()).is_some_and(|(then, now)| !then.contains(&now.digest())) {
            let note = format!("The code has changed since run {run}. `truegreen run` says how it stands now.");
            (context.notify)(crate::Notice::Note(note));
        }
    }

    pub fn remember_by_products(&self, by_products: &Tree) {
        self.store.cache(BY_PRODUCTS, by_products);
    }

    /// What we wrote on request makes no run stale.
    pub fn remember_written(&self, files: impl IntoIterator<Item = (String, Digest)>) {
        let mut by_products: Tree = self.store.cached(BY_PRODUCTS).unwrap_or_default();
        by_products.files.extend(files);
        self.remember_by_products(&by_products);
    }

    pub fn remember_tree(&self, digest: &Digest, tree: &Tree) {
        self.store.cache(&format!("{TREE}{}", digest.short()), tree);
        self.store.trim_caches(TREE, TREES_KEPT);
    }

    pub fn earlier_tree(&self, digest: &Digest) -> Option<Tree> {
        self.store.cached(&format!("{TREE}{}", digest.short()))
    }
}
