//! Runs the user's own kubectl or helm.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read};
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use sysinfo::{ProcessRefreshKind, RefreshKind, System, UpdateKind};

/// A variable of the environment that marks a call, and all that the call starts in turn.
const MARK: &str = "CCM_CHECK_CALL";

static CALLS: AtomicUsize = AtomicUsize::new(0);

pub struct Ended {
    pub is_success: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Gives `show` the standard error as it comes, since a prompt ends in no newline.
pub fn run(mut command: Command, timeout: Duration, show: fn(&str)) -> Result<Ended, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let call = format!("{}.{}", process::id(), CALLS.fetch_add(1, Relaxed));
    command.env(MARK, &call).stdout(Stdio::piped()).stderr(Stdio::piped());

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(run_to_its_end(command, show)));
    match receiver.recv_timeout(timeout) {
        Ok(Ok(ended)) => Ok(ended),
        Ok(Err(error)) if error.kind() == ErrorKind::NotFound => {
            Err(format!("{name} is not on the PATH"))
        }
        Ok(Err(error)) => Err(format!("cannot run {name}: {error}")),
        Err(_) => {
            end_all_of(&call);
            Err(format!("{name} gave no answer in {} s; --timeout allows more", timeout.as_secs()))
        }
    }
}

fn run_to_its_end(mut command: Command, show: fn(&str)) -> io::Result<Ended> {
    let mut child = command.spawn()?;
    let pipe = child.stderr.take();
    let stderr = thread::spawn(move || pipe.map(|pipe| read_and_show(pipe, show)));
    let output = child.wait_with_output()?;
    Ok(Ended {
        is_success: output.status.success(),
        stdout: output.stdout,
        stderr: stderr.join().ok().flatten().unwrap_or_default(),
    })
}

fn read_and_show(mut pipe: impl Read, show: fn(&str)) -> String {
    let mut all = String::new();
    let mut chunk = [0; 16 * 1024];
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        let text = String::from_utf8_lossy(&chunk[..length]);
        show(&text);
        all += &text;
    }
    all
}

/// Ends a program with its helpers, such as git or a login plugin. A process group would do too,
/// but would cut a login prompt off from the terminal.
fn end_all_of(call: &str) {
    let mark = OsString::from(format!("{MARK}={call}"));
    let wanted = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    let system = System::new_with_specifics(RefreshKind::nothing().with_processes(wanted));
    let processes = system.iter().flat_map(|system| system.processes().values());
    let mut marked: Vec<_> =
        processes.filter(|process| process.environ().contains(&mark)).collect();
    // The oldest goes first, or it could answer a helper's end with another helper.
    marked.sort_by_key(|process| (process.start_time(), process.pid()));
    for process in marked {
        process.kill();
    }
}
