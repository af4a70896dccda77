package dev.faultline.benchmarks.peers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the replicas of one run listen, and where they store. */
public record Layout(Path folder, List<Integer> ports) {
    public static final int REPLICAS = 3;
    static final String HOST = "127.0.0.1";
    static final int PORTS_PER_REPLICA = 5;

    public static Layout onFreePorts(Path folder) throws IOException {
        var sockets = new ArrayList<ServerSocket>();
        try {
            while (sockets.size() < REPLICAS * PORTS_PER_REPLICA) {
                sockets.add(new ServerSocket(0, 1, InetAddress.ofLiteral(HOST)));
            }
            return new Layout(
                    folder, sockets.stream().map(ServerSocket::getLocalPort).toList());
        } finally {
            for (ServerSocket socket : sockets) {
                socket.close();
            }
        }
    }

    int port(int replica, int use) {
        return ports.get(replica * PORTS_PER_REPLICA + use);
    }

    String endpoint(int replica, int use) {
        return HOST + ":" + port(replica, use);
    }

    Path storage(String use, int replica) {
        return folder.resolve(use + "-" + replica);
    }
}
