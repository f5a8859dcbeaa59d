//! Parses files side by side, a little before the passes ask for them.
//!
//! It only fills caches and reports nothing, so no result depends on the number of threads.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::files::SourceFile;

/// The most text that is parsed ahead at once, which is wasted if the playbook is then refused.
const MAX_BATCH_BYTES: usize = 1024 * 1024;
/// Less text than this is parsed sooner than threads can be started.
const MIN_BATCH_BYTES: usize = 128 * 1024;
/// A batch is a few milliseconds of work, so more would only be started to sit idle.
const MAX_THREADS: usize = 8;

/// The caller's helpers, or nothing where threads cannot be started, as in a browser. Rayon's global
/// pool would panic if a system that has threads refused one.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().ok().filter(|it| it.get() > 1)?;
    ThreadPoolBuilder::new().num_threads(threads.get().min(MAX_THREADS) - 1).build().ok()
});

/// Deals with the first few of the files at the positions `next`, and says how many: at least one.
pub(crate) fn parse_ahead(next: &[usize], files: &[SourceFile<'_>]) -> usize {
    let (mut batch, mut bytes, mut count) = (Vec::new(), 0, 0);
    for &at in next {
        if files[at].readable && files[at].cache.tree.is_pending(&files[at].text) {
            if bytes + files[at].text.len() > MAX_BATCH_BYTES {
                break;
            }
            bytes += files[at].text.len();
            batch.push(&files[at]);
        }
        count += 1;
    }
    if batch.len() > 1 && bytes >= MIN_BATCH_BYTES {
        parse_side_by_side(&batch);
    }
    count.max(1)
}

/// The caller parses too, so it loses little if the other cores are busy.
fn parse_side_by_side(files: &[&SourceFile<'_>]) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(file) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            file.cache.tree.if_small(&file.text);
        }
    };
    if rayon::current_thread_index().is_some() {
        // A caller that is in a pool has chosen how many threads there are.
        rayon::in_place_scope(|scope| share(&work, rayon::current_num_threads() - 1, scope));
    } else if let Some(pool) = &*POOL {
        pool.in_place_scope(|scope| share(&work, pool.current_num_threads(), scope));
    }
}

fn share<'a>(work: &'a (impl Fn() + Sync), helpers: usize, scope: &Scope<'a>) {
    (0..helpers).for_each(|_| scope.spawn(|_| work()));
    work();
}
