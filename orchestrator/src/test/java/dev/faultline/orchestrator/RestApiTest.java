package dev.faultline.orchestrator;

import static dev.faultline.orchestrator.Fixtures.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.core.PluginJar;
import dev.faultline.model.control.PageEdits;
import dev.faultline.model.control.RunState;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.model.spec.FaultSpec;
import dev.faultline.model.status.FaultStatus;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The REST API of a run whose replicas never come. */
class RestApiTest {
    private static final String BEARER = "Bearer " + Api.SECRET;
    private static final String OUT_OF_RANGE = "{'name': 'f', 'target': {'replicas': [9]}, 'crash': {}}";

    private Path out;
    private PodRun run;
    private HttpServer server;
    private Api api;

    @BeforeEach
    void start(@TempDir Path volume) throws IOException {
        out = volume.resolve("run");
        InetSocketAddress loopback = new InetSocketAddress(Fixtures.LOOPBACK, 0);
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        run = new PodRun(
                new PodRun.Settings(
                        out, loopback, Optional.empty(), Api.SECRET.getBytes(StandardCharsets.UTF_8), Map.of()),
                () -> PluginJar.in(Optional.of(volume)),
                registry);
        server = new RestApi(run, registry, Api.SECRET).listen(loopback);
        api = new Api(server.getAddress().getPort());
    }

    @AfterEach
    void stop() throws InterruptedException {
        run.shutDown();
        server.stop(0);
    }

    @Test
    void aBadPluginIsARefusal() throws Exception {
        Files.writeString(out.resolveSibling("mine.jar"), "text");

        assertThat(api.send("PUT", "/api/spec", BEARER, Api.spec("1", "", "")).statusCode())
                .isEqualTo(200);
        assertThat(api.state().refusal()).contains("mine.jar: is not a jar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Bearer other", "Bearer " + Api.SECRET + "x", Api.SECRET})
    void aWriteNeedsTheSecret(String authorization) throws Exception {
        assertThat(api.send("PUT", "/api/spec", authorization, Api.spec("1", "", ""))
                        .statusCode())
                .isEqualTo(401);
        assertThat(api.state().revision()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "{",
                "[]",
                "{}",
                "{\"name\": \"x\", \"revision\": \"1\", \"experiment\": {\"replcas\": 3}}"
            })
    void aMalformedBodyChangesNothing(String body) throws Exception {
        assertThat(api.send("PUT", "/api/spec", BEARER, body).statusCode()).isEqualTo(400);
        assertThat(api.state().revision()).isNull();
    }

    @Test
    void everyPathButTheMetricsTheProbeAndThePagesFilesNeedsTheSecret() throws Exception {
        var open = new ArrayList<String>();
        for (String path : api.get("/none")
                .body()
                .strip()
                .replaceFirst(".* there are ", "")
                .split(", ", -1)) {
            for (String method : api.send("POST", path, "", "")
                    .headers()
                    .firstValue("Allow")
                    .orElseThrow()
                    .split(", ", -1)) {
                if (api.send(method, path, "Bearer other", "").statusCode() != 401) {
                    open.add(method + " " + path);
                }
            }
        }

        assertThat(open)
                .containsExactly(
                        "GET /",
                        "GET /charts.js",
                        "GET /controls.js",
                        "GET /healthz",
                        "GET /live.css",
                        "GET /live.js",
                        "GET /metrics");
    }

    @Test
    void thePagesEditIsMadeFromTheStoredScheduleAndWaitsForTheOperatorsVerdict() throws Exception {
        api.put("1", "", "{'name': 'first', 'crash': {}}");
        assertThat(collectEdits()).isEqualTo(new PageEdits(false, null));

        Future<HttpResponse<String>> page = fromThePage("/api/faults/nap", "{\"pause\": {}}");
        assertThat(awaitEdit().faults()).extracting(FaultSpec::name).containsExactly("first", "nap");
        api.put("2", "", "{'name': 'between', 'crash': {}}");
        assertThat(awaitEdit().faults()).extracting(FaultSpec::name).containsExactly("between", "nap");
        assertThat(page).isNotDone();
        settle(null);
        assertThat(page.get().statusCode()).isEqualTo(202);

        page = fromThePage("/api/load", "{\"rate\": 7}");
        assertThat(awaitEdit().rate()).isEqualTo(7);
        settle("not today");
        assertThat(page.get().statusCode()).isEqualTo(400);
        assertThat(page.get().body()).contains("not today");
        assertThat(collectEdits().next()).isNull();
    }

