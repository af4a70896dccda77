package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Prints how long edits of a FaultSchedule take to reach four replicas. Each counts from before its request leaves for
 * the API server, which is a little sooner than its acceptance.
 */
class LiveEditBenchmark {
    @RegisterExtension
    static final Namespace NAMESPACE = new Namespace();

    private static final int EDITS = Integer.getInteger("edits", 300);

    private final HttpClient http = HttpClient.newHttpClient();
    private final Random random = new Random(1);

    @Test
    void measure(@TempDir Path out) throws IOException, InterruptedException {
        NAMESPACE.apply("FaultSchedule", "edited", "faults: []").ok();
        NAMESPACE
                .apply("Experiment", "edited", "algorithm: {name: pbft}, faultSchedule: edited, warmup: 15s")
                .ok();
        NAMESPACE.awaitCondition("edited", "Ready");
        double zeroMs = findTimeZero();

        var sentMs = new ArrayList<Double>();
        Process proxy = new ProcessBuilder("kubectl", "proxy", "--port=0").start();
        try {
            String address = proxy.inputReader().readLine().replace("Starting to serve on ", "");
            var schedule = URI.create("http://" + address + "/apis/faultline.dev/v1alpha1/namespaces/"
                    + NAMESPACE.name() + "/faultschedules/edited");
            send(HttpRequest.newBuilder(schedule));
            for (int edit = 1; edit <= EDITS; edit++) {
                // At any phase of the operator's polls, and far enough apart that none replaces another.
                Thread.sleep(300 + random.nextInt(200));
                String patch = """
                        {"spec": {"faults": [{"name": "slower", "network": {"latency": "%dus"}}]}}""".formatted(edit);
                sentMs.add(nowMs() - zeroMs);
                send(HttpRequest.newBuilder(schedule)
                        .header("Content-Type", "application/merge-patch+json")
                        .method("PATCH", HttpRequest.BodyPublishers.ofString(patch)));
            }
        } finally {
            proxy.destroy();
        }
        NAMESPACE.patch("experiment/edited", "{\"stop\": true}").ok();
        NAMESPACE.awaitCondition("edited", "Complete");
        NAMESPACE.fetch("edited", out).ok();

        List<Double> seenMs = times(out, "'edited'");
        List<Double> confirmedMs = times(out, "'applied', 'changed'");
        assertThat(confirmedMs).hasSameSizeAs(sentMs).hasSameSizeAs(seenMs);
        print("from the request", sentMs, confirmedMs);
        print("from the operator's watch", seenMs, confirmedMs);
    }

    /** An answer is never newer than its arrival, so the least difference is at or just after time zero. */
    private double findTimeZero() throws IOException, InterruptedException {
        JsonNode pod = NAMESPACE
                .list("pods", "app.kubernetes.io/component=orchestrator")
                .getFirst();
        var state = URI.create("http://" + pod.at("/status/podIP").asText() + ":8080/api/state");
        String secret = NAMESPACE.secretOf("edited");
        double zeroMs = Double.POSITIVE_INFINITY;
        for (long elapsedMs = Long.MIN_VALUE; elapsedMs < 5_000; Thread.sleep(random.nextInt(20))) {
            String answer = send(HttpRequest.newBuilder(state).header("Authorization", "Bearer " + secret));
            double arrivedMs = nowMs();
            elapsedMs = Command.parse(answer).at("/progress/elapsedMs").asLong();
            if (elapsedMs > 0) {
                zeroMs = Math.min(zeroMs, arrivedMs - elapsedMs);
            }
        }
        return zeroMs;
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response =
                http.send(request.version(HttpClient.Version.HTTP_1_1).build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    private static double nowMs() {
        return System.nanoTime() / 1e6;
    }

    private static List<Double> times(Path run, String events) {
        String sql = "SELECT at_ns / 1e6 AS ms FROM fault_events WHERE event IN (" + events + ") ORDER BY ms";
        return Command.run("./faultline", "query", run.toString(), sql, "--json")
                .json()
                .valueStream()
                .map(row -> row.get("ms").asDouble())
                .toList();
    }

    private static void print(String what, List<Double> from, List<Double> to) {
        double[] spans = IntStream.range(0, to.size())
                .mapToDouble(edit -> to.get(edit) - from.get(edit))
                .sorted()
                .toArray();
        System.out.printf(
                "%d live edits, %s: first %.1f ms, p50 %.1f ms, p99 %.1f ms, max %.1f ms%n",
                spans.length,
                what,
                to.getFirst() - from.getFirst(),
                spans[(spans.length - 1) / 2],
                spans[Math.ceilDiv(spans.length * 99, 100) - 1],
                spans[spans.length - 1]);
    }
}
