//! The protocol's client, joined to a QUIC connection and the real clock.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use quinn::{RecvStream, SendStream};
use setpiece_playbook::Playbook;
use setpiece_prediction::{Event, PlayStats, View};
use setpiece_protocol::{
    Appeal, Close, CloseCode, Fingerprint, Invite, LobbyRequest, PeerId, Roster,
};
use setpiece_quic as quic;
use setpiece_sim::Input;
use tokio::time::{Instant, sleep_until, timeout};

use crate::connect_params::ConnectParams;
use crate::handshake::{VerifiedConnection, open_connection};
use crate::{Error, Options};

/// Reads from each lane in one update: more than quinn buffers, but a limit if a server floods.
const READS_PER_UPDATE: usize = 256;
/// Stream bytes in one read.
const READ_BYTES: usize = 4096;
/// How long [`Client::close`] stays to repeat its goodbye.
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(1);
/// The UDP and IPv4 headers of a packet.
const HEADER_BYTES: u64 = 28;

/// What a connection has carried: UDP payloads, plus 28 bytes a packet for UDP and IPv4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// From the server.
    pub bytes_down: u64,
    /// To the server.
    pub bytes_up: u64,
}

/// A connection to a server. It needs the Tokio runtime that it was made on to keep running.
///
/// Dropping it counts as a lost connection, so a place in a match is held for a minute.
#[derive(Debug)]
pub struct Client {
    pub(crate) core: setpiece_prediction::ClientCore,
    pub(crate) params: ConnectParams,
    pub(crate) verified: VerifiedConnection,
    sending: SendStream,
    receiving: RecvStream,
    pub(crate) started: Instant,
    stream_bytes: u64,
    /// Why this end closed the connection, if it did.
    fault: Option<Close>,
}

impl Client {
    /// Connects, and returns once the server's playbook is here.
    ///
    /// If the invite has a fingerprint, the server must hold that certificate. If not, it must hold
    /// the one that is pinned in the [`home`](Options::home), or one that an authority has signed
    /// for its name. With no pin either, any is trusted this once, and pinned.
    pub async fn connect(invite: &Invite, options: Options) -> Result<Self, Error> {
        Self::connect_with(ConnectParams::new(invite, options).await?).await
    }

    pub(crate) async fn connect_with(mut params: ConnectParams) -> Result<Self, Error> {
        let (address, time_limit) = (params.invite.address(), params.options.timeout);
        let no_answer = || Error::NoAnswer { address: address.clone() };
        let opening = async {
            let verified = open_connection(&params).await?;
            Ok((verified.connection.open_bi().await.map_err(Error::from_quic)?, verified))
        };
        let ((sending, receiving), verified) = match timeout(time_limit, opening).await {
            Err(_) | Ok(Err(Error::TimedOut)) => return Err(no_answer()),
            Ok(opened) => opened?,
        };
        params.remember(verified.shown).await?;
        let export =
            |out: &mut _, label: &_| verified.connection.export_keying_material(out, label, b"");
        let introduction = params.introduction(quic::binding(export).map_err(Error::Protocol)?);
        let core =
            setpiece_prediction::ClientCore::new(introduction, params.options.playbook.clone());
        let started = Instant::now();
        let mut client = Self {
            core,
            params,
            verified,
            sending,
            receiving,
            started,
            stream_bytes: 0,
            fault: None,
        };

        let (mut bytes, mut since) = (0, started);
        client.update(|_| Input::default())?;
        while client.playbook().is_none() {
            client.tick(|_| Input::default()).await?;
            if client.stream_bytes > bytes {
                (bytes, since) = (client.stream_bytes, Instant::now());
            } else if since.elapsed() > time_limit {
                return Err(no_answer());
            }
        }
        Ok(client)
    }

