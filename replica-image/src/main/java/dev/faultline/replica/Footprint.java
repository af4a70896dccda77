package dev.faultline.replica;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** What this process has used of the machine. Memory is known on Linux only. */
record Footprint(long cpuNanos, Optional<Long> residentBytes) {
    private static final Path STATUS = Path.of("/proc/self/status");

    static Footprint measure() throws IOException {
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        if (!Files.exists(STATUS)) {
            return new Footprint(cpu.toNanos(), Optional.empty());
        }
        Optional<Long> resident = Files.readAllLines(STATUS, StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .findFirst()
                .map(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")));
        return new Footprint(cpu.toNanos(), resident);
    }
}
