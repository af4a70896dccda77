package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** The cluster's half of the table that the command's ValidityTest reads too. */
class ValidityIT {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Starting kubectl for each row would take longer than all the rest. */
    private static Process proxy;

    private static String resources;

    @BeforeAll
    static void startProxy() throws IOException {
        proxy = new ProcessBuilder("kubectl", "proxy", "--port=0").start();
        resources = "http://" + proxy.inputReader().readLine().replace("Starting to serve on ", "")
                + "/apis/faultline.dev/v1alpha1/namespaces/" + NAMESPACE.name() + "/";
    }

    @AfterAll
    static void endProxy() {
        proxy.destroy();
    }

    @ParameterizedTest
    @CsvFileSource(files = "cluster-tests/src/test/resources/validity.txt", delimiter = '|')
    void theClusterGivesTheTablesVerdict(String verdict, String named, String kind, String spec) throws Exception {
        HttpResponse<String> answer = rehearse(kind, spec);

        if (verdict.equals("server")) {
            assertThat(answer.statusCode()).as(spec).isIn(400, 422);
            assertThat(Command.parse(answer.body()).path("message").asText())
                    .as(spec)
                    .contains(named);
        } else {
            assertThat(answer.statusCode()).as("%s%n%s", spec, answer.body()).isEqualTo(201);
        }
        if (verdict.equals("status")) {
            assertTheStatusRefuses(kind, spec, named);
        }
    }

    /** One Experiment takes each spec in turn: it never starts, so all of it may change, and its pod stays. */
    private static void assertTheStatusRefuses(String kind, String spec, String named) {
        boolean isSchedule = kind.equals("FaultSchedule");
        if (isSchedule) {
            NAMESPACE.apply(kind, "bad", spec).ok();
        }
        String experiment = isSchedule ? "algorithm: {name: raft}, faultSchedule: bad" : spec;
        eventually(() -> NAMESPACE.apply("Experiment", "bad", experiment).ok());
        long generation = NAMESPACE
                .kubectl("get", "experiment/bad", "--output=json")
                .json()
                .at("/metadata/generation")
                .asLong();
        eventually(() -> {
            JsonNode status = NAMESPACE.status("bad");
            assertThat(status.path("observedGeneration").asLong()).isEqualTo(generation);
            assertThat(status.path("problem").asText())
                    .as("%s%n%s", spec, status)
                    .isEqualTo("InvalidSpec");
            assertThat(status.path("message").asText()).as(spec).contains(named);
        });
    }

    @Test
    void theLargestResourcesStayWithinTheCostOfTheRules() throws Exception {
        String fault = "{name: f%d, at: 1s, duration: 1s, every: 2s, until: 9s, network: {latency: 1ms}}";
        IntFunction<String> linksOf =
                one -> list(one + 1, other -> "{between: [r%d, r%d], latency: 1ms}".formatted(one, other));
        String regions = "algorithm: {name: raft}, network: {regions: {names: [%s], links: [%s]}}"
                .formatted(list(16, region -> "r" + region), list(16, linksOf));

        assertThat(rehearse("Experiment", regions).body()).doesNotContain("Failure");
        assertThat(rehearse("FaultSchedule", "faults: [" + list(10_000, fault::formatted) + "]")
                        .statusCode())
                .isEqualTo(201);
        assertThat(rehearse("FaultSchedule", "faults: [" + list(10_001, fault::formatted) + "]")
                        .statusCode())
                .isEqualTo(422);
    }

    @Test
    void everyExampleApplies() {
        assertThat(NAMESPACE
                        .kubectl("apply", "--dry-run=server", "--filename=examples")
                        .ok())
                .contains("experiment.", "faultschedule.", "campaign.", "performancecheck.");
    }

    @Test
    void kubectlExplainsNestedFieldsAndTheirValues() {
        assertThat(NAMESPACE
                        .kubectl("explain", "faultschedule.spec.faults.byzantine")
                        .ok())
                .contains("-required-", "wrong-reply", "holds each message")
                .doesNotContain("<no description>");
        assertThat(NAMESPACE
                        .kubectl("explain", "experiment.spec.pods.affinity.podAffinity")
                        .ok())
                .contains("Each of these must hold");
    }

    private static String list(int count, IntFunction<String> entry) {
        return IntStream.range(0, count).mapToObj(entry).collect(Collectors.joining(", "));
    }

    private static HttpResponse<String> rehearse(String kind, String spec) throws IOException, InterruptedException {
        var address = URI.create(resources + kind.toLowerCase(Locale.ROOT) + "s?dryRun=All&fieldValidation=Strict");
        return HTTP.send(
                HttpRequest.newBuilder(address)
                        .header("Content-Type", "application/yaml")
                        .POST(HttpRequest.BodyPublishers.ofString(Namespace.manifest(kind, "row", spec)))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
