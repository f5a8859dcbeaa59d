//! A revision's files as a checkout would have them: through links, submodules and filters.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail};
use setpiece_compiler::Sources;

use super::repository::{Repository, run};

/// Symbolic links followed from one path, as many as Linux allows.
const MAX_LINKS: usize = 40;

/// A folder in a revision.
pub struct RevisionFolder {
    repository: Rc<Repository>,
    /// The ids of its own tree, and of the one at the top of its repository.
    tree: String,
    root: String,
    /// From that top, with a `/` after each part.
    path: String,
    /// Where a checkout would put it.
    on_disk: PathBuf,
    parent: Option<Rc<Self>>,
    entries: OnceCell<BTreeMap<String, TreeEntry>>,
}

impl PartialEq for RevisionFolder {
    fn eq(&self, other: &Self) -> bool {
        self.on_disk == other.on_disk
    }
}

#[derive(Clone)]
enum TreeEntry {
    File { id: String, size: u64 },
    Link { id: String },
    Folder { tree: String },
    Submodule { commit: String },
}

/// What a path leads to.
pub enum PathTarget {
    Folder(Rc<RevisionFolder>),
    File {
        folder: Rc<RevisionFolder>,
        name: String,
        id: String,
        size: u64,
    },
    /// A link leads out of the repository, to where a checkout would find this.
    Outside(PathBuf),
    Nothing,
}

impl RevisionFolder {
    /// The top of the revision whose tree has this id.
    pub fn top(repository: Repository, tree: String) -> Rc<Self> {
        let on_disk = repository.folder().to_owned();
        Self::top_at(repository, tree, on_disk, None)
    }

    fn top_at(
        repository: Repository,
        tree: String,
        on_disk: PathBuf,
        parent: Option<Rc<Self>>,
    ) -> Rc<Self> {
        let (repository, root, path) = (repository.into(), tree.clone(), String::new());
        Rc::new(Self { repository, tree, root, path, on_disk, parent, entries: OnceCell::new() })
    }

    /// What `path` leads to from here.
    pub fn find(self: &Rc<Self>, path: &Path) -> Result<PathTarget> {
        self.follow(path, &mut 0)
    }

    fn follow(self: &Rc<Self>, path: &Path, links: &mut usize) -> Result<PathTarget> {
        let mut parts = path.components();
        let next = match parts.next() {
            None => return Ok(PathTarget::Folder(self.clone())),
            Some(Component::CurDir) => PathTarget::Folder(self.clone()),
            Some(Component::Normal(name)) => self.open(&name.to_string_lossy(), links)?,
            Some(Component::ParentDir) if let Some(parent) = &self.parent => {
                PathTarget::Folder(parent.clone())
            }
            Some(Component::ParentDir | Component::RootDir | Component::Prefix(_)) => {
                return self.leave(&self.on_disk.join(path), links);
            }
        };
        match next {
            PathTarget::Folder(folder) => folder.follow(parts.as_path(), links),
            next if parts.as_path().as_os_str().is_empty() => Ok(next),
            PathTarget::Outside(outside) => self.leave(&outside.join(parts.as_path()), links),
            PathTarget::File { .. } | PathTarget::Nothing => Ok(PathTarget::Nothing),
        }
    }

    /// Goes along a path on the disk, and back into the revision if it comes to the work tree.
    fn leave(self: &Rc<Self>, path: &Path, links: &mut usize) -> Result<PathTarget> {
        let top = std::iter::successors(Some(self), |it| it.parent.as_ref()).last().unwrap_or(self);
        let is_top = |start: &&Path| start.canonicalize().is_ok_and(|it| it == top.on_disk);
        match path.ancestors().find(is_top).and_then(|start| path.strip_prefix(start).ok()) {
            Some(rest) if !rest.starts_with("..") => top.follow(rest, links),
            _ => Ok(PathTarget::Outside(path.to_owned())),
        }
    }

    fn open(self: &Rc<Self>, name: &str, links: &mut usize) -> Result<PathTarget> {
        let (path, on_disk) = (format!("{}{name}", self.path), self.on_disk.join(name));
        Ok(match self.entries()?.get(name).cloned() {
            None => PathTarget::Nothing,
            Some(TreeEntry::File { id, size }) => {
                PathTarget::File { folder: self.clone(), name: name.to_owned(), id, size }
            }
            Some(TreeEntry::Link { id }) => {
                *links += 1;
                if *links > MAX_LINKS {
                    bail!("the symbolic links at `{path}` go round in a circle");
                }
                let target = self.repository.line(&["cat-file", "blob", &id])?;
                self.follow(Path::new(&target), links)?
            }
            Some(TreeEntry::Folder { tree }) => PathTarget::Folder(Rc::new(Self {
                repository: self.repository.clone(),
                tree,
                root: self.root.clone(),
                path: path + "/",
                on_disk,
                parent: Some(self.clone()),
                entries: OnceCell::new(),
            })),
            Some(TreeEntry::Submodule { commit }) => {
                let (repository, tree) = self.submodule(&path, &on_disk, &commit)?;
                PathTarget::Folder(Self::top_at(repository, tree, on_disk, Some(self.clone())))
            }
        })
    }

