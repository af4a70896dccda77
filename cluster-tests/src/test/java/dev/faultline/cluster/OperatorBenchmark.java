package dev.faultline.cluster;

import static dev.faultline.cluster.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The operator's memory, and the time of a visit, beside 200 finished and 5 running experiments. One of the 200 really
 * runs, and the others get copies of its status, which is all that the operator holds of a finished run.
 */
class OperatorBenchmark {
    private static final int FINISHED = 200;
    private static final int RUNNING = 5;
    private static final int MOST_MIB = 300;
    private static final Duration WATCHED = Duration.ofSeconds(Long.getLong("seconds", 60));
    private static final String SPEC = """
            faultSchedule: slow, warmup: 0s, workload: {rate: 10}, network: {engine: userspace}, objectives: {p99: 1m},
              pods: {jvmOptions: ["-XX:TieredStopAtLevel=1"], resources: {requests: {cpu: 10m}}}""";

    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    @Test
    void staysUnder300MiB() throws InterruptedException {
        NAMESPACE
                .apply("FaultSchedule", "slow", "faults: [{name: slow, network: {latency: 5ms}}]")
                .ok();
        NAMESPACE.applyMinBft("finished", "duration: 3s, " + SPEC).ok();
        NAMESPACE.awaitCondition("finished", "Complete");
        copy(NAMESPACE.kubectl("get", "experiment", "finished", "--output=json").json());
        for (int run = 0; run < RUNNING; run++) {
            NAMESPACE.applyMinBft("running-" + run, SPEC).ok();
        }
        IntStream.range(0, RUNNING).forEach(run -> NAMESPACE.awaitFigures("running-" + run));

        double visits = Operator.reconciliations();
        double seconds = secondsInVisits();
        Thread.sleep(WATCHED);
        visits = Operator.reconciliations() - visits;
        System.out.printf(
                "%.0f visits in %d s, of %.1f ms each%n",
                visits, WATCHED.toSeconds(), (secondsInVisits() - seconds) * 1000 / visits);
        assertThat(phases()).filteredOn("Running"::equals).hasSize(RUNNING);
        assertThat(phases()).filteredOn("Succeeded"::equals).hasSize(FINISHED);
        assertSmall("after that");

        Operator.kill();
        Operator.revive();
        eventually(() -> assertThat(Operator.reconciliations()).isGreaterThan(FINISHED + 10 * RUNNING));
        assertSmall("after a restart");
    }

    private static void copy(JsonNode finished) {
        ArrayNode copies = JsonNodeFactory.instance.arrayNode();
        for (int copy = 1; copy < FINISHED; copy++) {
            ObjectNode stopped = finished.deepCopy();
            stopped.putObject("metadata")
                    .put("name", "finished-" + copy)
                    .putObject("labels")
                    .put("copy", "true");
            stopped.withObject("/spec").put("stop", true);
            copies.add(stopped);
        }
        send(copies, "apply", "--validate=false");
        eventually(() -> assertThat(phases()).filteredOn("Failed"::equals).hasSize(FINISHED - 1));
        copies.removeAll();
        for (JsonNode stored : NAMESPACE.list("experiments", "copy")) {
            copies.add(((ObjectNode) stored).<ObjectNode>set("status", finished.path("status")));
        }
        send(copies, "replace", "--subresource=status");
    }

    private static void send(ArrayNode items, String verb, String option) {
        Command.run(
                        "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": " + items + "}",
                        List.of("kubectl", verb, option, "--namespace=" + NAMESPACE.name(), "--filename=-"))
                .ok();
    }

    private static List<String> phases() {
        return List.of(NAMESPACE
                .kubectl("get", "experiments", "--output=jsonpath={.items[*].status.phase}")
                .ok()
                .split(" "));
    }

    private static double secondsInVisits() {
        return Operator.metric("faultline_operator_reconcile_seconds_sum.*success.*");
    }

    private static void assertSmall(String when) {
        String status = Operator.kubectl(
                        "exec", Operator.pod().at("/metadata/name").asText(), "--", "cat", "/proc/1/status")
                .ok();
        assertThat(status).startsWith("Name:\tjava");
        long peakMib = Long.parseLong(status.replaceAll("(?s).*VmHWM:\\s*(\\d+) kB.*", "$1")) / 1024;
        System.out.printf(
                "%s: at most %d MiB resident; the heap has %.0f of at most %.0f MiB%n",
                when, peakMib, heapMib("committed"), heapMib("max"));
        assertThat(peakMib).isLessThan(MOST_MIB);
    }

    private static double heapMib(String measure) {
        return Operator.metric("jvm_memory_" + measure + "_bytes\\{.*area=\"heap\".*") / (1 << 20);
    }
}
