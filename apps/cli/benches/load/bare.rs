//! The baseline: quinn with the game's transport settings and datagrams, and no game.
//!
//! It is made as cheap as it can be. One task serves every connection, and the clients all send at
//! once, so the server wakes no more often than it must. They do so midway between the server's
//! batches, so that every acknowledgement rides with a datagram and none is a packet of its own.

use std::io::Write as _;
use std::net::{Ipv4Addr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;
use std::{env, fmt, io, thread};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use quinn::rustls::RootCertStore;
use quinn::rustls::pki_types::PrivatePkcs8KeyDer;
use quinn::{ClientConfig, Connection, Endpoint, ServerConfig, Side};
use setpiece_quic as quic;

use crate::process::{PinnedProcess, ProcessUsage};

const FREE: (Ipv4Addr, u16) = (Ipv4Addr::LOCALHOST, 0);
/// Time for every client to connect.
const CONNECT_TIME: Duration = Duration::from_secs(5);

/// Datagrams in one direction of one connection.
#[derive(Clone, Copy)]
pub struct DatagramFlow {
    pub per_second: f64,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub struct Packets {
    pub down: DatagramFlow,
    pub up: DatagramFlow,
}

impl fmt::Display for Packets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [down, up] = [self.down, self.up].map(|flow| {
            format!("{:.1} datagrams a second of {} bytes", flow.per_second, flow.bytes)
        });
        write!(f, "{down} down, {up} up")
    }
}

/// Runs this program again as the server and as the clients, and gives what the server used.
pub fn measure(clients: usize, packets: Packets, length: Duration) -> Result<ProcessUsage> {
    let (program, clients) = (env::current_exe()?, clients.to_string());
    // Each part stops by itself, should this process be killed.
    let seconds = (length + 2 * CONNECT_TIME).as_secs().to_string();
    let [[down_rate, down_bytes], [up_rate, up_bytes]] = [packets.down, packets.up]
        .map(|flow| [flow.per_second.to_string(), flow.bytes.to_string()]);
    let args = ["bare", &clients, &seconds, &down_rate, &down_bytes, &up_rate, &up_bytes];
    let mut server = PinnedProcess::server(&program, &args)?;
    // A certificate in DER starts with a sequence, which is an M in Base64.
    let [address, certificate] = server.announced(["127.", "M"])?;
    let _clients =
        PinnedProcess::clients(&program, &[&args[..], &[&address, &certificate]].concat())?;
    thread::sleep(CONNECT_TIME);
    server.watch(length)
}

/// Acts as the server or the clients if the arguments ask for that, and says whether they did.
pub fn run_as_child(args: &[String]) -> Result<bool> {
    let [part, count, seconds, down_rate, down_bytes, up_rate, up_bytes, server @ ..] = args else {
        return Ok(false);
    };
    if part != "bare" {
        return Ok(false);
    }
    let down = DatagramFlow { per_second: down_rate.parse()?, bytes: down_bytes.parse()? };
    let up = DatagramFlow { per_second: up_rate.parse()?, bytes: up_bytes.parse()? };
    let (count, packets) = (count.parse()?, Packets { down, up });
    let part = async {
        match server {
            [address, certificate] => {
                answer(&connect(count, address.parse()?, certificate).await?, packets).await
            }
            _ => broadcast(&accept(count).await?, packets.down).await,
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let length = Duration::from_secs(seconds.parse()?);
    runtime.block_on(async { tokio::time::timeout(length, part).await.unwrap_or(Ok(())) })?;
    Ok(true)
}

async fn accept(count: usize) -> Result<Vec<Connection>> {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()])?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![made.cert.der().clone()], key.into())?;
    config.transport_config(quic::transport(Side::Server));
    let endpoint = Endpoint::server(config, FREE.into())?;
    writeln!(
        io::stdout(),
        "{} {}",
        endpoint.local_addr()?,
        BASE64_STANDARD.encode(made.cert.der())
    )?;
    let mut connections = Vec::new();
    while connections.len() < count
        && let Some(incoming) = endpoint.accept().await
    {
        connections.push(incoming.await?);
    }
    Ok(connections)
}

async fn connect(count: usize, server: SocketAddr, certificate: &str) -> Result<Vec<Connection>> {
    let mut roots = RootCertStore::empty();
    roots.add(BASE64_STANDARD.decode(certificate)?.into())?;
    let mut config = ClientConfig::with_root_certificates(Arc::new(roots))?;
    config.transport_config(quic::transport(Side::Client));
    let mut connections = Vec::new();
    for _ in 0..count {
        let endpoint = Endpoint::client(FREE.into())?;
        connections.push(endpoint.connect_with(config.clone(), server, "localhost")?.await?);
    }
    Ok(connections)
}

async fn broadcast(connections: &[Connection], down: DatagramFlow) -> Result<()> {
    let mut batches = tokio::time::interval(Duration::from_secs_f64(1.0 / down.per_second));
    loop {
        batches.tick().await;
        exchange(connections, 1, down.bytes)?;
    }
}

async fn answer(connections: &[Connection], Packets { down, up }: Packets) -> Result<()> {
    let mut owed = 0.0;
    loop {
        connections[0].read_datagram().await?;
        tokio::time::sleep(Duration::from_secs_f64(0.5 / down.per_second)).await;
        owed += up.per_second / down.per_second;
        exchange(connections, owed as usize, up.bytes)?;
        owed = owed.fract();
    }
}

/// Reads all that each connection has, and sends it this many datagrams.
fn exchange(connections: &[Connection], datagrams: usize, bytes: usize) -> Result<()> {
    let idle = &mut Context::from_waker(Waker::noop());
    for connection in connections {
        while let Poll::Ready(datagram) = pin!(connection.read_datagram()).poll(idle) {
            datagram?;
        }
        (0..datagrams).try_for_each(|_| connection.send_datagram(vec![0; bytes].into()))?;
    }
    Ok(())
}
