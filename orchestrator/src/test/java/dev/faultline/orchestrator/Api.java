package dev.faultline.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.control.RunState;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A client of an orchestrator on loopback. */
record Api(int port) {
    static final String SECRET = "the-secret";
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();

    /** Three MinBFT replicas with these further fields, each after a comma, and these faults. */
    static String spec(String revision, String fields, String faults) {
        return ("{'name': 'x', 'revision': '" + revision + "', 'schedule': {'faults': [" + faults + "]}, 'experiment': "
                        + "{'algorithm': {'name': 'minbft'}, 'warmup': '0s', 'faultSchedule': 'x'" + fields + "}}")
                .replace('\'', '"');
    }

    RunState put(String revision, String fields, String faults) throws Exception {
        return parse(send("PUT", "/api/spec", "Bearer " + SECRET, spec(revision, fields, faults)));
    }

    RunState state() throws Exception {
        return parse(send("GET", "/api/state", "Bearer " + SECRET, ""));
    }

    double metric(String name, String... labels) throws Exception {
        return new Scrape(get("/metrics").body()).find(name, labels).orElse(Double.NaN);
    }

    HttpResponse<String> get(String path) throws Exception {
        return send("GET", path, "", "");
    }

    HttpResponse<String> send(String method, String path, String authorization, String body) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Fixtures.PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (!authorization.isEmpty()) {
            request.header("Authorization", authorization);
        }
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static RunState parse(HttpResponse<String> response) throws IOException {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new ObjectMapper().readValue(response.body(), RunState.class);
    }
}
