package dev.faultline.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The addresses on which some processes listen for TCP, as Linux lists them. */
final class Listeners {
    private static final String LISTENING = "0A";

    private Listeners() {}

    static List<InetAddress> of(List<ProcessHandle> processes) throws IOException {
        Set<String> open = new HashSet<>();
        for (ProcessHandle process : processes) {
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
                for (Path descriptor : descriptors.toList()) {
                    open.add(target(descriptor));
                }
            }
        }
        var addresses = new ArrayList<InetAddress>();
        for (Path table : Stream.of("/proc/net/tcp", "/proc/net/tcp6")
                .map(Path::of)
                .filter(Files::exists)
                .toList()) {
            for (String line : Files.readAllLines(table)) {
                String[] socket = line.strip().split(" +", -1);
                if (socket[3].equals(LISTENING) && open.contains("socket:[" + socket[9] + "]")) {
                    addresses.add(address(socket[1].substring(0, socket[1].indexOf(':'))));
                }
            }
        }
        return addresses;
    }

    private static String target(Path descriptor) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (NoSuchFileException closedMeanwhile) {
            return "";
        }
    }

    /** It is printed as 32-bit words in the machine's order. */
    private static InetAddress address(String words) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(words.length() / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < words.length(); at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(words, at, at + 8));
        }
        return InetAddress.getByAddress(bytes.array());
    }
}
