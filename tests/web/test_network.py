"""What a phone needs of the computer's network."""

import http.client
import selectors
import threading

import flask
import ifaddr
import pytest

from web.addresses import network_addresses
from web.server import Server


@pytest.mark.parametrize(
    ("home", "others"),
    [
        (("wlp2s0", "10.0.0.7"), [("docker0", "172.17.0.1"), ("virbr0", "192.168.122.1")]),
        (("enp3s0", "172.20.4.9"), [("br-5f2c", "192.168.16.1"), ("tun0", "10.8.0.6")]),
        (("en0", "192.168.178.20"), [("bridge100", "192.168.64.1"), ("utun3", "100.101.1.2")]),
        (
            ("Intel(R) Wi-Fi 6 AX201 160MHz", "10.0.0.7"),
            [
                ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"),
                ("Hyper-V Virtual Ethernet Adapter", "192.168.16.5"),
                ("Microsoft Wi-Fi Direct Virtual Adapter", "192.168.137.1"),
            ],
        ),
        (("Ethernet", "192.168.86.30"), [("Ethernet 2", "192.168.56.1"), ("x", "169.254.3.3")]),
    ],
)
def test_the_home_network_comes_first(monkeypatch, home, others):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in [("lo", "127.0.0.1"), *others, home]
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    addresses = network_addresses()
    assert (addresses[0], addresses[-1]) == (home[1], "127.0.0.1")
    assert "169.254.3.3" not in addresses


def test_on_windows_a_kept_connection_is_looked_at_many_times_a_frame(monkeypatch):
    waits, select = [], selectors.DefaultSelector.select

    def noting(self, timeout=None):
        if threading.current_thread().name == "server":  # a worker waits for its own connection
            waits.append(timeout)
        return select(self, timeout)

    app = flask.Flask(__name__)
    monkeypatch.setattr(selectors.DefaultSelector, "select", noting)
    monkeypatch.setattr("web.server._WINDOWS", True)
    monkeypatch.setattr("cheroot.connections.IS_WINDOWS", True)
    server = Server(app, "127.0.0.1", 0)
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", "/")
    connection.getresponse().read()
    connection.close()
    server.stop()
    assert 0 < max(waits) < 1 / 120
