//! The limits on new connections: in all, for each address, and before a host has arrived.

use std::net::IpAddr;
use std::time::Duration;

use setpiece_protocol::guard::Subnet;
use setpiece_protocol::{ChannelBinding, Close, CloseCode, PeerId};

use crate::Hub;
use crate::peer::Peer;

impl Hub {
    /// Takes a new connection. Whatever arrives on it is from the peer that this returns.
    pub fn connect(
        &mut self,
        now: Duration,
        address: IpAddr,
        binding: ChannelBinding,
    ) -> Result<PeerId, Close> {
        let address = address.to_canonical();
        if let Some(close) = &self.stopped {
            return Err(close.clone());
        } else if self.peers.len() >= self.config.max_peers {
            let reason = format!("the server is full, at {} connections", self.config.max_peers);
            return Err(Close::new(CloseCode::FULL, reason));
        } else if self.events.is_behind() {
            let reason = "the server is too busy to let anyone in; try again in a moment";
            return Err(Close::new(CloseCode::UNAVAILABLE, reason));
        } else if self.awaits_host() {
            // Nobody else is given a number first, so the host's is always 1.
            if !address.is_loopback() || !self.peers.is_empty() {
                return Err(host_is_starting());
            }
            self.last_peer = PeerId::NOBODY;
        } else if !address.is_loopback() {
            self.check_network(Subnet::of(address), now)?;
        }
        self.last_peer.0 += 1;
        self.peers.insert(self.last_peer, Peer::new(now, address, binding));
        Ok(self.last_peer)
    }

    fn check_network(&mut self, network: Subnet, now: Duration) -> Result<(), Close> {
        let most = self.config.max_per_address;
        let there = self.peers.values().filter(|peer| Subnet::of(peer.address) == network);
        let reason = if there.count() >= most {
            format!("this server takes at most {most} connections from one address")
        } else if !self.connection_attempts.take(network, now) {
            "too many connections have come from your address; try again in a moment".to_owned()
        } else {
            return Ok(());
        };
        Err(Close::new(CloseCode::CROWDED, reason))
    }

    pub(super) fn awaits_host(&self) -> bool {
        self.config.host.is_some() && !self.host_has_come
    }
}

pub(super) fn host_is_starting() -> Close {
    Close::new(CloseCode::UNAVAILABLE, "the host is still starting; try again in a moment")
}
