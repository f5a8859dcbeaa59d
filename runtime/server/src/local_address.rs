//! Chooses the address for an invite, among those of the machine's adapters.

use std::net::{IpAddr, Ipv4Addr};

/// Parts of the names of adapters that lead only to this machine's containers or virtual machines.
const VIRTUAL: [&str; 10] = [
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "virtualbox",
    "vboxnet",
    "vnic",
];
/// The same for VPNs.
const TUNNELS: [&str; 9] =
    ["tun", "tap", "vpn", "wg", "wireguard", "tailscale", "zt", "zerotier", "hamachi"];

/// How far an adapter leads, the most useful first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Network,
    /// A virtual adapter that is on a real network, as with Hyper-V's external switch.
    Bridged,
    Tunnel,
    /// A network that this machine runs, which may be a hotspot.
    OwnNetwork,
}

/// The IPv4 address that others on this machine's network most likely reach it by.
pub(crate) fn likeliest() -> Option<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    let working = interfaces.iter().filter(|it| it.is_oper_up());
    best(working.map(|it| (it.name.as_str(), it.ip(), it.is_p2p)))
}

/// Takes each adapter's name, its address, and whether it is point-to-point.
fn best<'a>(adapters: impl Iterator<Item = (&'a str, IpAddr, bool)>) -> Option<Ipv4Addr> {
    let usable = adapters.filter_map(|(name, address, is_point_to_point)| match address {
        IpAddr::V4(address) if !address.is_loopback() && !address.is_link_local() => {
            Some((reach(name, address, is_point_to_point)?, address))
        }
        _ => None,
    });
    usable.min_by(|a, b| a.0.cmp(&b.0)).map(|it| it.1)
}

/// The address counts as well as the name, since Windows calls many adapters "Ethernet 2" in the
/// user's language.
fn reach(name: &str, address: Ipv4Addr, is_point_to_point: bool) -> Option<Reach> {
    let name = name.to_lowercase();
    let is_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let [first, second, _, last] = address.octets();
    // 100.64.0.0/10, from which Tailscale and its like take their addresses.
    let is_shared_space = first == 100 && (64..128).contains(&second);
    if is_point_to_point || is_shared_space || is_any(&TUNNELS) {
        Some(Reach::Tunnel)
    } else if address.is_private() && last == 1 {
        // A network's first address is its router's.
        (!is_any(&VIRTUAL)).then_some(Reach::OwnNetwork)
    } else {
        Some(if is_any(&VIRTUAL) { Reach::Bridged } else { Reach::Network })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(adapters: &[(&str, &str)]) -> String {
        let adapters =
            adapters.iter().map(|&(name, ip)| (name, ip.parse().unwrap(), name == "Work"));
        best(adapters).map(|it| it.to_string()).unwrap_or_default()
    }

    #[test]
    fn an_invite_names_the_real_network_whichever_adapter_comes_first() {
        for other in [
            ("docker0", "172.17.0.1"),
            ("br-5f2a", "172.18.0.1"),
            ("wg0", "10.9.0.2"),
            ("bridge100", "192.168.64.1"),
            ("utun4", "100.88.1.2"),
            ("VMware Network Adapter VMnet8", "192.168.80.1"),
            ("vEthernet (WSL (Hyper-V firewall))", "172.25.16.1"),
            ("Ethernet 3", "192.168.56.1"),
            ("Tailscale", "100.101.102.103"),
            ("Connexion au réseau local 2", "100.101.102.103"),
            ("ZeroTier One [8056c2e21c000001]", "10.147.17.5"),
            ("Radmin VPN", "26.4.5.6"),
            ("Work", "10.1.2.3"),
        ] {
            for real in ["eth0", "en0", "Wi-Fi", "以太网", "vEthernet (External)"] {
                assert_eq!(
                    chosen(&[other, (real, "192.168.1.7")]),
                    "192.168.1.7",
                    "{other:?} {real}"
                );
            }
        }
    }

    #[test]
    fn of_two_real_networks_it_names_the_first() {
        assert_eq!(chosen(&[("wlan0", "192.168.1.7"), ("eth1", "192.168.2.7")]), "192.168.1.7");
    }

    #[test]
    fn with_no_real_network_it_names_a_tunnel_and_never_an_address_that_leads_nowhere() {
        let nowhere = [
            ("lo", "127.0.0.1"),
            ("eth0", "169.254.3.4"),
            ("wlan0", "2001:db8::1"),
            ("docker0", "172.17.0.1"),
        ];
        assert_eq!(chosen(&nowhere), "");
        assert_eq!(chosen(&[("docker0", "172.17.0.1"), ("wg0", "10.9.0.2")]), "10.9.0.2");
    }
}