    /// The repository that has a submodule's `commit`, and that commit's tree.
    fn submodule(&self, path: &str, on_disk: &Path, commit: &str) -> Result<(Repository, String)> {
        // Git keeps one that has since been moved or removed, under its name.
        let kept = || {
            let file = format!("{}:.gitmodules", self.root);
            let listed =
                ["config", "-z", "--blob", &file, "--get-regexp", r"^submodule\..*\.path$"];
            let (listed, ending) = (self.repository.line(&listed).ok()?, format!(".path\n{path}"));
            let mut keys = listed.split('\0').filter_map(|it| it.strip_suffix(&ending));
            let name = keys.next()?.strip_prefix("submodule.")?;
            let git_dirs = ["--git-dir", "--git-common-dir"].map(|flag| {
                let git_dir = self.repository.line(&["rev-parse", flag]).unwrap_or_default();
                Repository::at(self.repository.folder().join(git_dir).join("modules").join(name))
            });
            Some(git_dirs)
        };
        let mut candidates =
            Repository::around(on_disk).into_iter().chain(kept().into_iter().flatten());
        candidates.find_map(|it| it.tree(commit).ok().map(|tree| (it, tree))).with_context(|| {
            format!(
                "the submodule `{path}` is at commit {commit:.12} there, which this clone lacks; \
                run `git submodule update --init`, and `git fetch` inside it"
            )
        })
    }

    fn entries(&self) -> Result<&BTreeMap<String, TreeEntry>> {
        if let Some(entries) = self.entries.get() {
            return Ok(entries);
        }
        let listing = self.repository.line(&["ls-tree", "-l", "-z", "--full-tree", &self.tree])?;
        let entry = |line: &str| {
            let (about, name) = line.split_once('\t')?;
            let [mode, kind, id, size] = about.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let entry = match (mode, kind, id.to_owned()) {
                (_, "tree", tree) => TreeEntry::Folder { tree },
                (_, "commit", commit) => TreeEntry::Submodule { commit },
                ("120000", _, id) => TreeEntry::Link { id },
                (_, _, id) => TreeEntry::File { id, size: size.parse().unwrap_or(u64::MAX) },
            };
            Some((name.to_owned(), entry))
        };
        Ok(self.entries.get_or_init(|| listing.split('\0').filter_map(entry).collect()))
    }

    /// Adds what is in this folder to `sources`, with `prefix` before each name.
    pub fn add_to(self: &Rc<Self>, sources: &mut Sources, prefix: &str) -> Result<()> {
        for (name, entry) in self.entries()? {
            let inside = format!("{prefix}{name}");
            if matches!(entry, TreeEntry::Folder { .. } | TreeEntry::Submodule { .. })
                && !Sources::lists(&inside)
            {
                continue;
            }
            match self.open(name, &mut 0).and_then(|target| target.add_to(sources, &inside)) {
                Err(error) if Sources::needs(&inside) => return Err(error),
                Err(error) => sources.add_with(&inside, 0, || Err(error)),
                Ok(()) => {}
            }
        }
        Ok(())
    }
}

impl PathTarget {
    fn add_to(self, sources: &mut Sources, inside: &str) -> Result<()> {
        match self {
            Self::Folder(folder) if Sources::lists(inside) => {
                folder.add_to(sources, &format!("{inside}/"))?;
            }
            Self::Folder(_) => {}
            // With its filters, a file that is kept in Git LFS or encrypted comes as it was saved.
            Self::File { folder, name, id, size } => sources.add_with(inside, size, || {
                let path = format!("--path={}{name}", folder.path);
                let mut command = folder.repository.command(["cat-file", "--filters", &path, &id]);
                run(command.env("GIT_ATTR_SOURCE", &folder.root))
            }),
            Self::Outside(path) => sources.add_path(&path, inside)?,
            Self::Nothing => return Err(anyhow!("the symbolic link `{inside}` leads nowhere")),
        }
        Ok(())
    }
}
