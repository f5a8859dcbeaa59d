//! A bad connection on purpose: a relay on loopback that delays, loses and repeats packets.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use setpiece_netsim::{Faults, SimulatedLink};
use setpiece_protocol::Invite;
use tokio::net::UdpSocket;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::Error;
use crate::handshake::local_ip;

/// More than any packet that QUIC sends here.
const PACKET_BYTES: usize = 2048;

/// A path to a server for one client, with seeded faults in each direction. Dropping it cuts it.
#[derive(Debug)]
pub struct FaultyLink {
    invite: Invite,
    faults: watch::Sender<Faults>,
}

impl FaultyLink {
    /// Opens the path to the first address of `server`, on the current Tokio runtime.
    pub async fn open(server: &Invite, faults: Faults, seed: u64) -> Result<Self, Error> {
        let unknown = |source| Error::Resolve { host: server.host.clone(), source };
        let found = tokio::net::lookup_host((server.host.as_str(), server.port)).await;
        let address = found.map_err(unknown)?.next();
        let address = address.ok_or_else(|| unknown(io::ErrorKind::NotFound.into()))?;
        let near = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::Socket)?;
        let far = UdpSocket::bind((local_ip(address.ip()), 0)).await.map_err(Error::Socket)?;
        far.connect(address).await.map_err(Error::Socket)?;

        let invite = Invite::new(near.local_addr().map_err(Error::Socket)?, server.fingerprint);
        let (faults, changes) = watch::channel(faults);
        tokio::spawn(relay(near, far, changes, seed));
        Ok(Self { invite, faults })
    }

    /// What to connect to in place of the server. It has the server's fingerprint, if that had one.
    pub fn invite(&self) -> &Invite {
        &self.invite
    }

    /// Changes what happens to packets from now on.
    pub fn set_faults(&self, faults: Faults) {
        self.faults.send_replace(faults);
    }
}

/// A socket's errors are ignored, since they amount to more packet loss.
async fn relay(near: UdpSocket, far: UdpSocket, mut faults: watch::Receiver<Faults>, seed: u64) {
    let (mut up, mut down, started) =
        (SimulatedLink::new(seed), SimulatedLink::new(!seed), Instant::now());
    let (mut from_client, mut from_server) = (vec![0; PACKET_BYTES], vec![0; PACKET_BYTES]);
    let mut client = None::<SocketAddr>;
    loop {
        let due = up.next_arrival().into_iter().chain(down.next_arrival()).min();
        tokio::select! {
            received = near.recv_from(&mut from_client) => if let Ok((length, from)) = received {
                client = Some(from);
                up.send(started.elapsed(), &faults.borrow(), &from_client[..length]);
            },
            received = far.recv(&mut from_server) => if let Ok(length) = received {
                down.send(started.elapsed(), &faults.borrow(), &from_server[..length]);
            },
            () = sleep_until(started + due.unwrap_or_default()), if due.is_some() => {}
            changed = faults.changed() => if changed.is_err() {
                return;
            },
        }
        while let Some(packet) = up.receive(started.elapsed()) {
            let _ = far.send(&packet).await;
        }
        while let Some((packet, client)) = down.receive(started.elapsed()).zip(client) {
            let _ = near.send_to(&packet, client).await;
        }
    }
}
