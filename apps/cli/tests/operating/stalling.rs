//! Requests that never finish.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::deployment::{Deployment, TEST_TIMEOUT};

#[test]
fn health_is_answered_while_stalled_requests_are_still_open() {
    let deployment = Deployment::new();
    let server = deployment.start("north", &[]);
    let (address, token) = (server.url("").replace("http://", ""), server.token());
    let stall = |_| {
        let mut stream = TcpStream::connect(&address).unwrap();
        stream.set_read_timeout(Some(TEST_TIMEOUT)).unwrap();
        let head = "POST /api/announce HTTP/1.1\r\nconnection: close\r\ncontent-length: 13";
        write!(stream, "{head}\r\nauthorization: Bearer {token}\r\n\r\n{{").unwrap();
        stream
    };
    let mut stalled: Vec<_> = (0..260).map(stall).collect();
    assert_eq!(server.get("/health").0, 200);

    // Had health waited for the server to give up on them, these would all be closed.
    let mut answer = String::new();
    stalled[5].write_all(br#""text":"hi"}"#).unwrap();
    stalled[5].read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    assert_eq!(stalled[0].read(&mut [0]).unwrap_or(0), 0, "the oldest made room");
}
