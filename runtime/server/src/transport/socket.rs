//! The UDP port, which is read a few times a tick and never waited on.
//!
//! Inputs are only used on ticks, and waking for each packet costs more than handling it. So the
//! socket is not registered with the runtime, and the system's buffer gathers packets between reads.

use std::io::{self, IoSliceMut};
use std::net::UdpSocket;
use std::time::{Duration, Instant};

use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, EcnCodepoint, RecvMeta, UdpSocketState};

/// The longest that a packet waits to be read, which its sender sees as ping.
const READ_INTERVAL: Duration = Duration::from_millis(4);
/// The same while the system's buffer fills quickly, so that a flood does not crowd players out.
const BUSY_INTERVAL: Duration = Duration::from_millis(1);
/// How long reads stay frequent after one has found the buffer filling.
const BUSY_FOR: Duration = Duration::from_secs(1);
/// About what Linux charges to the buffer for a packet, beside its bytes.
const PACKET_OVERHEAD: usize = 768;
/// The longest that one read goes on, after which a tick that is due gets its turn.
const READ_BUDGET: Duration = Duration::from_millis(2);
/// The largest packet that QUIC tells a client it may send.
const MAX_PACKET_BYTES: usize = 1472;
/// Packets to one peer in one system call.
const MAX_SEGMENTS: usize = 10;

/// The reading half. It is apart from the [`SocketSender`] so that a packet can be answered as it
/// is read.
pub(crate) struct SocketReader {
    buffer: Vec<u8>,
    /// A quarter of the system's buffer.
    busy_bytes: usize,
    pub(super) budget: Duration,
    busy_until: Instant,
    next_read: Instant,
}

pub(crate) struct SocketSender {
    socket: UdpSocket,
    state: UdpSocketState,
}

pub(crate) fn split(socket: UdpSocket, now: Instant) -> io::Result<(SocketReader, SocketSender)> {
    let state = UdpSocketState::new((&socket).into())?;
    let reader = SocketReader {
        // The system may join several of one sender's packets into one arrival.
        buffer: vec![0; BATCH_SIZE * MAX_PACKET_BYTES * state.gro_segments()],
        busy_bytes: state.recv_buffer_size((&socket).into())? / 4,
        budget: READ_BUDGET,
        busy_until: now,
        next_read: now,
    };
    Ok((reader, SocketSender { socket, state }))
}

impl SocketReader {
    pub fn next_read(&self) -> Instant {
        self.next_read
    }

    /// Gives `take` each arrival that is waiting: packets of one sender, at a fixed stride.
    pub fn read(
        &mut self,
        port: &SocketSender,
        now: Instant,
        mut take: impl FnMut(&RecvMeta, &[u8]),
    ) {
        let length = self.buffer.len() / BATCH_SIZE;
        let mut places = self.buffer.chunks_mut(length);
        let mut places: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(places.next().unwrap_or_default()));
        let (mut arrivals, mut bytes) = ([RecvMeta::default(); BATCH_SIZE], 0);
        let began = Instant::now();
        let is_empty = loop {
            let is_empty = match port.state.recv((&port.socket).into(), &mut places, &mut arrivals)
            {
                Ok(count) => {
                    for (arrival, place) in arrivals.iter().zip(&places).take(count) {
                        bytes += arrival.len + PACKET_OVERHEAD;
                        take(arrival, &place[..arrival.len]);
                    }
                    count < BATCH_SIZE
                }
                // Windows reports here that an earlier packet was turned away, or one is too long.
                Err(error) => error.kind() == io::ErrorKind::WouldBlock,
            };
            if is_empty || began.elapsed() >= self.budget {
                break is_empty;
            }
        };
        if bytes > self.busy_bytes {
            self.busy_until = now + BUSY_FOR;
        }
        let rest = if now < self.busy_until { BUSY_INTERVAL } else { READ_INTERVAL };
        self.next_read = if is_empty { now + rest } else { now };
    }
}

impl SocketSender {
    pub fn max_segments(&self) -> usize {
        self.state.max_gso_segments().min(MAX_SEGMENTS)
    }

    /// Sends what QUIC wrote into `buffer`, and empties that. If the system has no room, the packet
    /// is lost, as it might have been further on.
    pub fn send(&self, transmit: &Transmit, buffer: &mut Vec<u8>) {
        let packets = quinn_udp::Transmit {
            destination: transmit.destination,
            ecn: transmit.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8)),
            contents: &buffer[..transmit.size],
            segment_size: transmit.segment_size,
            src_ip: transmit.src_ip,
        };
        let _ = self.state.try_send((&self.socket).into(), &packets);
        buffer.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    /// Sends some packets and reads once. Gives how many were read, and the time to the next read.
    fn read(
        reader: &mut SocketReader,
        port: &SocketSender,
        packets: usize,
        now: Instant,
    ) -> (usize, Duration) {
        let (client, address) = (bind(), port.socket.local_addr().unwrap());
        (0..packets).for_each(|_| _ = client.send_to(b"ball", address));
        let mut read = Vec::new();
        reader.read(port, now, |_, bytes| read.extend_from_slice(bytes));
        assert_eq!(read, b"ball".repeat(read.len() / 4));
        (read.len() / 4, reader.next_read() - now)
    }

    fn bind() -> UdpSocket {
        UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap()
    }

    #[test]
    fn reads_come_oftener_for_a_second_after_one_finds_a_crowd() {
        let start = Instant::now();
        let (mut reader, port) = split(bind(), start).unwrap();
        (reader.busy_bytes, reader.budget) = (3 * PACKET_OVERHEAD, Duration::MAX);
        let mut read = |packets, now| read(&mut reader, &port, packets, now);
        assert_eq!(read(2, start), (2, READ_INTERVAL));
        assert_eq!(read(40, start), (40, BUSY_INTERVAL));
        assert_eq!(read(0, start + BUSY_FOR / 2), (0, BUSY_INTERVAL));
        assert_eq!(read(1, start + BUSY_FOR), (1, READ_INTERVAL));
    }

    #[test]
    fn a_read_that_is_out_of_time_stops_and_asks_to_go_on_at_once() {
        let now = Instant::now();
        let (mut reader, port) = split(bind(), now).unwrap();
        reader.budget = Duration::ZERO;
        assert_eq!(read(&mut reader, &port, BATCH_SIZE + 1, now), (BATCH_SIZE, Duration::ZERO));
        assert_eq!(read(&mut reader, &port, 0, now).0, 1);
    }
}
