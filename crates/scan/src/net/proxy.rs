//! A SOCKS5 proxy on loopback. Clients hand it names, and it connects only to addresses that the guard admits.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use truegreen_evidence::{Problem, Result};
use url::Url;

use super::guard::{Barrier, Guard, is_public};

const TIME_TO_CONNECT: Duration = Duration::from_secs(5);

struct State {
    guard: Guard,
    /// How the last connection to each host and port failed.
    barriers: HashMap<(String, u16), Barrier>,
    has_reached_the_internet: bool,
}

#[derive(Clone)]
pub struct Proxy {
    pub port: u16,
    state: Arc<Mutex<State>>,
    _end: Arc<oneshot::Sender<()>>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Proxy {
    /// It ends with its last clone.
    pub fn start(guard: Guard) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Problem::internal)?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).map_err(Problem::internal)?;
        let port = listener.local_addr().map_err(Problem::internal)?.port();
        let state = Arc::new(Mutex::new(State { guard, barriers: HashMap::new(), has_reached_the_internet: false }));
        let ((end, ended), its_state) = (oneshot::channel::<()>(), state.clone());
        runtime.spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((client, _)) => drop(tokio::spawn(serve(client, its_state.clone()))),
                    // Out of descriptors, for now.
                    Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
                }
            }
        });
        std::thread::spawn(move || {
            let _ = runtime.block_on(ended);
            runtime.shutdown_background();
        });
        Ok(Self { port, state, _end: Arc::new(end) })
    }

    pub fn guard_with(&self, guard: Guard) {
        lock(&self.state).guard = guard;
    }

    pub fn barrier_to(&self, url: &Url) -> Option<Barrier> {
        let host = url.host_str()?.trim_matches(['[', ']']).to_owned();
        lock(&self.state).barriers.get(&(host, url.port_or_known_default()?)).copied()
    }

    /// Without that, a name that is not found says more of this machine than of the page.
    pub fn has_reached_the_internet(&self) -> bool {
        lock(&self.state).has_reached_the_internet
    }
}

async fn serve(mut client: TcpStream, state: Arc<Mutex<State>>) -> io::Result<()> {
    const VERSION: u8 = 5;
    const CONNECT: u8 = 1;
    const HOST_UNREACHABLE: u8 = 4;
    let reply = |code: u8| [VERSION, code, 0, 1, 0, 0, 0, 0, 0, 0];

    client.set_nodelay(true)?;
    let version = client.read_u8().await?;
    let _methods = counted(&mut client).await?;
    client.write_all(&[VERSION, 0]).await?;
    let [_, command, _, kind] = client.read_u32().await?.to_be_bytes();
    let host = match (version, command, kind) {
        (VERSION, CONNECT, 1) => Ipv4Addr::from(client.read_u32().await?).to_string(),
        (VERSION, CONNECT, 3) => {
            String::from_utf8_lossy(&counted(&mut client).await?).trim_matches(['[', ']']).to_lowercase()
        }
        (VERSION, CONNECT, 4) => Ipv6Addr::from(client.read_u128().await?).to_string(),
        _ => return Ok(()),
    };
    let place = (host.clone(), client.read_u16().await?);

    let guard = lock(&state).guard.clone();
    let admitted = tokio::task::spawn_blocking(move || guard.admit(&host)).await?;
    match async { connect(&admitted?, place.1).await }.await {
        Ok(mut server) => {
            {
                let mut state = lock(&state);
                state.barriers.remove(&place);
                state.has_reached_the_internet |= server.peer_addr().is_ok_and(|peer| is_public(peer.ip()));
            }
            server.set_nodelay(true)?;
            client.write_all(&reply(0)).await?;
            tokio::io::copy_bidirectional_with_sizes(&mut client, &mut server, 1 << 16, 1 << 16).await.map(drop)
        }
        Err(barrier) => {
            lock(&state).barriers.insert(place, barrier);
            client.write_all(&reply(HOST_UNREACHABLE)).await
        }
    }
}

/// Bytes that follow their number.
async fn counted(client: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; client.read_u8().await?.into()];
    client.read_exact(&mut bytes).await.map(|_| bytes)
}

async fn connect(addresses: &[IpAddr], port: u16) -> std::result::Result<TcpStream, Barrier> {
    let mut barrier = Barrier::Unreachable;
    for address in addresses {
        match tokio::time::timeout(TIME_TO_CONNECT, TcpStream::connect((*address, port))).await {
            Ok(Ok(server)) => return Ok(server),
            Ok(Err(error)) if error.kind() == ErrorKind::ConnectionRefused => barrier = Barrier::Refused,
            _ => {}
        }
    }
    Err(barrier)
}
