//! nginx with the configuration that is shipped.

use std::net::TcpStream;

use crate::common::{Daemon, Folder, wait_for};
use crate::tools::{Running, free_address, program, shipped};

pub(crate) struct Nginx {
    _process: Running,
    pub(crate) address: String,
    _folder: Folder,
}

impl Nginx {
    pub(crate) fn start(daemons: &[Daemon; 3]) -> Self {
        let (address, site) = (free_address(), shipped("config/nginx.conf"));
        let addresses = [&address].into_iter().chain(daemons.iter().map(|daemon| &daemon.address));
        // In one pass, since a free port may be one of those that are being replaced.
        let mut site: Vec<_> = site.split(' ').collect();
        let places: Vec<_> = (50050..50054)
            .map(|port| site.iter().position(|&word| word == format!("127.0.0.1:{port}")).unwrap())
            .collect();
        places.into_iter().zip(addresses).for_each(|(place, address)| site[place] = address);

        let folder = Folder::new();
        let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let scratch = scratch.map(|kind| format!("{kind}_temp_path {kind};")).concat();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; events {{}}
             http {{ access_log off; {scratch}\n{} }}",
            site.join(" ")
        );
        let mut command = program("nginx");
        command.arg("-p").arg(folder.path("")).args(["-e", "error.log", "-c"]);
        let process = Running(command.arg(folder.write("nginx.conf", config)).spawn().unwrap());
        wait_for("nginx to listen", || TcpStream::connect(&address).ok());
        Self { _process: process, address, _folder: folder }
    }
}
