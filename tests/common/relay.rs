//! A link between a client and the daemon that can fail as a network does.

use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use super::{Client, Daemon};

pub struct Relay {
    running: Option<oneshot::Sender<()>>,
    sockets: JoinHandle<[TcpStream; 2]>,
}

impl Relay {
    pub async fn connect(daemon: &Daemon) -> (Client, Self) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let mut far = TcpStream::connect(&daemon.address).await.unwrap();
        let (running, stopped) = oneshot::channel();
        let sockets = tokio::spawn(async move {
            let (mut near, _) = listener.accept().await.unwrap();
            near.set_nodelay(true).and(far.set_nodelay(true)).unwrap();
            tokio::select! {
                _ = copy_bidirectional(&mut near, &mut far) => {}
                _ = stopped => {}
            }
            [near, far]
        });
        (Client::connect(&address).await, Self { running: Some(running), sockets })
    }

    /// Passes nothing more on, and leaves the sockets open.
    pub fn freeze(&mut self) {
        self.running = None;
    }

    /// Closes the sockets.
    pub async fn cut(&mut self) {
        self.freeze();
        drop((&mut self.sockets).await);
    }
}
