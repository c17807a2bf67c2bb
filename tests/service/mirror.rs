//! A stand-in for the publishers: a folder, and a server on loopback that can misbehave.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use chrono::Datelike;
use tempfile::TempDir;

pub struct Mirror(TempDir);

impl Mirror {
    pub fn new() -> Mirror {
        let mirror = Mirror(TempDir::new().unwrap());
        std::fs::create_dir(mirror.folder()).unwrap();
        for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/mirror")).unwrap() {
            let file = file.unwrap();
            std::fs::copy(file.path(), mirror.folder().join(file.file_name())).unwrap();
        }
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packed.write_all(&mirror.read("desc.xml")).unwrap();
        mirror.write(&Mirror::mesh_name(), packed.finish().unwrap());
        mirror
    }

    /// Last year's, as it is early in a year.
    pub fn mesh_name() -> String {
        format!("desc{}.gz", chrono::Utc::now().year() - 1)
    }

    pub fn folder(&self) -> PathBuf {
        self.0.path().join("files")
    }

    /// An empty cache folder to go with it.
    pub fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.folder().join(name), content).unwrap();
    }

    /// Serves the files. Each is refused once, then cut off halfway, and then sent from where the client asks.
    /// Returns the URL, and the offsets that were asked for.
    pub fn serve_unreliably(&self) -> (String, Arc<Mutex<Vec<usize>>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let offsets = Arc::new(Mutex::new(Vec::new()));
        let (folder, noted) = (self.folder(), offsets.clone());
        std::thread::spawn(move || {
            let mut asked = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let (name, offset) = read_request(&stream);
                noted.lock().unwrap().extend(offset);
                asked.push(name.clone());
                let times = asked.iter().filter(|earlier| **earlier == name).count();
                stream.write_all(&answer(std::fs::read(folder.join(name)).ok(), times, offset)).ok();
            }
        });
        (url, offsets)
    }
}

/// The file's name, and the start of the range if there is one.
fn read_request(stream: &TcpStream) -> (String, Option<usize>) {
    let lines: Vec<String> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let name = lines[0].split(' ').nth(1).unwrap().trim_start_matches('/').to_owned();
    let offset = |line: &String| line.to_lowercase().strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok();
    (name, lines.iter().find_map(offset))
}

fn answer(file: Option<Vec<u8>>, times: usize, offset: Option<usize>) -> Vec<u8> {
    let head = |status: &str, length: usize| {
        format!("HTTP/1.1 {status}\r\nConnection: close\r\nETag: \"1\"\r\nContent-Length: {length}\r\n\r\n")
            .into_bytes()
    };
    let Some(file) = file else { return head("404 Not Found", 0) };
    let size = file.len();
    match (times, offset) {
        (1, _) => head("503 Service Unavailable", 0),
        (_, None) => [&head("200 OK", size), &file[..size / 2]].concat(),
        (_, Some(start)) => {
            let status = format!("206 Partial Content\r\nContent-Range: bytes {start}-{}/{size}", size - 1);
            [&head(&status, size - start), &file[start..]].concat()
        }
    }
}