    @Test
    void anEditThatNoOperatorCollectsFailsAndIsWithdrawn() throws Exception {
        api.put("1", "", "");
        var steering = new ResourceSteering(run, Duration.ofMillis(1));
        steering.saw(Routes.JSON.readValue(Api.spec("1", "", ""), SpecUpdate.class));

        assertThatIOException()
                .isThrownBy(() -> steering.setRate(7))
                .withMessageContaining("the operator has not stored");
        assertThat(steering.collect().next()).isNull();
    }

    private Future<HttpResponse<String>> fromThePage(String path, String body) {
        var answer = new FutureTask<>(() -> api.send("PUT", path, BEARER, body));
        Thread.startVirtualThread(answer);
        return answer;
    }

    private PageEdits collectEdits() throws Exception {
        return Routes.JSON.readValue(api.send("GET", PageEdits.PATH, BEARER, "").body(), PageEdits.class);
    }

    private PageEdits.Edit awaitEdit() {
        return patiently()
                .until(this::collectEdits, edits -> edits.next() != null)
                .next();
    }

    private void settle(String refusal) throws Exception {
        api.send(
                "PUT",
                PageEdits.PATH,
                BEARER,
                Routes.JSON.writeValueAsString(new PageEdits.Verdict(awaitEdit().id(), refusal)));
    }

    @Test
    void refusesOtherPathsMethodsAndAnOversizedBody() throws Exception {
        assertThat(api.get("/healthz").statusCode()).isEqualTo(200);
        assertThat(api.get("/api/states").statusCode()).isEqualTo(404);
        assertThat(api.get("/api/spec").headers().allValues("Allow")).containsExactly("PUT");
        assertThat(api.send("PUT", "/api/spec", BEARER, " ".repeat(Routes.MOST_BODY_BYTES + 1))
                        .statusCode())
                .isEqualTo(413);
    }

    @Test
    void refusedSpecsLeaveTheRunAsItWasButCannotKeepItFromStopping() throws Exception {
        RunState refused = api.put("1", "", OUT_OF_RANGE);
        assertThat(refused.phase()).isEqualTo(Phase.Pending);
        assertThat(refused.refusal()).contains("spec.faults[0].target");
        assertThat(out).doesNotExist();

        RunState started = api.put("2", "", "");
        assertThat(started.refusal()).isNull();
        assertThat(started.phase()).isEqualTo(Phase.Starting);
        assertThat(started.replicas()).isEqualTo(3);
        assertThat(started.message()).contains("replicas [0, 1, 2]");
        assertThat(api.metric("run_info", "algorithm=\"minbft\"", "replicas=\"3\"", "engine=\"userspace\""))
                .isOne();
        assertThat(api.metric("replica_messages_total", "type=\"ViewChange\""))
                .as("before the first one")
                .isZero();

        assertThat(api.put("2", ", 'replicas': 5", "").refusal())
                .as("a revision that was seen")
                .isNull();
        assertThat(api.put("3", ", 'replicas': 5", "").refusal()).contains("cannot change while the run goes on");
        assertThat(api.put("4", "", "{'name': 'later', 'at': '1m', 'crash': {}}")
                        .progress()
                        .faults())
                .extracting(FaultStatus::name)
                .containsExactly("later");

        assertThat(api.put("5", ", 'stop': true", OUT_OF_RANGE).refusal()).isNotNull();
        patiently().until(() -> api.state().summary() != null);
        assertThat(api.state().summary().requests().offered()).isZero();
        assertThat(api.state().summary().passed()).isFalse();
        assertThat(api.get("/api/state").body())
                .as("a long run's would fill the operator")
                .doesNotContain("timeline");
    }

    @Test
    void aSpecThatTheOperatorCouldNotReadWholeIsRefusedButMayStopTheRun() throws Exception {
        assertThat(putUnreadable("1", "").phase()).isEqualTo(Phase.Pending);
        api.put("2", "", "{'name': 'later', 'at': '1m', 'crash': {}}");

        RunState refused = putUnreadable("3", "");

        assertThat(refused.refusal()).startsWith("spec.novel: the operator cannot read");
        assertThat(refused.progress().faults()).extracting(FaultStatus::name).containsExactly("later");
        putUnreadable("4", ", 'stop': true");
        patiently().until(() -> api.state().summary() != null);
    }

    private RunState putUnreadable(String revision, String fields) throws Exception {
        String update = "{\"unreadable\": \"spec.novel\", "
                + Api.spec(revision, fields, "").substring(1);
        assertThat(api.send("PUT", "/api/spec", BEARER, update).statusCode()).isEqualTo(200);
        return api.state();
    }
}
