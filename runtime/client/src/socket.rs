//! The client's UDP socket, on a newer quinn-udp than quinn's own.
//!
//! The one that quinn 0.11 brings fails where Winsock has no ECN, as under Wine, where the Windows build is tested.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::{AsyncUdpSocket, UdpPoller, udp};
use quinn_udp::{BATCH_SIZE, EcnCodepoint, RecvMeta, Transmit, UdpSocketState};
use tokio::io::Interest;
use tokio::net::UdpSocket;

/// A socket for one connection.
#[derive(Debug)]
pub(crate) struct ClientSocket {
    socket: UdpSocket,
    state: UdpSocketState,
}

impl ClientSocket {
    /// Takes a free port.
    pub fn bind(address: IpAddr) -> io::Result<Arc<Self>> {
        let socket = std::net::UdpSocket::bind((address, 0))?;
        let state = UdpSocketState::new((&socket).into())?;
        Ok(Arc::new(Self { socket: UdpSocket::from_std(socket)?, state }))
    }
}

impl AsyncUdpSocket for ClientSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(SendReadiness(self))
    }

    fn try_send(&self, transmit: &udp::Transmit<'_>) -> io::Result<()> {
        let &udp::Transmit { destination, ecn, contents, segment_size, src_ip } = transmit;
        let ecn = ecn.and_then(|it| EcnCodepoint::from_bits(it as u8));
        let packets = Transmit { destination, ecn, contents, segment_size, src_ip };
        let send = || self.state.try_send((&self.socket).into(), &packets);
        match self.socket.try_io(Interest::WRITABLE, send) {
            Err(full) if full.kind() == io::ErrorKind::WouldBlock => Err(full),
            // Any other error would end the connection, where a lost packet does not.
            _ => Ok(()),
        }
    }

    fn poll_recv(
        &self,
        context: &mut Context<'_>,
        places: &mut [IoSliceMut<'_>],
        described: &mut [udp::RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut arrivals = [RecvMeta::default(); BATCH_SIZE];
        let count = loop {
            ready!(self.socket.poll_recv_ready(context))?;
            let receive = || self.state.recv((&self.socket).into(), places, &mut arrivals);
            // Windows reports here that an earlier packet was turned away, which is no reason to stop.
            if let Ok(count) = self.socket.try_io(Interest::READABLE, receive) {
                break count;
            }
        };
        for (described, arrival) in described.iter_mut().zip(&arrivals[..count]) {
            let RecvMeta { addr, len, stride, dst_ip, .. } = *arrival;
            let ecn = arrival.ecn.and_then(|it| udp::EcnCodepoint::from_bits(it as u8));
            *described = udp::RecvMeta { addr, len, stride, ecn, dst_ip };
        }
        Poll::Ready(Ok(count))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.state.max_gso_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.state.gro_segments()
    }

    fn may_fragment(&self) -> bool {
        self.state.may_fragment()
    }
}

/// Tokio wakes only the last task to ask, which is enough for one connection.
#[derive(Debug)]
struct SendReadiness(Arc<ClientSocket>);

impl UdpPoller for SendReadiness {
    fn poll_writable(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.0.socket.poll_send_ready(context)
    }
}
