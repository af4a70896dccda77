package dev.faultline.orchestrator;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.faultline.model.control.RunState;
import dev.faultline.model.control.SpecUpdate;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.Executors;

/** The orchestrator's HTTP port. Anyone may read; a write needs the run's secret. */
final class RestApi {
    /** Kubernetes holds each of the two resources to 1.5 MiB. */
    static final int MOST_BODY_BYTES = 4 << 20;

    private static final String TEXT = "text/plain; charset=utf-8";
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private record Answer(int status, String type, String body) {
        static Answer text(int status, String line) {
            return new Answer(status, TEXT, line + "\n");
        }

        static Answer of(RunState state) throws IOException {
            return new Answer(200, "application/json", JSON.writeValueAsString(state));
        }
    }

    private interface Handler {
        Answer handle(HttpExchange request) throws IOException;
    }

    private record Route(String method, Handler handler) {}

    private final PodRun run;
    private final byte[] authorization;
    private final Map<String, Route> routes;

    RestApi(PodRun run, PrometheusMeterRegistry registry, String secret) {
        this.run = run;
        authorization = ("Bearer " + secret).getBytes(StandardCharsets.UTF_8);
        routes = Map.of(
                "/api/spec", new Route("PUT", this::putSpec),
                "/api/state", new Route("GET", _ -> Answer.of(run.state())),
                "/metrics",
                        new Route(
                                "GET",
                                _ -> new Answer(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape())),
                "/healthz", new Route("GET", _ -> Answer.text(200, "ok")));
    }

    /** Each request has a thread of its own, so that a slow one never fails a probe. */
    HttpServer listen(InetSocketAddress address) throws IOException {
        HttpServer server = HttpServer.create(address, 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::serve);
        server.start();
        return server;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = route(exchange);
            byte[] body = answer.body().getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", answer.type());
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Answer route(HttpExchange exchange) throws IOException {
        Route route = routes.get(exchange.getRequestURI().getPath());
        if (route == null) {
            return Answer.text(404, "no such path; there are " + String.join(", ", new TreeSet<>(routes.keySet())));
        }
        if (!route.method().equals(exchange.getRequestMethod())) {
            exchange.getResponseHeaders().set("Allow", route.method());
            return Answer.text(405, "this path takes only " + route.method());
        }
        try {
            return route.handler().handle(exchange);
        } catch (RuntimeException e) {
            e.printStackTrace(System.err);
            return Answer.text(500, e.toString());
        }
    }

    private Answer putSpec(HttpExchange request) throws IOException {
        String given = Objects.requireNonNullElse(request.getRequestHeaders().getFirst("Authorization"), "");
        if (!MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), authorization)) {
            request.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            return Answer.text(401, "send the run's secret in the header Authorization: Bearer SECRET");
        }
        byte[] body = request.getRequestBody().readNBytes(MOST_BODY_BYTES + 1);
        if (body.length > MOST_BODY_BYTES) {
            return Answer.text(413, "the body is longer than " + MOST_BODY_BYTES + " bytes");
        }
        SpecUpdate update;
        try {
            update = JSON.readValue(body, SpecUpdate.class);
        } catch (JsonProcessingException e) {
            return Answer.text(400, "the body is not a spec: " + e.getOriginalMessage());
        }
        if (update == null || update.name() == null || update.revision() == null || update.experiment() == null) {
            return Answer.text(400, "the body needs the fields name, revision and experiment");
        }
        return Answer.of(run.update(update));
    }
}
