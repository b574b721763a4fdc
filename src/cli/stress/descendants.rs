//! Sees to it that no process of the user's program outlives its run, or this command.

use std::os::unix::process::CommandExt;
use std::process::{self, Child, Command, ExitStatus};
use std::sync::Arc;
use std::{io, thread};

use futures_util::future::select_all;
use parking_lot::Mutex;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, kill_process_group, waitid,
    waitpid,
};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::signal::unix::{SignalKind, signal};

pub(super) struct Descendants {
    /// Children from before this command began, such as a shell's `>(tee log)`.
    spared: Vec<Pid>,
    /// The running program's process group. It is locked while processes are started or ended.
    group: Mutex<Option<Pid>>,
}

impl Descendants {
    /// From now on, a signal that ends this process ends its descendants first.
    pub(super) fn watch() -> io::Result<Arc<Self>> {
        // A process that leaves its group, as a daemon does, then becomes our child when orphaned.
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let descendants = Arc::new(Self { spared: children(), group: Mutex::new(None) });

        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let numbers = [Signal::HUP, Signal::INT, Signal::QUIT, Signal::TERM].map(Signal::as_raw);
        let listen = |number| runtime.block_on(async { signal(SignalKind::from_raw(number)) });
        let mut signals = numbers.into_iter().map(listen).collect::<io::Result<Vec<_>>>()?;
        let watched = Arc::clone(&descendants);
        thread::Builder::new().name("signals".into()).spawn(move || {
            let any = select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv())));
            let (_, which, _) = runtime.block_on(any);
            let group = watched.group.lock();
            if let Some(group) = *group {
                let _ = kill_process_group(group, Signal::KILL);
            }
            watched.end_children();
            process::exit(128 + numbers[which]);
        })?;
        Ok(descendants)
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let mut group = self.group.lock();
        let child = command.process_group(0).spawn()?;
        *group = Some(Pid::from_child(&child));
        Ok(child)
    }

    /// Kills `child` if it still runs, and all that it started. Gives its status.
    pub(super) fn end_all(&self, mut child: Child) -> io::Result<ExitStatus> {
        let mut group = self.group.lock();
        if let Some(group) = group.take() {
            let _ = kill_process_group(group, Signal::KILL);
        }
        let _ = child.kill();
        let status = child.wait();
        self.end_children();
        status
    }

    /// Each child that dies leaves its own children to us, so this goes on until there are none.
    fn end_children(&self) {
        loop {
            let mut strays = children();
            strays.retain(|child| !self.spared.contains(child));
            // A child that has taken other rights cannot be killed, so it must not be waited for.
            strays.retain(|&child| kill_process(child, Signal::KILL).is_ok());
            if strays.is_empty() {
                return;
            }
            strays.into_iter().for_each(|child| _ = waitpid(Some(child), WaitOptions::empty()));
        }
    }
}

fn children() -> Vec<Pid> {
    // There are usually none, which one system call shows.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let has_any = waitid(WaitId::All, peek).is_ok();
    let Some(Ok(mut system)) = has_any.then(System::new) else { return Vec::new() };
    let only_parents = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, only_parents);
    let this = Some(sysinfo::Pid::from_u32(process::id()));
    let children = system.processes().values().filter(|process| process.parent() == this);
    children.filter_map(|child| Pid::from_raw(child.pid().as_u32() as i32)).collect()
}
