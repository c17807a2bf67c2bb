//! Hugging Face's conventions, on a tiny model and a stand-in for the hub.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;

use rten_onnx::onnx::{self, DataLocation, DataType, StringStringEntryProto, TensorProto, ValueInfoProto};
use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;

use crate::app::{TestApp, layterm, text};
use crate::cli::{SAMPLE, failure, output};

const TOKEN: &str = "a-test-token";
const WIDTH: usize = 16;

/// A Unigram tokenizer of letters, and a table of their vectors, which is kept in `model.onnx_data`.
fn write_model(folder: &Path, seed: usize) {
    let pieces: Vec<String> =
        ["<unk>".to_owned(), "▁".to_owned()].into_iter().chain(('a'..='z').map(String::from)).collect();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "normalizer": null, "post_processor": null, "decoder": null,
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true},
        "model": {"type": "Unigram", "unk_id": 0, "vocab": Vec::from_iter(pieces.iter().map(|piece| (piece, -1.0)))},
    });
    let weights: Vec<u8> =
        (0..pieces.len() * WIDTH).flat_map(|at| ((at * at + seed) as f32).sin().to_le_bytes()).collect();
    let place =
        [("location", "model.onnx_data".to_owned()), ("offset", "0".to_owned()), ("length", weights.len().to_string())];
    let table = TensorProto {
        name: Some("table".into()),
        dims: vec![pieces.len() as i64, WIDTH as i64],
        data_type: Some(DataType::FLOAT),
        data_location: Some(DataLocation::EXTERNAL),
        external_data: place
            .map(|(key, value)| StringStringEntryProto { key: Some(key.into()), value: Some(value) })
            .into(),
        ..TensorProto::default()
    };
    let look_up = onnx::NodeProto {
        op_type: Some("Gather".into()),
        input: vec!["table".into(), "input_ids".into()],
        output: vec!["states".into()],
        ..Default::default()
    };
    let named = |name: &str| vec![ValueInfoProto { name: Some(name.into()), ..Default::default() }];
    let graph = onnx::GraphProto {
        node: vec![look_up],
        initializer: vec![table],
        input: named("input_ids"),
        output: named("states"),
        ..Default::default()
    };
    let model = onnx::ModelProto { ir_version: Some(8), graph: Some(graph), ..Default::default() };
    std::fs::create_dir_all(folder.join("onnx")).unwrap();
    std::fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    std::fs::write(folder.join("onnx/model.onnx"), model.write_buf().unwrap()).unwrap();
    std::fs::write(folder.join("onnx/model.onnx_data"), weights).unwrap();
}

/// Serves that model as `clinic/tiny`, to those who have the token.
fn private_hub() -> String {
    let (listener, files) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
    let url = format!("http://{}", listener.local_addr().unwrap());
    write_model(&files.path().join("clinic/tiny/resolve/main"), 0);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let file = std::fs::read(files.path().join(&request[0].split(' ').nth(1).unwrap()[1..]));
            let (status, body) = match file {
                _ if !request.contains(&format!("authorization: Bearer {TOKEN}")) => ("401 Unauthorized", Vec::new()),
                Ok(bytes) => ("200 OK", bytes),
                Err(_) => ("404 Not Found", Vec::new()),
            };
            let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all(&[head.into_bytes(), body].concat()).ok();
        }
    });
    url
}

#[test]
fn the_hubs_variables_are_honoured() {
    let (hub, homes) = (private_hub(), TempDir::new().unwrap());
    let mine = |home: &str, variables: &[(&str, &str)]| {
        let mut command = layterm();
        command.arg("mine").args(SAMPLE).args(["--encoder", "clinic/tiny", "--method", "frequency"]);
        command.env("HF_ENDPOINT", &hub).env("HF_HOME", homes.path().join(home)).envs(variables.iter().copied());
        command
    };
    let (offline, token) = (("HF_HUB_OFFLINE", "1"), ("HF_TOKEN", TOKEN));
    assert!(failure(&mut mine("ours", &[offline, token])).contains("HF_HUB_OFFLINE is set"));
    assert!(failure(&mut mine("ours", &[])).contains("needs HF_TOKEN"));
    let downloaded = output(&mut mine("ours", &[token]));
    assert_eq!(output(&mut mine("ours", &[offline])), downloaded);

    let repository = homes.path().join("theirs/hub/models--clinic--tiny");
    write_model(&repository.join("snapshots/0a1b"), 0);
    std::fs::create_dir(repository.join("refs")).unwrap();
    std::fs::write(repository.join("refs/main"), "0a1b").unwrap();
    assert_eq!(output(&mut mine("theirs", &[offline])), downloaded);
}

#[test]
fn a_job_pins_the_encoders_fingerprint() {
    let (hub, home) = (private_hub(), TempDir::new().unwrap());
    let home_path = home.path().to_str().unwrap();
    let settings =
        [("LAYTERM_ENCODER", "clinic/tiny"), ("HF_ENDPOINT", &hub), ("HF_TOKEN", TOKEN), ("HF_HOME", home_path)];
    let mut app = TestApp::start_with(&settings);
    let request = app.upload_sample();
    let fingerprint =
        |app: &TestApp, job: &str| text(&app.get(job).expect(200)["models"]["encoder_fingerprint"]).to_owned();
    let first = fingerprint(&app, &app.mine(&request));

    let folder = home.path().join("assets/layterm/models/clinic/tiny/main");
    for (seed, pooling) in [(0, "max"), (1, "mean")] {
        app.restart(Signal::TERM, &[("LAYTERM_WORKERS", "0"), ("LAYTERM_POOLING", "mean")]);
        let job = app.submit(&request);
        assert_eq!(fingerprint(&app, &job), first);
        write_model(&folder, seed);
        app.restart(Signal::TERM, &[("LAYTERM_WORKERS", "1"), ("LAYTERM_POOLING", pooling)]);
        assert!(text(&app.finished(&job)["error"]).contains("pinned the encoder's fingerprint"));
    }
    assert_ne!(fingerprint(&app, &app.mine(&request)), first);
}
