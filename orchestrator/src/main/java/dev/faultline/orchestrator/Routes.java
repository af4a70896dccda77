package dev.faultline.orchestrator;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.faultline.model.BadInput;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;

/** The paths of an HTTP port. One that ends in a slash stands for all below it. */
final class Routes {
    /** Kubernetes holds each of a run's two resources to 1.5 MiB. */
    static final int MOST_BODY_BYTES = 4 << 20;

    static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** Leaves out what is null. */
    static final ObjectMapper TERSE_JSON = JSON.copy().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    /** No name that a stranger's name server could point at this port, which would let that site read it. */
    private static final Pattern OWN_HOST =
            Pattern.compile("(?i)([\\d.]+|\\[.*]|[^.]*|.*\\.(localhost|svc|local))(:\\d+)?");

    private static final String POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'";

    static {
        // Or an answer of over 8 KiB waits 40 ms for an acknowledgement. The JDK reads this as it creates its first
        // server.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    record Answer(int status, String type, String body) {
        static Answer text(int status, String line) {
            return new Answer(status, "text/plain; charset=utf-8", line + "\n");
        }

        static Answer json(Record content) throws IOException {
            return new Answer(200, "application/json", JSON.writeValueAsString(content));
        }
    }

    interface Handler<T> {
        Answer handle(T request) throws IOException;
    }

    private final byte[] authorization;

    /** By path, and then by method. */
    private final Map<String, Map<String, Handler<HttpExchange>>> routes = new TreeMap<>();

    Routes(String secret) {
        authorization = ("Bearer " + secret).getBytes(StandardCharsets.UTF_8);
        get("/healthz", _ -> Answer.text(200, "ok"));
    }

    /** For anyone. */
    Routes get(String path, Handler<HttpExchange> handler) {
        return add("GET", path, handler);
    }

    /** For those who have the run's secret. */
    Routes guarded(String method, String path, Handler<HttpExchange> handler) {
        return add(method, path, request -> {
            if (isAuthorized(request)) {
                return handler.handle(request);
            }
            request.getResponseHeaders().set("WWW-Authenticate", "Bearer");
            return Answer.text(401, "send the run's secret in the header Authorization: Bearer SECRET");
        });
    }

    /** Needs the secret. {@code what} says what the body must be, such as "a spec". */
    <T> Routes put(String path, Class<T> type, String what, Handler<T> handler) {
        return guarded("PUT", path, request -> read(request, type, what, handler));
    }

    private Routes add(String method, String path, Handler<HttpExchange> handler) {
        routes.computeIfAbsent(path, _ -> new TreeMap<>()).put(method, handler);
        return this;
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
            exchange.getResponseHeaders().set("Content-Security-Policy", POLICY);
            exchange.getResponseHeaders().set("Cross-Origin-Resource-Policy", "same-origin");
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            exchange.getResponseHeaders().set("Cache-Control", "no-store");
            exchange.sendResponseHeaders(answer.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Answer route(HttpExchange exchange) {
        if (!OWN_HOST.matcher(header(exchange, "Host")).matches() && !isAuthorized(exchange)) {
            return Answer.text(
                    403, "without the run's secret, this port is reached by its address, and not by that name");
        }
        String path = exchange.getRequestURI().getPath();
        Map<String, Handler<HttpExchange>> methods = routes.get(routes.keySet().stream()
                .filter(known -> known.length() > 1 && known.endsWith("/") && path.startsWith(known))
                .findFirst()
                .orElse(path));
        if (methods == null) {
            return Answer.text(404, "no such path; there are " + String.join(", ", routes.keySet()));
        }
        Handler<HttpExchange> handler = methods.get(exchange.getRequestMethod());
        if (handler == null) {
            String allowed = String.join(", ", methods.keySet());
            exchange.getResponseHeaders().set("Allow", allowed);
            return Answer.text(405, "this path takes only " + allowed);
        }
        try {
            return handler.handle(exchange);
        } catch (BadInput refusal) {
            return Answer.text(400, String.valueOf(refusal.getMessage()));
        } catch (IOException e) {
            return Answer.text(502, Objects.requireNonNullElse(e.getMessage(), e.toString()));
        } catch (RuntimeException e) {
            e.printStackTrace(System.err);
            return Answer.text(500, e.toString());
        }
    }

    private boolean isAuthorized(HttpExchange request) {
        return MessageDigest.isEqual(header(request, "Authorization").getBytes(StandardCharsets.UTF_8), authorization);
    }

    private static String header(HttpExchange request, String name) {
        return Objects.requireNonNullElse(request.getRequestHeaders().getFirst(name), "");
    }

    static <T> Answer read(HttpExchange request, Class<T> type, String what, Handler<T> handler) throws IOException {
        byte[] body = request.getRequestBody().readNBytes(MOST_BODY_BYTES + 1);
        if (body.length > MOST_BODY_BYTES) {
            return Answer.text(413, "the body is longer than " + MOST_BODY_BYTES + " bytes");
        }
        T content;
        try {
            content = JSON.readValue(body, type);
        } catch (JsonProcessingException e) {
            return Answer.text(400, "the body is not " + what + ": " + e.getOriginalMessage());
        }
        return content == null ? Answer.text(400, "the body is not " + what) : handler.handle(content);
    }
}
