//! etcd and kube-apiserver on loopback, and the programs that talk to them.

use std::fs::{self, File};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Ends when it is dropped.
pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The kubeconfig has the contexts `admin`, `guest`, who may list nothing, `doctor`, and `down`.
pub struct Servers {
    processes: Vec<Process>,
    folder: TempDir,
}

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Servers {
    /// Only a folder to run programs in.
    pub fn none() -> Self {
        Self { processes: Vec::new(), folder: tempfile::tempdir().unwrap() }
    }

    pub fn start() -> Self {
        let mut servers = Self::none();
        let listeners = [(); 4].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [client, peer, api, closed] =
            listeners.map(|listener| listener.local_addr().unwrap().port());

        let key = rcgen::KeyPair::generate().unwrap();
        servers.write("key.pem", &key.serialize_pem());
        servers.write("public.pem", &key.public_key_pem());
        servers.write(
            "tokens.csv",
            "admin,admin,1,system:masters\nguest,guest,2\ndoctor,doctor,3,ccm-doctor\n",
        );
        servers.write("kubeconfig", &kubeconfig(api, closed).to_string());

        let [client, peer] = [client, peer].map(|port| format!("http://127.0.0.1:{port}"));
        let etcd = format!(
            "etcd --data-dir data --listen-client-urls {client} --advertise-client-urls {client} \
             --listen-peer-urls {peer} --initial-advertise-peer-urls {peer} \
             --initial-cluster default={peer}"
        );
        let api_server = format!(
            "kube-apiserver --etcd-servers {client} --bind-address 127.0.0.1 --secure-port {api} \
             --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir certs \
             --authorization-mode RBAC --token-auth-file tokens.csv \
             --service-account-key-file public.pem --service-account-signing-key-file key.pem \
             --service-account-issuer https://localhost --service-cluster-ip-range 10.96.0.0/24"
        );
        servers.processes = vec![servers.spawn(&etcd), servers.spawn(&api_server)];
        eventually("the API server is ready", || {
            servers.attempt("kubectl get --raw /readyz").status.success()
        });
        servers
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// Starts a program, whose output replaces its [`log`](Self::log).
    pub fn spawn(&self, line: &str) -> Process {
        let log = File::create(self.log_path(line.split(' ').next().unwrap())).unwrap();
        let mut command = self.shell(&format!("exec {line}"));
        Process(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    pub fn log(&self, program: &str) -> String {
        fs::read_to_string(self.log_path(program)).unwrap_or_default()
    }

    pub fn attempt(&self, script: &str) -> Output {
        self.shell(script).output().unwrap()
    }

    /// The output of a shell script that must succeed.
    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        let Output { status, stdout, stderr } = self.attempt(script);
        assert!(status.success(), "{script}\n{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// The JSON that a script prints, whatever its status.
    #[track_caller]
    pub fn json(&self, script: &str) -> Value {
        let output = self.attempt(script);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    }

    pub fn create(&self, objects: &[Value]) {
        self.write(
            "new.json",
            &json!({ "apiVersion": "v1", "kind": "List", "items": objects }).to_string(),
        );
        self.run("kubectl create --validate=false -f new.json");
    }

    fn log_path(&self, program: &str) -> PathBuf {
        self.folder.path().join(format!("{program}.log"))
    }

    /// With our own programs first on the PATH, and no kubeconfig but ours.
    fn shell(&self, script: &str) -> Command {
        let test = std::env::current_exe().unwrap();
        let built = test
            .ancestors()
            .find(|folder| folder.join("ccm-check").is_file())
            .expect("run `cargo build` first");
        let path = format!("{0}:{0}/examples:{1}", built.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(&self.folder).env_clear().env("PATH", path);
        command.env("KUBECONFIG", self.folder.path().join("kubeconfig"));
        command.env("HOME", self.folder.path()).env("HERE", env!("CARGO_MANIFEST_DIR"));
        command
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        for program in
            ["etcd", "kube-apiserver", "kube-scheduler", "kube-controller-manager", "controller"]
        {
            // The test harness shows this only on a failure.
            let log = self.log(program);
            log.lines().rev().take(20).for_each(|line| println!("{program}: {line}"));
        }
    }
}

fn kubeconfig(api: u16, closed: u16) -> Value {
    let cluster = |name, port| {
        let server = format!("https://127.0.0.1:{port}");
        json!({ "name": name, "cluster": { "server": server, "certificate-authority": "certs/apiserver.crt" } })
    };
    let user = |name| json!({ "name": name, "user": { "token": name } });
    let context = |name, cluster, user| json!({ "name": name, "context": { "cluster": cluster, "user": user } });
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "admin",
        "clusters": [cluster("up", api), cluster("down", closed)],
        "users": [user("admin"), user("guest"), user("doctor")],
        "contexts": [context("admin", "up", "admin"), context("guest", "up", "guest"), context("doctor", "up", "doctor"), context("down", "down", "admin")],
    })
}
