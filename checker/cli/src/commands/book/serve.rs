//! `phasebook serve`: the book over HTTP, for this machine's browsers only.

use std::io::{Cursor, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::fd::OwnedFd;

use phasebook_core::runtime::STACK_BYTES;
use phasebook_engine::Compiler;
use phasebook_kit::Kit;
use phasebook_notebook::{Cell, MAX_CELL_BYTES};
use phasebook_site::Site;
use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Server};

use super::cell::run_apart;
use crate::commands::learner::blame;
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::{note, print};

/// So many requests are answered at once, which also bounds the cells that run at once.
const THREADS: usize = 6;

/// Well above any cell that is allowed, so that one a little too large gets the notebook's message.
const MAX_REQUEST_BYTES: usize = 32 * MAX_CELL_BYTES;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phasebook serve --port 8000")]
pub struct Serve {
    /// 0 takes any that is free. A browser keeps your edits for each port apart
    #[arg(long, short, default_value_t = 7427)]
    port: u16,
    /// Leave out the listings that give an exercise away
    #[arg(long)]
    no_solutions: bool,
}

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

struct Book {
    site: Site,
    compiler: Compiler,
    kit: Option<Kit>,
}

impl Serve {
    pub fn run(self) -> Outcome {
        crate::llvm::prefer()?;
        let site = Site { has_solutions: !self.no_solutions, ..Site::embedded() };
        let kit = Kit::around(".".as_ref()).map_err(blame)?;
        let server = listen(self.port).map_err(|error| {
            wrong_call(format!(
                "cannot listen on port {}: {error}; choose another with `--port`",
                self.port
            ))
        })?;
        print(format!("http://{}/\n", server.server_addr()))?;
        let whose = kit.as_ref().map(|kit| format!(", with your work in {}", kit.root.display()));
        note(format!(
            "Open that address to read the book{}. Ctrl-C stops it.",
            whose.unwrap_or_default()
        ));

        let book = Book { site, compiler: crate::llvm::compiler(), kit };
        std::thread::scope(|scope| {
            for _ in 0..THREADS {
                let answer_all =
                    || server.incoming_requests().for_each(|request| book.answer(request));
                std::thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, answer_all)?;
            }
            Ok(Status::Success)
        })
    }
}

fn listen(port: u16) -> Result<Server, Box<dyn std::error::Error + Send + Sync>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Otherwise a response's body waits for its head to be acknowledged. Connections inherit this.
    TcpStream::from(OwnedFd::from(listener.try_clone()?)).set_nodelay(true)?;
    Server::from_listener(listener, None)
}

impl Book {
    fn answer(&self, mut request: Request) {
        let response = match refusal(&request) {
            Some(why) => text(403, why),
            None => {
                self.route(&mut request).unwrap_or_else(|error| text(500, &format!("{error:#}")))
            }
        };
        // It fails only if the browser has stopped waiting.
        let _ = request.respond(response);
    }

    fn route(&self, request: &mut Request) -> anyhow::Result<Response> {
        let url = request.url().to_owned();
        let path = url.split('?').next().unwrap_or_default();
        Ok(match (request.method(), path) {
            (Method::Post, "/evaluate") => self.evaluate(request, None)?,
            (Method::Post, "/evaluate-mine") if self.kit.is_some() => {
                self.evaluate(request, self.kit.as_ref())?
            }
            (Method::Get | Method::Head, "/progress") => {
                respond(200, "application/json", self.progress().to_string())
            }
            (Method::Get | Method::Head, path) => self.file(path)?,
            _ => text(405, "only cells can be posted"),
        })
    }

    fn file(&self, path: &str) -> anyhow::Result<Response> {
        let page = match path {
            "/" | "/index.html" => self.site.pages.first(),
            _ => {
                path.strip_prefix('/').and_then(|file| self.site.page(file.strip_suffix(".html")?))
            }
        };
        Ok(match (page, phasebook_site::asset(path)) {
            (Some(page), _) => {
                respond(200, "text/html; charset=utf-8", self.site.document(page, &self.compiler)?)
            }
            (_, Some((media_type, bytes))) => respond(200, media_type, bytes),
            _ => text(404, "the book has no such page"),
        })
    }

    fn evaluate(&self, request: &mut Request, kit: Option<&Kit>) -> anyhow::Result<Response> {
        // A page of another site cannot send this type without asking first, and nobody answers.
        if header(request, "Content-Type") != Some("application/json") {
            return Ok(text(415, "a cell is sent as application/json"));
        } else if request.body_length().is_none_or(|length| length > MAX_REQUEST_BYTES) {
            return Ok(text(413, "the cell is too large"));
        }
        let body = std::io::BufReader::new(request.as_reader().take(MAX_REQUEST_BYTES as u64));
        Ok(match serde_json::from_reader::<_, Cell>(body) {
            Ok(cell) => {
                respond(200, "application/json", serde_json::to_string(&run_apart(&cell, kit)?)?)
            }
            Err(error) => text(400, &format!("this is no cell: {error}")),
        })
    }

    /// How each exercise stands, or `null` outside a kit.
    fn progress(&self) -> Value {
        let Some(kit) = &self.kit else { return Value::Null };
        let standings = kit.standings().into_iter();
        standings
            .map(|(exercise, standing)| {
                (exercise.id, json!({"standing": standing.to_string(), "score": standing.score()}))
            })
            .collect()
    }
}

/// Any site that the reader has open can send requests here, directly or by pointing a name of its
/// own at this machine. The port is not compared, so that it can be forwarded.
fn refusal(request: &Request) -> Option<&'static str> {
    let host = header(request, "Host").unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _port)| name);
    let is_embedded = header(request, "Sec-Fetch-Site")
        .is_some_and(|site| !["same-origin", "none"].contains(&site))
        && header(request, "Sec-Fetch-Dest") != Some("document");
    if !["127.0.0.1", "localhost"].contains(&name) {
        Some("the book answers only to 127.0.0.1 and localhost")
    } else if is_embedded
        || header(request, "Origin").is_some_and(|origin| origin != format!("http://{host}"))
    {
        Some("the book answers only its own pages")
    } else {
        None
    }
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request
        .headers()
        .iter()
        .find(|header| header.field.equiv(name))
        .map(|header| header.value.as_str())
}

fn text(status: u16, message: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", message)
}

fn respond(status: u16, media_type: &str, body: impl Into<Vec<u8>>) -> Response {
    let headers = [
        ("Content-Type", media_type),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
        ("Cache-Control", "no-cache"),
    ];
    headers.into_iter().fold(
        Response::from_data(body).with_status_code(status),
        |response, (name, value)| {
            response.with_header(Header::from_bytes(name, value).expect("the headers are ASCII"))
        },
    )
}
