package dev.faultline.orchestrator;

import static dev.faultline.orchestrator.Fixtures.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.core.PluginJar;
import dev.faultline.replica.control.Setting;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Times the REST API of a run with three local replicas, over one connection. It needs the machine to itself. */
class RestApiBenchmark {
    private static final int CALLS = 50;
    private static final String BEARER = "Bearer " + Api.SECRET;

    private interface Call {
        void make(int number) throws Exception;
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 10_000})
    void withASchedule(int faults, @TempDir Path folder) throws Exception {
        var loopback = new InetSocketAddress(Fixtures.LOOPBACK, 0);
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        byte[] secret = Api.SECRET.getBytes(StandardCharsets.UTF_8);
        var run = new PodRun(
                new PodRun.Settings(folder.resolve("run"), loopback, Optional.empty(), secret, Map.of()),
                () -> PluginJar.in(Optional.empty()),
                registry);
        HttpServer server = new RestApi(run, registry, Api.SECRET).listen(loopback);
        var api = new Api(server.getAddress().getPort());
        String later = IntStream.range(1, faults)
                .mapToObj(i -> "{'name': 'f%d', 'at': '%ds', 'duration': '1s', 'crash': {}}, ".formatted(i, 3600 + i))
                .collect(Collectors.joining());
        assertThat(api.put("first", "", later + delay(0)).refusal()).isNull();
        int controlPort = patiently()
                .until(run::orchestrator, Optional::isPresent)
                .orElseThrow()
                .controlPort();
        Map<Setting, String> settings = Map.of(
                Setting.SECRET,
                Api.SECRET,
                Setting.ORCHESTRATOR,
                "127.0.0.1:" + controlPort,
                Setting.POD_IP,
                "127.0.0.1");
        var replicas = new LocalSupervisors(3, settings, folder.resolve("supervisor.log"), _ -> {});
        try {
            patiently().until(() -> api.metric("requests_confirmed_total") > 100);
            for (String path : new String[] {"/api/state", "/api/live", "/metrics"}) {
                time(
                        faults,
                        "GET " + path,
                        _ -> assertThat(api.send("GET", path, BEARER, "").statusCode())
                                .isEqualTo(200));
            }
            time(
                    faults,
                    "PUT /api/spec, one fault changed",
                    number -> assertThat(api.put("edit-" + number, "", later + delay(number + 1))
                                    .refusal())
                            .isNull());
        } finally {
            run.shutDown();
            server.stop(0);
            replicas.end();
        }
    }

    private static String delay(int micros) {
        return "{'name': 'delay', 'network': {'extraLatency': '%dus'}}".formatted(100 + micros);
    }

    private static void time(int faults, String what, Call call) throws Exception {
        double[] millis = new double[CALLS];
        for (int number = 0; number < CALLS; number++) {
            long began = System.nanoTime();
            call.make(number);
            millis[number] = (double) (System.nanoTime() - began) / 1e6;
        }
        Arrays.sort(millis);
        System.out.printf(
                "%,6d faults, %-33s median %6.1f ms, slowest %6.1f ms%n",
                faults, what, millis[CALLS / 2], millis[CALLS - 1]);
    }
}
