use std::{
    fs::{self, File},
    net::SocketAddr,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::Arc,
};

use axum::body::Bytes;
use http_body_util::Full;
use hyper::client::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use rustls::ClientConfig;
use serde_json::Value;
use tempfile::TempDir;
use tokio_rustls::TlsConnector;

use super::{Client, eventually, trusting};

const BINARY: &str = env!("CARGO_BIN_EXE_dragoman");

pub fn dragoman(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments).env_clear().stdin(Stdio::null());
    command
}

pub fn make_certificates(directory: &Path) {
    assert!(dragoman(&["certs", "--cert-dir"]).arg(directory).output().unwrap().status.success());
}

/// A folder's certificate and key, as `publish` takes them.
pub fn pair(folder: &Path) -> [(&'static str, Vec<u8>); 2] {
    ["tls.crt", "tls.key"].map(|name| (name, fs::read(folder.join(name)).unwrap()))
}

/// Updates a folder as the kubelet updates a mounted Secret or ConfigMap: by swapping one symlink.
pub fn publish(volume: &Path, files: &[(&str, impl AsRef<[u8]>)]) {
    fs::create_dir_all(volume).unwrap();
    let generation = tempfile::Builder::new().prefix("..").tempdir_in(volume).unwrap().keep();
    for (name, content) in files {
        fs::write(generation.join(name), content).unwrap();
    }
    symlink(generation.file_name().unwrap(), volume.join("..data_tmp")).unwrap();
    fs::rename(volume.join("..data_tmp"), volume.join("..data")).unwrap();
    for (name, _) in files.iter().filter(|(name, _)| !volume.join(name).is_symlink()) {
        symlink(Path::new("..data").join(name), volume.join(name)).unwrap();
    }
}

/// `dragoman serve` on ports of its own, in a folder of its own. It is killed when dropped.
pub struct Server {
    process: Child,
    home: TempDir,
    pub address: SocketAddr,
    pub metrics_address: SocketAddr,
}

impl Server {
    /// With development certificates.
    pub fn start(flags: &[&str]) -> Self {
        Self::start_in(TempDir::new().unwrap(), &[], flags)
    }

    /// Runs in `home`, behind the words of `launcher`.
    pub fn start_in(home: TempDir, launcher: &[&str], flags: &[&str]) -> Self {
        let words = [
            launcher,
            &[BINARY, "serve", "--secure-port=0", "--metrics-bind-address=127.0.0.1:0", "--logging-format=json"],
            flags,
        ]
        .concat();
        let output = |name| File::create(home.path().join(name)).unwrap();
        let process = Command::new(words[0])
            .args(&words[1..])
            .current_dir(&home)
            .stdout(output("stdout"))
            .stderr(output("stderr"))
            .spawn()
            .unwrap();
        let unknown = ([0; 4], 0).into();
        let mut server = Self { process, home, address: unknown, metrics_address: unknown };
        eventually("the server listens", || {
            assert!(server.process.try_wait().unwrap().is_none(), "{}", server.read("stderr"));
            !server.logged("Listening").is_empty()
        });
        let listening = server.logged("Listening").remove(0);
        [server.address, server.metrics_address] =
            ["address", "metrics"].map(|key| listening[key].as_str().unwrap().parse().unwrap());
        server
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The log's whole lines that have this message. Every line must be JSON.
    pub fn logged(&self, message: &str) -> Vec<Value> {
        let log = self.read("stderr");
        let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        lines
            .map(|line| serde_json::from_str::<Value>(line).expect(line))
            .filter(|line| line["message"] == message)
            .collect()
    }

    /// Like `logged`, once there are `count` such lines at least. The log is written a moment after the answer.
    pub fn awaited(&self, message: &str, count: usize) -> Vec<Value> {
        eventually(message, || self.logged(message).len() >= count);
        self.logged(message)
    }

    pub fn tls(&self) -> Arc<ClientConfig> {
        trusting(&[self.path("certs/ca.crt")])
    }

    pub fn client(&self) -> Client {
        Client::secure(self.address, &self.tls()).unwrap()
    }

    pub async fn http2_client(
        &self,
        configure: fn(&mut http2::Builder<TokioExecutor>),
    ) -> http2::SendRequest<Full<Bytes>> {
        let mut config = Arc::unwrap_or_clone(self.tls());
        config.alpn_protocols = vec![b"h2".into()];
        let socket = tokio::net::TcpStream::connect(self.address).await.unwrap();
        let stream =
            TlsConnector::from(Arc::new(config)).connect("localhost".try_into().unwrap(), socket).await.unwrap();
        let mut builder = http2::Builder::new(TokioExecutor::new());
        configure(builder.timer(TokioTimer::new()));
        let (sender, connection) = builder.handshake(TokioIo::new(stream)).await.unwrap();
        tokio::spawn(connection);
        sender
    }

    pub fn metrics(&self) -> String {
        Client::plain(self.metrics_address).unwrap().get("/metrics").unwrap().body
    }

    #[track_caller]
    pub fn metric(&self, series: &str) -> f64 {
        self.metrics()
            .lines()
            .find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
            .expect(series)
    }

    pub fn terminate(&self) {
        self.signal("TERM");
    }

    pub fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.pid())]).status().unwrap().success());
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the server exits", || self.process.try_wait().unwrap().is_some());
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A figure in MiB from a process's status, such as `VmRSS` or its peak `VmHWM`.
pub fn memory(pid: u32, key: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(key)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

/// In MiB.
pub fn chart_memory_limit() -> f64 {
    let values = include_str!("../../manifests/chart/values.yaml");
    let limit = values.split_once("limits: {memory: ").and_then(|(_, rest)| rest.split_once("Mi"));
    limit.unwrap().0.parse().unwrap()
}
