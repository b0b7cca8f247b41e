//! The supervisor's end of the channel.

use std::io;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

use super::Message;

/// Far above any message that our own children send.
const LONGEST_MESSAGE: u64 = 64 << 20;

/// A child that is ahead by this much waits for us, which bounds our memory.
const BACKLOG: usize = 64;

/// `peer` numbers the connections.
pub enum Arrival {
    Message { peer: usize, message: Message<Value>, answer: oneshot::Sender<Value> },
    Garbled,
    Closed { peer: usize },
}

pub struct Listener {
    pub address: String,
    pub arrivals: mpsc::Receiver<Arrival>,
    #[cfg(unix)]
    _folder: tempfile::TempDir,
}

impl Listener {
    #[cfg(unix)]
    pub fn open() -> io::Result<Self> {
        use std::os::unix::fs::PermissionsExt;
        let bind_in = |parent: &std::path::Path| {
            let private = std::fs::Permissions::from_mode(0o700);
            let folder = tempfile::Builder::new().prefix("truegreen-").permissions(private).tempdir_in(parent)?;
            let path = folder.path().join("channel");
            io::Result::Ok((tokio::net::UnixListener::bind(&path)?, path, folder))
        };
        // A socket's path is limited to about 100 bytes, which a deep TMPDIR can pass.
        let (socket, path, folder) = bind_in(&std::env::temp_dir()).or_else(|_| bind_in("/tmp".as_ref()))?;
        let (sender, arrivals) = mpsc::channel(BACKLOG);
        tokio::spawn(async move {
            for peer in 0.. {
                let Ok((stream, _)) = socket.accept().await else { break };
                tokio::spawn(serve(peer, stream, sender.clone()));
            }
        });
        Ok(Self { address: path.to_string_lossy().into_owned(), arrivals, _folder: folder })
    }

    #[cfg(windows)]
    pub fn open() -> io::Result<Self> {
        use tokio::net::windows::named_pipe::ServerOptions;
        let address = format!(r"\\.\pipe\truegreen-{}", truegreen_evidence::RunId::random());
        let mut pipe = ServerOptions::new().first_pipe_instance(true).create(&address)?;
        let (sender, arrivals) = mpsc::channel(BACKLOG);
        let name = address.clone();
        tokio::spawn(async move {
            for peer in 0.. {
                let (Ok(()), Ok(next)) = (pipe.connect().await, ServerOptions::new().create(&name)) else { break };
                tokio::spawn(serve(peer, std::mem::replace(&mut pipe, next), sender.clone()));
            }
        });
        Ok(Self { address, arrivals })
    }
}

async fn serve(peer: usize, stream: impl AsyncRead + AsyncWrite + Unpin, arrivals: mpsc::Sender<Arrival>) {
    let mut stream = BufReader::new(stream);
    loop {
        let mut line = Vec::new();
        let read = (&mut stream).take(LONGEST_MESSAGE).read_until(b'\n', &mut line).await;
        // A child that is killed in mid-message leaves a torn line, which is no fault.
        if read.is_err() || (!line.ends_with(b"\n") && (line.len() as u64) < LONGEST_MESSAGE) {
            break;
        }
        let Ok(message) = serde_json::from_slice::<Message<Value>>(&line) else {
            let _ = arrivals.send(Arrival::Garbled).await;
            continue;
        };
        let awaits_answer = matches!(message, Message::Hello | Message::Ask(_));
        let (answer, answered) = oneshot::channel();
        if arrivals.send(Arrival::Message { peer, message, answer }).await.is_err() {
            return;
        }
        if awaits_answer {
            let answer = format!("{}\n", answered.await.unwrap_or_default());
            let _ = stream.write_all(answer.as_bytes()).await;
        }
    }
    let _ = arrivals.send(Arrival::Closed { peer }).await;
}
