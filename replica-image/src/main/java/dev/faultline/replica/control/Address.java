package dev.faultline.replica.control;

import java.net.InetSocketAddress;

/** The host is an IP address, so that using it never waits for a name service. */
public record Address(String host, int port) {
    public InetSocketAddress socket() {
        return new InetSocketAddress(host, port);
    }
}
