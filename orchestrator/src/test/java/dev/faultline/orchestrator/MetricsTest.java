package dev.faultline.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Step;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final long MILLIS = 1_000_000;
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Metrics metrics = new Metrics(registry, "x", 2);

    @Test
    void countsRequestsAndTheirLatencyFromTheIntendedTime() {
        long[] intended = {-200_000 * MILLIS, 0, 5 * MILLIS - 1, 5 * MILLIS};
        metrics.record(new RunEvent.Offered(0, intended, 6 * MILLIS, false, 0));
        metrics.record(new RunEvent.Offered(4, new long[] {6 * MILLIS}, 6 * MILLIS, false, 0));
        metrics.record(new RunEvent.Confirmed(0, intended, 10 * MILLIS));

        assertThat(value("requests_offered_total")).isEqualTo(5);
        assertThat(value("requests_confirmed_total")).isEqualTo(4);
        assertThat(value("requests_outstanding")).isEqualTo(1);
        assertThat(Stream.of("0.003", "0.005", "0.007", "0.01", "70.0", "+Inf")
                        .map(bound -> value("request_latency_seconds_bucket", "le=\"" + bound + "\"")))
                .containsExactly(0.0, 1.0, 2.0, 3.0, 3.0, 4.0);
        assertThat(value("request_latency_seconds_sum")).isCloseTo(200.030000001, within(1e-10));
        assertThat(value("request_latency_seconds_count")).isEqualTo(4);
    }

    @Test
    void aLeaderThatReturnsIsNoChange() {
        assertThat(value("leader")).isEqualTo(-1);
        metrics.record(new RunEvent.LeaderSeen(0, 0, OptionalInt.of(0)));
        metrics.record(new RunEvent.LeaderSeen(1, 0, OptionalInt.empty()));
        assertThat(value("leader")).isEqualTo(-1);
        metrics.record(new RunEvent.LeaderSeen(2, 2, OptionalInt.of(0)));
        assertThat(value("leader_changes_total")).isZero();

        metrics.record(new RunEvent.LeaderSeen(3, 5, OptionalInt.of(1)));
        assertThat(List.of(value("leader"), value("view"), value("leader_changes_total")))
                .containsExactly(1.0, 5.0, 1.0);
    }

    @Test
    void aFaultIsActiveWhileAnyOfItsActivationsIsConfirmedAndItsNameStaysText() {
        String label = "fault=\"a \\\"b\\\"\\n} 9\"";
        metrics.record(new RunEvent.FaultFired(0, "a \"b\"\n} 9", "crash", List.of(0), 0));
        assertThat(value("fault_active", label)).isZero();

        metrics.record(new RunEvent.FaultStepped(0, Step.APPLIED, 1));
        metrics.record(new RunEvent.FaultFired(1, "a \"b\"\n} 9", "crash", List.of(1), 2));
        metrics.record(new RunEvent.FaultStepped(1, Step.APPLIED, 3));
        metrics.record(new RunEvent.FaultStepped(0, Step.LIFTED, 4));
        assertThat(value("fault_active", label, "kind=\"crash\"")).isEqualTo(1);

        metrics.record(new RunEvent.Ended(5, RunEvent.Ending.COMPLETED, ""));
        assertThat(value("fault_active", label)).isZero();
    }

    @Test
    void useAddsUpAcrossProcessesButADeadOneHasNoMemory() {
        String one = "replica=\"1\"";
        metrics.record(new RunEvent.Usage(0, 1, 1, 250 * MILLIS, OptionalLong.of(4096), 10, 20));
        metrics.record(new RunEvent.Lifecycle(1, 1, "killed", ""));
        assertThat(value("replica_up", one)).isZero();
        assertThat(value("replica_events_total", one, "change=\"killed\"")).isEqualTo(1);
        assertThat(registry.scrape()).doesNotContain("faultline_replica_memory_bytes{");

        metrics.record(new RunEvent.Usage(2, 1, 1, 500 * MILLIS, OptionalLong.of(1024), 1, 2));
        metrics.record(new RunEvent.Traffic(2, 1, "Commit", 7, 8, 9));
        metrics.record(new RunEvent.Measured(2, 1, "view", 3));
        assertThat(Stream.of("up", "cpu_seconds_total", "memory_bytes", "sent_bytes_total", "received_bytes_total")
                        .map(name -> value("replica_" + name, one)))
                .containsExactly(1.0, 0.75, 1024.0, 11.0, 22.0);
        assertThat(Stream.of("sent", "received", "omitted")
                        .map(outcome -> value("replica_messages_total", "type=\"Commit\"", "outcome=\"" + outcome)))
                .containsExactly(7.0, 8.0, 9.0);
        assertThat(value("algorithm_metric", one, "name=\"view\"")).isEqualTo(3);
    }

    @Test
    void aReplicasPositionIsThatOfItsLastDeliveryEvenAfterAWipe() {
        metrics.record(new RunEvent.Delivered(0, 9, 1, 0, 0));
        metrics.record(new RunEvent.Delivered(1, 9, 1, 0, 0));
        metrics.record(new RunEvent.Delivered(1, 1, 1, 0, 0));

        assertThat(value("replica_position", "replica=\"0\"")).isEqualTo(9);
        assertThat(value("replica_position", "replica=\"1\"")).isEqualTo(1);
    }

    private double value(String name, String... labels) {
        return new Scrape(registry.scrape()).find(name, labels).orElseThrow();
    }
}
