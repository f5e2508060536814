//! Whom `phasebook serve` answers. What it answers is tested in a browser: see docs/book.md.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

const CELL: &str =
    r#"{"kind":"program","source":"6 * 7","input":"","views":["output"],"settings":{}}"#;

struct Server {
    process: Child,
    address: String,
}

impl Server {
    /// In an empty folder, as an installed command would be.
    fn start(folder: &tempfile::TempDir) -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_phasebook"));
        command.args(["serve", "--port", "0"]).current_dir(folder);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        Server {
            process,
            address: url.trim().trim_start_matches("http://").trim_end_matches('/').into(),
        }
    }

    /// Returns the status and the whole response.
    fn ask(&self, request: &str, headers: &[&str], body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        write!(
            stream,
            "{request} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (response.split(' ').nth(1).unwrap().parse().unwrap(), response)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn answers_its_own_pages_and_nobody_else() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&folder);
    assert!(server.address.starts_with("127.0.0.1:"));
    let (host, origin) =
        (&*format!("Host: {}", server.address), &*format!("Origin: http://{}", server.address));
    let json = "Content-Type: application/json";

    let (status, response) = server.ask("POST /evaluate", &[host, origin, json], CELL);
    assert!(status == 200 && response.contains("=&gt; 42"), "{response}");
    assert!(server.ask("GET /", &[host], "").1.contains("How to use this book"));
    assert!(server.ask("GET /progress", &[host], "").1.ends_with("null"));

    let cases: [(&str, &[&str], &str, u16); 10] = [
        ("GET /", &["Host: book.example"], "", 403),
        ("GET /", &[], "", 403),
        ("POST /evaluate", &[host, "Origin: http://book.example", json], CELL, 403),
        ("POST /evaluate", &[host, "Origin: null", json], CELL, 403),
        ("GET /progress", &[host, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: script"], "", 403),
        ("GET /", &[host, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"], "", 200),
        ("POST /evaluate", &[host, "Content-Type: text/plain"], CELL, 415),
        ("POST /evaluate", &[host, json], "{", 400),
        ("POST /evaluate-mine", &[host, json], CELL, 405),
        ("GET /checker/site/web/../Cargo.toml", &[host], "", 404),
    ];
    for (request, headers, body, expected) in cases {
        assert_eq!(server.ask(request, headers, body).0, expected, "{request} {headers:?}");
    }
}
