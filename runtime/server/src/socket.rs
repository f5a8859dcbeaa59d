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
const CROWDED_INTERVAL: Duration = Duration::from_millis(1);
/// How long one crowded read keeps the reads frequent.
const CROWDED_FOR: Duration = Duration::from_secs(1);
/// About what Linux charges to the buffer for a packet, beside its bytes.
const PACKET_OVERHEAD: usize = 768;
/// System calls in one read, after which a tick that is due gets its turn.
const CALLS_PER_READ: usize = 2048 / BATCH_SIZE;
/// The largest packet that QUIC tells a client it may send.
const MAX_PACKET_BYTES: usize = 1472;
/// Packets to one peer in one system call.
const MAX_SEGMENTS: usize = 10;

/// The reading half. It is apart from the [`Sender`] so that a packet can be answered as it is read.
pub(crate) struct Reader {
    buffer: Vec<u8>,
    /// A quarter of the system's buffer.
    crowd_bytes: usize,
    crowded_until: Instant,
    next_read: Instant,
}

pub(crate) struct Sender {
    socket: UdpSocket,
    state: UdpSocketState,
}

pub(crate) fn split(socket: UdpSocket, now: Instant) -> io::Result<(Reader, Sender)> {
    let state = UdpSocketState::new((&socket).into())?;
    let reader = Reader {
        // The system may join several of one sender's packets into one arrival.
        buffer: vec![0; BATCH_SIZE * MAX_PACKET_BYTES * state.gro_segments()],
        crowd_bytes: state.recv_buffer_size((&socket).into())? / 4,
        crowded_until: now,
        next_read: now,
    };
    Ok((reader, Sender { socket, state }))
}

impl Reader {
    pub fn next_read(&self) -> Instant {
        self.next_read
    }

    /// Gives `take` each arrival that is waiting: packets of one sender, at a fixed stride.
    pub fn read(&mut self, port: &Sender, now: Instant, mut take: impl FnMut(&RecvMeta, &[u8])) {
        let length = self.buffer.len() / BATCH_SIZE;
        let mut places = self.buffer.chunks_mut(length);
        let mut places: [_; BATCH_SIZE] =
            std::array::from_fn(|_| IoSliceMut::new(places.next().unwrap_or_default()));
        let (mut arrivals, mut bytes) = ([RecvMeta::default(); BATCH_SIZE], 0);
        let is_empty = (0..CALLS_PER_READ).any(|_| {
            match port.state.recv((&port.socket).into(), &mut places, &mut arrivals) {
                Ok(count) => {
                    for (arrival, place) in arrivals.iter().zip(&places).take(count) {
                        bytes += arrival.len + PACKET_OVERHEAD;
                        take(arrival, &place[..arrival.len]);
                    }
                    count < BATCH_SIZE
                }
                // Windows reports here that an earlier packet was turned away, or one is too long.
                Err(error) => error.kind() == io::ErrorKind::WouldBlock,
            }
        });
        if bytes > self.crowd_bytes {
            self.crowded_until = now + CROWDED_FOR;
        }
        let rest = if now < self.crowded_until { CROWDED_INTERVAL } else { READ_INTERVAL };
        self.next_read = if is_empty { now + rest } else { now };
    }
}

impl Sender {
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
        let _ = self.state.send((&self.socket).into(), &packets);
        buffer.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    #[test]
    fn reads_come_oftener_for_a_second_after_one_finds_a_crowd() {
        let bind = || UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (client, start) = (bind(), Instant::now());
        let (mut reader, port) = split(bind(), start).unwrap();
        reader.crowd_bytes = 3 * PACKET_OVERHEAD;
        let mut rest_after = |packets: usize, now| {
            (0..packets)
                .for_each(|_| _ = client.send_to(b"ball", port.socket.local_addr().unwrap()));
            let mut read = Vec::new();
            reader.read(&port, now, |_, bytes| read.extend_from_slice(bytes));
            assert_eq!(read, b"ball".repeat(packets));
            reader.next_read() - now
        };
        assert_eq!(rest_after(2, start), READ_INTERVAL);
        assert_eq!(rest_after(40, start), CROWDED_INTERVAL);
        assert_eq!(rest_after(0, start + CROWDED_FOR / 2), CROWDED_INTERVAL);
        assert_eq!(rest_after(1, start + CROWDED_FOR), READ_INTERVAL);
    }
}
