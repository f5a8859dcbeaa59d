//! The figures that Prometheus collects.

use std::fmt;
use std::time::Duration;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use setpiece_server::{DELAY_BOUNDS, ServerStats};

use crate::StorageService;

/// A server that has not ticked for this long is not healthy.
const STALL: Duration = Duration::from_secs(3);

pub(crate) fn is_ticking(stats: &ServerStats) -> bool {
    stats.last_tick.elapsed() < STALL
}

/// Every metric, in the OpenMetrics text format.
pub(crate) fn render(storage: &StorageService) -> Result<String, fmt::Error> {
    let (mut registry, mut page) = (Registry::with_prefix("setpiece"), String::new());
    registry.register_collector(Box::new(storage.clone()));
    text::encode(&mut page, &registry).map(|()| page)
}

fn put(
    out: &mut DescriptorEncoder,
    name: &str,
    help: &str,
    metric: &impl EncodeMetric,
) -> fmt::Result {
    metric.encode(out.encode_descriptor(name, help, None, metric.metric_type())?)
}

impl Collector for StorageService {
    fn encode(&self, mut out: DescriptorEncoder) -> fmt::Result {
        let (out, stats, ours) = (&mut out, self.server().stats(), self.counters());
        let playbook = stats.playbook.to_string();
        let labels = [("version", env!("CARGO_PKG_VERSION")), ("playbook", playbook.as_str())];
        put(out, "server", "The release, and the playbook of new matches.", &Info::new(labels))?;

        for (name, help, count) in [
            ("ticks", "Ticks that have come due.", stats.ticks),
            ("late_ticks", "Ticks not done before the next was due.", stats.late_ticks),
            ("inputs_on_time", "Inputs used on their tick.", stats.inputs.on_time),
            ("inputs_missed", "Inputs that were not there on their tick.", stats.inputs.missed),
            ("datagrams_received", "Datagrams from clients.", stats.received.count),
            ("datagram_bytes_received", "Their size, with no headers.", stats.received.bytes),
            ("datagrams_sent", "Datagrams to clients.", stats.sent.count),
            ("datagram_bytes_sent", "Their size, with no headers.", stats.sent.bytes),
            ("inputs_late", "Those of the missed that came afterwards.", stats.inputs.late),
            ("packets_dropped", "Packets past their sender's ration.", stats.packets_dropped),
            ("matches_ended", "Matches finished or abandoned.", ours.matches.get()),
            ("room_crashes", "Rooms ended by a bug.", ours.room_crashes.get()),
            ("flags", "Claims on the ball that latency cannot explain.", ours.flags.get()),
            ("saves", "Writes of a profile that were committed.", ours.saves.get()),
            ("leases_lost", "Leases that another server took.", ours.leases_lost.get()),
            ("receipts_granted", "Receipts granted, without repeats.", ours.receipts.get()),
            ("storage_errors", "Database operations that failed.", ours.storage_errors.get()),
        ] {
            put(out, name, help, &ConstCounter::new(count))?;
        }
        let busy = ConstCounter::new(stats.busy.as_secs_f64());
        put(out, "tick_work_seconds", "Time spent in ticks, apart from QUIC's own work.", &busy)?;

        let bounds = DELAY_BOUNDS.iter().map(Duration::as_secs_f64).chain([f64::INFINITY]);
        let buckets: Vec<_> = bounds.zip(stats.tick_delays).collect();
        let (help, sum) = ("From a tick's being due to its being done.", stats.total_delay);
        out.encode_descriptor("tick_delay_seconds", help, None, MetricType::Histogram)?
            .encode_histogram::<NoLabelSet>(sum.as_secs_f64(), stats.ticks, &buckets, None)?;

        let backlog = self.backlog();
        for (name, help, level) in [
            ("connections", "Connections open.", stats.census.connections),
            ("players", "Connections that have been admitted.", stats.census.players),
            ("rooms", "Rooms open.", stats.census.rooms),
            ("matches", "Matches being played.", stats.census.matches),
            ("profiles_open", "Profiles in use, or not yet saved and released.", backlog.profiles),
            ("records_waiting", "Results and audit entries not yet committed.", backlog.records),
            ("records_rejected", "Those that the database will not have.", backlog.rejected),
            ("storage_up", "0 from a failure until a write succeeds.", self.is_storage_up().into()),
            ("storage_damaged", "1 once damage has been found.", self.is_storage_damaged().into()),
            ("draining", "1 once the server is taking no new matches.", self.is_draining().into()),
        ] {
            put(out, name, help, &ConstGauge::new(level as u64))?;
        }
        Ok(())
    }
}