    /// Waits for the next tick, then [updates](Self::update). It is safe to cancel.
    pub async fn tick(&mut self, controls: impl FnMut(&View<'_>) -> Input) -> Result<(), Error> {
        sleep_until(self.started + self.core.next_tick()).await;
        self.update(controls)
    }

    /// Takes in what has arrived, plays the ticks that are due, and sends. It never waits.
    ///
    /// Call it at least 60 times a second. While this client plays in a match, `controls` gives the
    /// input for each new tick. After an error the connection is over, but events that came before
    /// it can still be polled.
    pub fn update(&mut self, controls: impl FnMut(&View<'_>) -> Input) -> Result<(), Error> {
        if self.fault.is_none()
            && let Err(close) = self.exchange(controls)
        {
            self.verified.connection.close(close.code.0.into(), close.reason.as_bytes());
            self.fault = Some(close);
        }
        match (&self.fault, self.verified.connection.close_reason()) {
            (Some(close), _) => Err(Error::Protocol(close.clone())),
            (None, Some(error)) => Err(Error::from_quic(error)),
            (None, None) => Ok(()),
        }
    }

    /// The oldest event that has not been polled. Only the newest 4,096 are kept.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.core.poll_event()
    }

    /// Puts something to the referee. The answer is the call's next step, or [`Event::Refused`].
    pub fn appeal(&mut self, appeal: Appeal) {
        self.core.request(&LobbyRequest::Appeal(appeal));
    }

    /// Asks for an [`Event::Clip`] of each clip that is kept of the room's latest match.
    ///
    /// Clips that are frozen while this client is in the room come without asking.
    #[doc(hidden)]
    pub fn fetch_clips(&mut self) {
        self.core.request(&LobbyRequest::Clips);
    }

    /// Says goodbye, so that the server frees this client's place at once.
    pub async fn close(self) {
        self.verified.connection.close(CloseCode::LEFT.0.into(), b"");
        let _ = timeout(GOODBYE_TIMEOUT, self.verified.endpoint.wait_idle()).await;
    }

    /// The fingerprint of the server's certificate.
    pub fn fingerprint(&self) -> Fingerprint {
        self.verified.fingerprint
    }

    /// Who this client is in a [`Roster`].
    pub fn peer(&self) -> PeerId {
        // The welcome comes before the playbook that `connect` waits for.
        self.core.peer().unwrap_or(PeerId::NOBODY)
    }

    /// The playbook that the server wants this client to hold, unless a new one is on its way.
    pub fn playbook(&self) -> Option<&Arc<Playbook>> {
        self.core.playbook()
    }

    /// The room that this client is in.
    pub fn roster(&self) -> Option<&Roster> {
        self.core.roster()
    }

    /// The running match, as it should be shown: predicted for a player, confirmed for a watcher.
    pub fn view(&self) -> Option<View<'_>> {
        self.core.view()
    }

    /// The running match as of the server's newest snapshot.
    pub fn confirmed(&self) -> Option<View<'_>> {
        self.core.confirmed()
    }

    /// How replication has gone, over every match on this connection.
    #[doc(hidden)]
    pub fn stats(&self) -> PlayStats {
        self.core.stats()
    }

    /// The bytes carried so far, from the handshake on.
    #[doc(hidden)]
    pub fn traffic(&self) -> Traffic {
        let stats = self.verified.connection.stats();
        let [bytes_down, bytes_up] =
            [stats.udp_rx, stats.udp_tx].map(|udp| udp.bytes + HEADER_BYTES * udp.datagrams);
        Traffic { bytes_down, bytes_up }
    }

    /// A failure of the connection itself is ignored here: `update` reads it from the connection
    /// afterwards.
    fn exchange(&mut self, controls: impl FnMut(&View<'_>) -> Input) -> Result<(), Close> {
        // The caller's loop comes back by itself, so nothing needs waking.
        let context = &mut Context::from_waker(Waker::noop());
        let (now, connection) = (self.started.elapsed(), &self.verified.connection);

        // The stream goes first, since it announces the match that the datagrams are about.
        let mut buffer = [0; READ_BYTES];
        for _ in 0..READS_PER_UPDATE {
            let read = self.receiving.poll_read(context, &mut buffer);
            let Poll::Ready(Ok(length @ 1..)) = read else { break };
            self.stream_bytes += length as u64;
            self.core.receive_stream(&buffer[..length])?;
        }
        for _ in 0..READS_PER_UPDATE {
            let read = pin!(connection.read_datagram()).poll(context);
            let Poll::Ready(Ok(datagram)) = read else { break };
            self.core.receive_datagram(now, &datagram)?;
        }

        self.core.advance(now, controls);

        let outbox = self.core.outbox()?;
        outbox.flush_stream(|bytes| match Pin::new(&mut self.sending).poll_write(context, bytes) {
            Poll::Ready(Ok(taken)) => taken,
            _ => 0,
        });
        if let Some(datagram) = outbox.take_datagram() {
            let _ = connection.send_datagram(datagram.into());
        }
        Ok(())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Left to itself, quinn would close with the code of a goodbye.
        if self.verified.connection.close_reason().is_none() {
            self.verified.connection.close(CloseCode::DROPPED.0.into(), b"");
        }
    }
}
