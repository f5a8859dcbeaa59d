//! What the storage service counts as it goes, for the metrics.

use prometheus_client::metrics::counter::Counter;

#[derive(Debug, Default)]
pub(crate) struct StorageCounters {
    pub matches: Counter,
    pub room_crashes: Counter,
    pub flags: Counter,
    pub saves: Counter,
    pub leases_lost: Counter,
    pub receipts: Counter,
    pub storage_errors: Counter,
}
