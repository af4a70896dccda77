package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Prometheus that scrapes one pod as its annotations ask. Debian's build has no Kubernetes discovery. */
final class Prometheus implements AutoCloseable {
    private final HttpClient http = HttpClient.newHttpClient();
    private final String address;
    private final Path log;
    private final Process process;

    Prometheus(Path folder, JsonNode pod) throws IOException {
        JsonNode annotations = pod.at("/metadata/annotations");
        assertThat(annotations.path("prometheus.io/scrape").asText()).isEqualTo("true");
        String settings = """
                global: {scrape_interval: 1s}
                scrape_configs:
                  - job_name: pods
                    metrics_path: %s
                    static_configs: [{targets: ["%s:%s"], labels: {namespace: %s}}]
                """.formatted(
                        annotations.path("prometheus.io/path").asText(),
                        pod.at("/status/podIP").asText(),
                        annotations.path("prometheus.io/port").asText(),
                        pod.at("/metadata/namespace").asText());
        try (var free = new ServerSocket(0, 0, InetAddress.ofLiteral("127.0.0.1"))) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        Path config = Files.writeString(folder.resolve("prometheus.yml"), settings);
        log = folder.resolve("prometheus.log");
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** The value of each series, now. */
    List<Double> query(String expression) {
        URI uri = URI.create(
                "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(expression, StandardCharsets.UTF_8));
        try {
            if (!process.isAlive()) {
                throw new IllegalStateException("Prometheus has ended: " + Files.readString(log));
            }
            HttpResponse<String> response =
                    http.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode())
                    .as("%s: %s", expression, response.body())
                    .isEqualTo(200);
            return Command.parse(response.body())
                    .at("/data/result")
                    .valueStream()
                    .map(series -> series.at("/value/1").asDouble(Double.NaN))
                    .toList();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("Prometheus does not answer", e);
        }
    }

    double value(String expression) {
        List<Double> values = query(expression);
        assertThat(values).as(expression).hasSize(1);
        return values.getFirst();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        http.close();
    }
}
