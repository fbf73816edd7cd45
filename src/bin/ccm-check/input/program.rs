//! Runs the user's own kubectl or helm.

use std::io::{ErrorKind, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

pub struct Ended {
    pub is_success: bool,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Gives `show` the standard error as it comes, since a prompt ends in no newline.
pub fn run(mut command: Command, timeout: Duration, show: fn(&str)) -> Result<Ended, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let cannot_run = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => format!("{name} is not on the PATH"),
        _ => format!("cannot run {name}: {error}"),
    };
    let mut child =
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
    let (Some(mut out), Some(mut err)) = (child.stdout.take(), child.stderr.take()) else {
        unreachable!("both are piped")
    };

    let (sender, receiver) = mpsc::channel();
    let stderr = thread::spawn(move || {
        let (mut all, mut chunk) = (String::new(), [0; 16 * 1024]);
        while let Ok(length @ 1..) = err.read(&mut chunk) {
            let text = String::from_utf8_lossy(&chunk[..length]);
            show(&text);
            all += &text;
        }
        all
    });
    thread::spawn(move || {
        let mut stdout = Vec::new();
        sender
            .send(out.read_to_end(&mut stdout).map(|_| (stdout, stderr.join().unwrap_or_default())))
    });
    let Ok(output) = receiver.recv_timeout(timeout) else {
        child.kill().and_then(|()| child.wait()).map_err(cannot_run)?;
        return Err(format!(
            "{name} gave no answer in {} s; --timeout allows more",
            timeout.as_secs()
        ));
    };
    let ((stdout, stderr), status) =
        (output.map_err(cannot_run)?, child.wait().map_err(cannot_run)?);
    Ok(Ended { is_success: status.success(), stdout, stderr })
}
