//! The real server on a port of its own, and a page's end of its socket. The load test shares this.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;

pub struct Server {
    pub process: Child,
    pub address: String,
}

pub struct Guest {
    pub socket: WebSocket<TcpStream>,
    pub token: String,
}

impl Server {
    /// `command` is `millstat web` with any flags.
    pub fn start(mut command: Command) -> Self {
        let mut process = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let line =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    pub fn guest(&self) -> Guest {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let socket =
            tungstenite::client(format!("ws://{}/socket", self.address), stream).unwrap().0;
        Guest { socket, token: String::new() }
    }

    /// Dark and light at a new table, its code, and how dark sees it.
    pub fn table(&self, variant: &str, names: [&str; 2]) -> ([Guest; 2], String, Value) {
        let (mut dark, mut light) = (self.guest(), self.guest());
        let view = dark.sit(json!({"type": "open", "name": names[0], "variant": variant}));
        let code = view["code"].as_str().unwrap().to_owned();
        light.sit(json!({"type": "join", "name": names[1], "code": code.to_lowercase()}));
        let view = dark.view_where(|view| view["players"][1]["is_here"] == true);
        ([dark, light], code, view)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _it_may_have_ended = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Guest {
    pub fn send(&mut self, wish: Value) {
        self.socket.send(wish.to_string().into()).unwrap();
    }

    /// The next news of a kind. Only views may come before it.
    #[track_caller]
    pub fn hear(&mut self, kind: &str) -> Value {
        loop {
            let news: Value =
                serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            match news["type"].as_str().unwrap() {
                heard if heard == kind => return news,
                "beat" => self.send(json!({"type": "beat"})),
                heard => assert_eq!(heard, "view", "{news}"),
            }
        }
    }

    #[track_caller]
    pub fn view_where(&mut self, is_awaited: impl Fn(&Value) -> bool) -> Value {
        loop {
            let view = self.hear("view");
            if is_awaited(&view) {
                return view;
            }
        }
    }

    #[track_caller]
    pub fn sit(&mut self, wish: Value) -> Value {
        self.send(wish);
        self.token = self.hear("seated")["token"].as_str().unwrap().to_owned();
        self.hear("view")
    }
}

pub fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}
