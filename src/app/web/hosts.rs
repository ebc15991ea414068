//! Which names a server that is meant for this machine alone answers to. Any site can point a name of
//! its own at 127.0.0.1, and would then pass for the server's own page.

use std::net::IpAddr;

use axum::http::uri::Authority;

/// The port does not count, as a tunnel may have another.
pub fn is_own_host(header: &str, named: &[String]) -> bool {
    let name_of = |text: &str| {
        let host = text.parse::<Authority>().ok()?.host().to_lowercase();
        Some(host.trim_matches(['[', ']']).trim_end_matches('.').to_owned())
    };
    name_of(header).is_some_and(|name| {
        name.rsplit('.').next() == Some("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
            || named.iter().any(|allowed| name_of(allowed).as_ref() == Some(&name))
    })
}
