//! An API server on loopback that gives fixed answers.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    thread,
};

use serde_json::{Value, json};

use super::{Api, Connection};

/// Each path with its status and body. The status 0 stands for no answer, and any other path is not found.
pub(super) fn serving(answers: Vec<(&'static str, u16, Value)>) -> Api {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let mut unanswered = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head.first().and_then(|line| line.split([' ', '?']).nth(1));
            let missing = ("", 404, json!({"code": 404}));
            let (_, status, body) = answers.iter().find(|answer| Some(answer.0) == path).unwrap_or(&missing);
            match status {
                0 => unanswered.push(stream),
                _ => drop(write!(stream, "HTTP/1.1 {status} \r\nConnection: close\r\n\r\n{body}")),
            }
        }
    });
    let kubeconfig = tempfile::NamedTempFile::new().unwrap();
    let config = json!({
        "clusters": [{"name": "mock", "cluster": {"server": server}}],
        "contexts": [{"name": "mock", "context": {"cluster": "mock"}}],
        "current-context": "mock",
    });
    std::fs::write(&kubeconfig, config.to_string()).unwrap();
    Connection { kubeconfig: Some(kubeconfig.path().into()), context: None }.open().unwrap()
}
