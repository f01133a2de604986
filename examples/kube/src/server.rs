//! As much of an API server as the example needs: it gets and puts objects by their paths.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

/// Serves `objects` on a free port of the loopback interface, until the program ends.
pub fn start(mut objects: HashMap<String, String>) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?;
    std::thread::spawn(move || listener.incoming().try_for_each(|stream| answer(stream?, &mut objects)));
    Ok(address)
}

fn answer(mut stream: TcpStream, objects: &mut HashMap<String, String>) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;

    let mut words = head.first().into_iter().flat_map(|line| line.split([' ', '?']));
    let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    if method == "PUT" {
        objects.insert(path.to_owned(), body);
    }
    let (status, body) = objects.get(path).map_or(("404 Not Found", "{}"), |object| ("200 OK", object));
    write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}
