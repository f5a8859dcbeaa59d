//! A process's memory, from Linux's own accounts.

/// The most that the process has held at once.
pub const PEAK: &str = "VmHWM:";

/// One figure of a process's status, in bytes. Other systems have none, nor has an ended process.
pub fn bytes(process: u32, label: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once(label)?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0)
}
