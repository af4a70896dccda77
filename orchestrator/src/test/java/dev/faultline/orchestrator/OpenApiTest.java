package dev.faultline.orchestrator;

import static dev.faultline.orchestrator.Fixtures.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.model.control.PageEdits;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The description and the server agree both ways. {@link PodsIT} adds the answers of a run that has replicas. */
class OpenApiTest {
    private static final String BEARER = "Bearer " + Api.SECRET;

    private record Change(String method, String path, String body) {}

    private static final List<Change> CHANGES = List.of(
            new Change(
                    "PUT", "/api/faults/nap", "{\"target\": {\"replicas\": [1]}, \"duration\": \"5s\", \"pause\": {}}"),
            new Change("DELETE", "/api/faults/later", ""),
            new Change("PUT", "/api/load", "{\"rate\": 50}"));

    private final Set<String> seen = new ConcurrentSkipListSet<>();
    private Description description;
    private PodRun run;
    private HttpServer server;
    private HttpServer impatient;

    @BeforeEach
    void start(@TempDir Path volume) throws IOException {
        description = new Description();
        var loopback = new InetSocketAddress(Fixtures.LOOPBACK, 0);
        var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        run = new PodRun(
                new PodRun.Settings(
                        volume.resolve("run"),
                        loopback,
                        Optional.empty(),
                        Api.SECRET.getBytes(StandardCharsets.UTF_8),
                        Map.of()),
                List::of,
                registry);
        server = new RestApi(run, registry, Api.SECRET).listen(loopback, Fixtures.PATIENCE);
        impatient = new RestApi(run, registry, Api.SECRET).listen(loopback, Duration.ZERO);
    }

    @AfterEach
    void stop() throws InterruptedException {
        run.shutDown();
        server.stop(0);
        impatient.stop(0);
    }

    @Test
    void everyAnswerIsDescribedAndEveryDescribedAnswerIsGiven() throws Exception {
        Set<String> operations = served();
        assertThat(operations)
                .containsExactlyInAnyOrderElementsOf(description.answers().stream()
                        .map(answer -> answer.replaceAll(" \\d+$", ""))
                        .distinct()
                        .toList());

        for (String operation : operations) {
            String method = operation.split(" ", -1)[0];
            String path = operation.split(" ", -1)[1];
            String filled = path.replace("{name}", "none");
            assertThat(send(server, method, filled, "", "").statusCode() == 401)
                    .as(operation)
                    .isEqualTo(description.needsToken(method, path));
            send(server, method, filled, BEARER, "");
            if (method.equals("PUT")) {
                send(server, method, filled, BEARER, " ".repeat(Routes.MOST_BODY_BYTES + 1));
            }
        }

        send(
                server,
                "PUT",
                "/api/spec",
                BEARER,
                Api.spec("1", ", 'workload': {'rate': 10}", "{'name': 'later', 'at': '1m', 'crash': {}}"));
        for (String path :
                List.of("/api/live", "/api/live?after=3", "/api/live?after=soon", "/api/controls", "/api/state")) {
            send(server, "GET", path, BEARER, "");
        }
        for (Change change : CHANGES) {
            send(impatient, change.method(), change.path(), BEARER, change.body());
            storeAsTheOperator(change);
        }

        assertThat(seen).containsExactlyElementsOf(description.answers());
    }

    @Test
    void anAnswerOrABodyThatDiffersIsNoticed() throws Exception {
        var api = new Api(server.getAddress().getPort());
        HttpResponse<String> started = api.send("PUT", "/api/spec", BEARER, Api.spec("1", "", ""));

        assertThatThrownBy(() -> description.check(started, "{\"name\": \"x\"}"))
                .hasMessageContaining("revision");
        assertThatThrownBy(
                        () -> description.check(started, Api.spec("1", "", "").replace("\"schedule\"", "\"plan\"")))
                .hasMessageContaining("'plan'");
        assertThatThrownBy(() -> description.check(api.get("/api/nothing"), ""))
                .hasMessageContaining("GET /api/nothing 404");
    }

    /** By the server's own account in its 404 and 405 answers, without the files of the page. */
    private Set<String> served() throws Exception {
        var api = new Api(server.getAddress().getPort());
        var operations = new TreeSet<String>();
        for (String path : api.get("/nothing")
                .body()
                .replaceAll(".*there are ", "")
                .strip()
                .split(", ", -1)) {
            if (!path.matches("/(\\w+\\.(js|css))?")) {
                String allowed = api.send("OPTIONS", path, BEARER, "")
                        .headers()
                        .firstValue("Allow")
                        .orElseThrow();
                Stream.of(allowed.split(", ", -1))
                        .forEach(method -> operations.add(method + " " + path.replaceAll("/$", "/{name}")));
            }
        }
        return operations;
    }

    private void storeAsTheOperator(Change change) throws Exception {
        var page = new FutureTask<>(() -> send(server, change.method(), change.path(), BEARER, change.body()));
        Thread.startVirtualThread(page);
        PageEdits edits = patiently()
                .until(
                        () -> Routes.JSON.readValue(
                                send(server, "GET", PageEdits.PATH, BEARER, "").body(), PageEdits.class),
                        collected -> collected.next() != null);
        send(
                server,
                "PUT",
                PageEdits.PATH,
                BEARER,
                Routes.JSON.writeValueAsString(
                        new PageEdits.Verdict(edits.next().id(), null)));
        page.get();
    }

    private HttpResponse<String> send(HttpServer to, String method, String path, String authorization, String body)
            throws Exception {
        HttpResponse<String> response = new Api(to.getAddress().getPort()).send(method, path, authorization, body);
        seen.add(description.check(response, body));
        return response;
    }
}
