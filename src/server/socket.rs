//! Binding a port. The address `::` means every address that the host has, of either family.

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
};

use socket2::{Domain, Socket, Type};

const BACKLOG: i32 = 1024;

pub(super) fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    listen_with(address, |domain| Socket::new(domain, Type::STREAM, None))
}

fn listen_with(mut address: SocketAddr, open: impl Fn(Domain) -> io::Result<Socket>) -> io::Result<TcpListener> {
    let is_everywhere = address.ip() == Ipv6Addr::UNSPECIFIED;
    let socket = match open(Domain::for_address(address)) {
        Ok(socket) if is_everywhere => {
            // A host may make IPv6 sockets refuse IPv4 by default.
            socket.set_only_v6(false)?;
            socket
        }
        // The kernel was built or booted without IPv6.
        Err(_) if is_everywhere => {
            address.set_ip(Ipv4Addr::UNSPECIFIED.into());
            open(Domain::IPV4)?
        }
        socket => socket?,
    };
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_ipv6_every_address_means_ipv4_and_a_named_one_fails() {
        let without_ipv6 = |domain| match domain {
            Domain::IPV6 => Err(io::ErrorKind::Unsupported.into()),
            _ => Socket::new(domain, Type::STREAM, None),
        };
        let listener = listen_with("[::]:0".parse().unwrap(), without_ipv6).unwrap();
        assert_eq!(listener.local_addr().unwrap().ip(), Ipv4Addr::UNSPECIFIED);
        assert!(listen_with("[::1]:0".parse().unwrap(), without_ipv6).is_err());
    }
}
