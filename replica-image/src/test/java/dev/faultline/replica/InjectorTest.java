package dev.faultline.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.faultline.core.Report;
import dev.faultline.core.memory.Shot;
import dev.faultline.core.memory.SymbolMap;
import dev.faultline.model.plan.Effect;
import dev.faultline.replica.control.Notice;
import dev.faultline.replica.control.Order;
import dev.faultline.replica.control.Setting;
import dev.faultline.transport.ControlChannel;
import dev.faultline.vmi.process.ProcessMemory;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The injector's guards, against a process that this test starts. */
class InjectorTest {
    private Process target;
    private BufferedReader output;
    private SymbolMap symbols;

    /** Publishes one variable, and prints it for each byte that it reads. */
    static final class StandIn {
        public static void main(String[] args) throws IOException {
            MemorySegment view = Arena.global().allocate(Long.BYTES);
            SymbolMap map = Roots.mapOf(Map.of("view", view));
            System.out.println(map.stampAddress() + " " + map.stamp() + " " + view.address());
            while (System.in.read() >= 0) {
                System.out.println(view.get(ValueLayout.JAVA_LONG, 0));
            }
        }
    }

    /** Its command line passes for that of replica 1. */
    @BeforeEach
    void start() throws IOException {

        target = java(StandIn.class.getName(), ReplicaMain.class.getName(), "1").start();
        output = target.inputReader();
        long[] published = Pattern.compile(" ")
                .splitAsStream(output.readLine())
                .mapToLong(Long::parseLong)
                .toArray();
        symbols = new SymbolMap(
                target.pid(),
                published[0],
                published[1],
                Map.of("view", new SymbolMap.Place(published[2], Long.BYTES)));
    }

    @AfterEach
    void stop() throws InterruptedException {
        target.destroyForcibly().waitFor();
    }

    private static ProcessBuilder java(String... arguments) {
        Stream<String> jvm = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"));
        return new ProcessBuilder(Stream.concat(jvm, Stream.of(arguments)).toList());
    }

    private long view() throws IOException {
        target.getOutputStream().write(0);
        target.getOutputStream().flush();
        return Long.parseLong(output.readLine());
    }

    private static Shot shot(String symbol, int offset) {
        return new Shot(
                7,
                symbol,
                new Effect.Memory(List.of(symbol), new Effect.Write.Value("258"), Optional.empty(), offset),
                1,
                false);
    }

    private static Injector own() {
        return Injector.belowSupervisor(1, ProcessHandle.current().pid());
    }

    private static String refusal(Injector injector, Shot shot, SymbolMap map) {
        return ((Report.NotInjected) injector.fire(shot.writing(), map)).reason();
    }

    private SymbolMap withViewAt(long address) {
        return new SymbolMap(
                symbols.pid(),
                symbols.stampAddress(),
                symbols.stamp(),
                Map.of("view", new SymbolMap.Place(address, Long.BYTES)));
    }

    @Test
    void aimsWithoutWritingAndThenRecordsTheWrite() throws IOException {
        Injector injector = own();
        assertThat(injector.fire(shot("view", 0), symbols)).isEqualTo(new Report.Aimed(7));
        assertThat(view()).isZero();

        var made = (Report.Injected) injector.fire(shot("view", 0).writing(), symbols);
        assertThat(view()).isEqualTo(258);
        assertThat(made.address()).isEqualTo(symbols.resolve("view").address());
        assertThat(List.of(made.oldBytes(), made.newBytes())).containsExactly("0000000000000000", "0201000000000000");
    }

    @Test
    void theSidecarObeysOnlyAnOrchestratorThatHasItsSecret() throws Exception {
        byte[] order = Order.CODEC.encode(new Order.Inject(shot("view", 0).writing(), symbols));
        try (var orchestrator = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            orchestrator.setSoTimeout(120_000);
            ProcessBuilder inAPod = java(
                    InjectorMain.class.getName(),
                    String.valueOf(Files.getAttribute(Path.of("/proc/self"), "unix:uid")));
            inAPod.environment()
                    .putAll(Map.of(
                            Setting.SECRET.variable(),
                            "right",
                            Setting.REPLICA.variable(),
                            "1",
                            Setting.ORCHESTRATOR.variable(),
                            "127.0.0.1:" + orchestrator.getLocalPort()));
            Process sidecar = inAPod.start();
            try {
                Socket first = orchestrator.accept();
                assertThatIOException()
                        .isThrownBy(() -> ControlChannel.accept(first, "wrong".getBytes(StandardCharsets.UTF_8)));
                assertThat(sidecar.errorReader().readLine())
                        .as("its own verdict")
                        .contains("no connection to the orchestrator", "ProtocolException");
                try (Socket second = orchestrator.accept()) {
                    second.getOutputStream().write(order);
                    second.shutdownOutput();
                    second.getInputStream().readAllBytes();
                }
                assertThat(view()).isZero();

                try (var own = ControlChannel.accept(orchestrator.accept(), "right".getBytes(StandardCharsets.UTF_8))) {
                    assertThat(Notice.CODEC.decode(own.receive())).isInstanceOf(Notice.Hello.class);
                    own.send(order);
                    Report report = ((Notice.Reports) Notice.CODEC.decode(own.receive()))
                            .reports()
                            .getFirst();
                    // Yama lets only root write to a process that is not its child.
                    assertThat(view() == 258 || report.toString().contains("no permission"))
                            .as("%s", report)
                            .isTrue();
                }
            } finally {
                sidecar.destroyForcibly().waitFor();
            }
        }
    }

    @Test
    void eachGuardRefusesAndNothingIsWritten() throws Exception {
        Shot view = shot("view", 0);
        long self = ProcessHandle.current().pid();
        for (Injector foreign : List.of(
                Injector.belowSupervisor(2, self),
                Injector.belowSupervisor(1, target.pid()),
                Injector.inPod(1, 54321))) {
            assertThat(refusal(foreign, view, symbols)).contains("is not the replica of this injector");
        }
        var stale = new SymbolMap(symbols.pid(), symbols.stampAddress(), symbols.stamp() + 1, symbols.variables());
        assertThat(refusal(own(), view, stale)).contains("the symbol map is not that of process");
        assertThat(refusal(own(), shot("term", 0), symbols)).contains("declares no symbol term");
        assertThat(refusal(own(), shot("view", 8), symbols)).contains("past the end");
        assertThat(refusal(own(), view, withViewAt(8))).contains("is not mapped");
        try (var memory = ProcessMemory.open(target.pid())) {
            long code = memory.mappings().stream()
                    .filter(mapping -> mapping.executable() && !mapping.writable())
                    .findFirst()
                    .orElseThrow()
                    .start();
            assertThat(refusal(own(), view, withViewAt(code))).contains("read-only page");
        }
        assertThat(view()).isZero();

        Injector attached = own();
        attached.fire(view, symbols);
        target.destroyForcibly().waitFor();
        assertThat(refusal(attached, view, symbols)).contains("has ended");
        assertThat(refusal(own(), view, symbols)).contains("no running process");
    }
}
