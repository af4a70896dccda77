package dev.faultline.orchestrator;

import static dev.faultline.orchestrator.Fixtures.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.model.control.RunState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.status.Summary;
import dev.faultline.replica.SupervisorMain;
import dev.faultline.replica.control.Setting;
import dev.faultline.results.Results;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The programs of the pods as processes on loopback, with the test in the place of the operator and the kubelet. */
class PodsIT {
    private static final String MUTE = "{'name': 'mute', 'target': {'replicas': [2]}, 'omission': {}}";

    /** A process, with the file that takes its standard output. */
    private record Container(Process process, Path output, Path errors) {
        int port(String announcement) {
            Pattern line = Pattern.compile(announcement + " on port (\\d+)\n");
            Matcher found = patiently().until(() -> line.matcher(Files.readString(output)), Matcher::find);
            return Integer.parseInt(found.group(1));
        }

        int awaitExit() throws InterruptedException {
            assertThat(process.waitFor(Fixtures.PATIENCE)).isTrue();
            return process.exitValue();
        }
    }

    @TempDir
    Path node;

    private final List<Container> containers = new ArrayList<>();

    @AfterEach
    void stop() throws InterruptedException {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        for (Container container : containers) {
            container.awaitExit();
        }
    }

    @Test
    void aRunIsEditedLosesAPodAndIsDeletedWithAFullResult() throws Exception {
        Container orchestrator = orchestrator(0);
        Api api = new Api(orchestrator.port("serving HTTP"));
        api.put("1", "", "");
        int control = orchestrator.port("waiting for supervisors");
        List<Container> pods =
                new ArrayList<>(List.of(supervisor(0, control), supervisor(1, control), supervisor(2, control)));
        assertThat(new Api(pods.getFirst().port("answering probes"))
                        .get("/healthz")
                        .statusCode())
                .isEqualTo(200);
        awaitConfirmations(api);
        assertThat(api.state().phase()).isEqualTo(Phase.Running);

        api.put("2", "", MUTE);
        patiently().until(() -> api.metric("fault_active", "fault=\"mute\"") == 1);
        pods.get(2).process().destroy();
        pods.get(2).awaitExit();
        patiently().until(() -> api.metric("replica_events_total", "replica=\"2\"", "exited") == 1);
        double omitted = omittedBy2(api);
        pods.set(2, supervisor(2, control));
        patiently().until(() -> api.metric("replica_up", "replica=\"2\"") == 1 && omittedBy2(api) > omitted);
        var description = new Description();
        HttpResponse<String> live = api.send("GET", "/api/live", "Bearer " + Api.SECRET, "");
        description.check(live, "");
        assertThat(live.body())
                .as("a row of each kind")
                .contains("\"second\"", "\"fromMs\"", "\"cores\"", "\"omitted\"");
        description.check(api.send("GET", "/api/state", "Bearer " + Api.SECRET, ""), "");

        orchestrator.process().destroy();
        pods.forEach(pod -> pod.process().destroy());
        orchestrator.awaitExit();
        for (Container pod : pods) {
            pod.awaitExit();
        }
        assertThat(ProcessHandle.current().descendants()).isEmpty();
        assertThat(result().resolve("summary.json")).exists();
        Summary summary = Results.finish(result());
        assertThat(summary.ending()).isEqualTo(Summary.Ending.COMPLETED);
        assertThat(summary.safety()).as(summary.safetyDetail()).isEqualTo(Summary.Safety.HELD);
        assertThat(summary.requests().confirmed()).isPositive();
        assertThat(summary.warnings())
                .anyMatch(warning -> warning.contains("leaves out replica 2: its storage was replaced"));

        Container export = orchestrator(0, "export");
        assertThat(export.awaitExit()).isZero();
        try (ZipFile zip = new ZipFile(export.output().toFile())) {
            for (String name : List.of("summary.json", "run.duckdb", "experiment.yaml", "logs/replica-2.log")) {
                assertThat(zip.getInputStream(zip.getEntry(name)))
                        .hasBinaryContent(Files.readAllBytes(result().resolve(name)));
            }
        }
    }

    @Test
    void aRestartedOrchestratorServesTheBrokenRunAndNeverStartsItAgain() throws Exception {
        Container first = orchestrator(0);
        Api api = new Api(first.port("serving HTTP"));
        api.put("1", ", 'tolerate': 0, 'replicas': 1", "");
        int control = first.port("waiting for supervisors");
        Container pod = supervisor(0, control);
        awaitConfirmations(api);
        Container early = orchestrator(0, "export");
        assertThat(early.awaitExit()).isEqualTo(2);
        assertThat(early.output()).isEmptyFile();
        assertThat(early.errors()).content().hasLineCount(1);
        assertThat(pod.process().children()).as("the replica and its freezer").hasSize(2);

        first.process().destroyForcibly().waitFor();
        Api again = new Api(orchestrator(control).port("serving HTTP"));
        again.put("2", "", "");

        RunState state = patiently().until(again::state, seen -> seen.phase() == Phase.Failed);
        assertThat(state.revision()).isEqualTo("2");
        assertThat(state.summary().ending()).isEqualTo(Summary.Ending.ABANDONED);
        assertThat(state.summary().safety()).isEqualTo(Summary.Safety.UNKNOWN);
        assertThat(again.put("3", "", "").summary()).isEqualTo(state.summary());
        patiently().until(() -> pod.process().children().findAny().isEmpty());
        assertThat(pod.process().isAlive())
                .as("or the kubelet would start it again")
                .isTrue();
    }

    private static void awaitConfirmations(Api api) {
        patiently().until(() -> api.metric("requests_confirmed_total") > 50);
    }

    private static double omittedBy2(Api api) throws Exception {
        return api.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.contains("outcome=\"omitted\"") && line.contains("replica=\"2\""))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private Path result() {
        return node.resolve("run");
    }

    private Container orchestrator(int controlPort, String... arguments) throws IOException {
        return start(
                OrchestratorMain.class,
                Map.of(Setting.OUT, result(), Setting.BIND, "127.0.0.1", Setting.CONTROL_PORT, controlPort),
                arguments);
    }

    private Container supervisor(int replica, int controlPort) throws IOException {
        return start(
                SupervisorMain.class,
                Map.of(
                        Setting.REPLICA,
                        replica,
                        Setting.ORCHESTRATOR,
                        "127.0.0.1:" + controlPort,
                        Setting.POD_IP,
                        "127.0.0.1",
                        Setting.REPLICA_PORT,
                        0,
                        Setting.STORAGE,
                        Files.createTempDirectory(node, "storage"),
                        Setting.JVM_OPTIONS,
                        "-XX:TieredStopAtLevel=1"));
    }

    private Container start(Class<?> main, Map<Setting, Object> settings, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + node,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        command.addAll(List.of(arguments));
        Path output = node.resolve(containers.size() + ".out");
        Path errors = node.resolve(containers.size() + ".err");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(output.toFile()).redirectError(errors.toFile());
        builder.environment().put(Setting.SECRET.variable(), Api.SECRET);
        builder.environment().put(Setting.HTTP_PORT.variable(), "0");
        settings.forEach((setting, value) -> builder.environment().put(setting.variable(), value.toString()));
        containers.add(new Container(builder.start(), output, errors));
        return containers.getLast();
    }
}
