package dev.faultline.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.faultline.crds.Experiment;
import dev.faultline.operator.desired.RunIdentity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An orchestrator may run a user's image, and sees the secret that it is sent. */
class OrchestratorClientTest {
    private static final RunIdentity RUN = new RunIdentity(Samples.experiment(""));

    private final OrchestratorClient client = new OrchestratorClient(new RunSecrets(new byte[] {1}));
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);

    OrchestratorClientTest() throws IOException {
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void askOneThat(HttpHandler answers) throws IOException, InterruptedException {
        server.createContext("/", exchange -> {
            try (exchange) {
                answers.handle(exchange);
            }
        });
        client.collectEdits(URI.create("http://127.0.0.1:" + server.getAddress().getPort()), RUN);
    }

    @Test
    void aSecretFollowsFromTheKeyAndTheUidAlone() {
        Experiment again = Samples.experiment("");
        again.getMetadata().setUid("0123abcd-0000-4000-8000-000000000001");

        assertThat(client.secretOf(RUN))
                .matches("[0-9a-f]{64}")
                .isEqualTo(new RunSecrets(new byte[] {1}).of(RUN))
                .isNotEqualTo(new RunSecrets(new byte[] {2}).of(RUN))
                .isNotEqualTo(client.secretOf(new RunIdentity(again)));
    }

    @Test
    void anEndlessAnswerIsCutOff() {
        assertThatIOException()
                .isThrownBy(() -> askOneThat(exchange -> {
                    exchange.sendResponseHeaders(200, 0);
                    while (true) {
                        exchange.getResponseBody().write(new byte[1 << 16]);
                    }
                }))
                .withMessageMatching(".*(capacity|no answer in).*");
    }

    @Test
    void aRedirectIsNotFollowed() {
        assertThatIOException()
                .isThrownBy(() -> askOneThat(exchange -> {
                    exchange.getResponseHeaders().set("Location", "/elsewhere");
                    exchange.sendResponseHeaders(307, -1);
                }))
                .withMessageStartingWith("HTTP 307");
    }
}
