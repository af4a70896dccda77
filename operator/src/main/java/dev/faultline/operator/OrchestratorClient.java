package dev.faultline.operator;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.faultline.model.control.PageEdits;
import dev.faultline.operator.desired.RunIdentity;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Calls the REST API of orchestrators, and of the coordinators of checks. They may run a user's image, so an answer is
 * bounded in time and size, and no redirect is followed.
 */
final class OrchestratorClient {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final int MOST_ANSWER_BYTES = 16 << 20;

    private final RunSecrets secrets;

    // An Experiment's image may be newer than the operator, or older, and then refuses even a new field's null.
    private final ObjectMapper json = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setDefaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS));
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    OrchestratorClient(RunSecrets secrets) {
        this.secrets = secrets;
    }

    String secretOf(RunIdentity run) {
        return secrets.of(run);
    }

    /** Repeating an update changes nothing, so this is also how the state is polled. */
    <T> T put(URI api, RunIdentity run, Record update, Class<T> state) throws IOException, InterruptedException {
        return json.readValue(send(putting(api.resolve("/api/spec"), update), run), state);
    }

    PageEdits collectEdits(URI api, RunIdentity run) throws IOException, InterruptedException {
        return json.readValue(send(HttpRequest.newBuilder(api.resolve(PageEdits.PATH)), run), PageEdits.class);
    }

    void settle(URI api, RunIdentity run, PageEdits.Verdict verdict) throws IOException, InterruptedException {
        send(putting(api.resolve(PageEdits.PATH), verdict), run);
    }

    private HttpRequest.Builder putting(URI path, Record body) throws IOException {
        return HttpRequest.newBuilder(path)
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString(json.writeValueAsString(body)));
    }

    /** A request's own timeout would end with the headers of the answer. */
    private String send(HttpRequest.Builder request, RunIdentity run) throws IOException, InterruptedException {
        Future<HttpResponse<String>> answer = http.sendAsync(
                request.header("Authorization", "Bearer " + secretOf(run)).build(),
                BodyHandlers.limiting(BodyHandlers.ofString(), MOST_ANSWER_BYTES));
        try {
            HttpResponse<String> response = answer.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
            if (response.statusCode() != 200) {
                throw new IOException(
                        "HTTP " + response.statusCode() + ": " + response.body().strip());
            }
            return response.body();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (TimeoutException _) {
            throw new HttpTimeoutException("no answer in " + PATIENCE.toSeconds() + " s");
        } finally {
            answer.cancel(true);
        }
    }
}
