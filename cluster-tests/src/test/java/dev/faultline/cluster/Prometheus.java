package dev.faultline.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The chart's Prometheus, through its Service. */
final class Prometheus {
    private static final String API = "http://faultline-prometheus.faultline.svc.cluster.local:9090/api/v1/";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    /** The value of each series, now. */
    List<Double> values(String expression) {
        return get("query", Map.of("query", expression))
                .path("result")
                .valueStream()
                .map(Prometheus::valueOf)
                .toList();
    }

    double value(String expression) {
        List<Double> values = values(expression);
        assertThat(values).as(expression).hasSize(1);
        return values.getFirst();
    }

    /** Each series has its {@code metric}, and a value for {@link #valueOf}. */
    List<JsonNode> at(long epochMillis, String expression) {
        return get("query", Map.of("query", expression, "time", seconds(epochMillis)))
                .path("result")
                .valueStream()
                .toList();
    }

    /** Each series has its {@code metric} and its {@code values}, one for each second. */
    List<JsonNode> between(long fromMillis, long toMillis, String expression) {
        var parameters =
                Map.of("query", expression, "start", seconds(fromMillis), "end", seconds(toMillis), "step", "1s");
        return get("query_range", parameters).path("result").valueStream().toList();
    }

    List<String> labelValues(String selector, String label) {
        return get("label/" + label + "/values", Map.of("match[]", selector))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Of the last scrape of this pod. */
    String errorOf(String pod) {
        return get("targets", Map.of("state", "active"))
                .path("activeTargets")
                .valueStream()
                .filter(target -> target.at("/labels/pod").asText().equals(pod))
                .map(target -> target.path("lastError").asText())
                .collect(Collectors.joining());
    }

    static double valueOf(JsonNode series) {
        return series.at("/value/1").asDouble(Double.NaN);
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }

    private static JsonNode get(String path, Map<String, String> parameters) {
        String query = parameters.entrySet().stream()
                .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
                .collect(Collectors.joining("&"));
        try {
            HttpResponse<String> response = HTTP.send(
                    HttpRequest.newBuilder(URI.create(API + path + "?" + query)).build(),
                    HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode())
                    .as("%s: %s", parameters, response.body())
                    .isEqualTo(200);
            return Command.parse(response.body()).path("data");
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("Prometheus does not answer", e);
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
