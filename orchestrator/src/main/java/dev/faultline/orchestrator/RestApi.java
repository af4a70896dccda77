package dev.faultline.orchestrator;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.model.control.PageEdits;
import dev.faultline.model.control.SpecUpdate;
import dev.faultline.orchestrator.Routes.Answer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The orchestrator's HTTP port. */
record RestApi(PodRun run, PrometheusMeterRegistry registry, String secret) {
    private static final Duration OPERATORS_ANSWER = Duration.ofSeconds(15);

    HttpServer listen(InetSocketAddress address) throws IOException {
        return listen(address, OPERATORS_ANSWER);
    }

    HttpServer listen(InetSocketAddress address, Duration operatorsAnswer) throws IOException {
        var steering = new ResourceSteering(run, operatorsAnswer);
        return new LivePage(run::orchestrator, steering)
                .addTo(new Routes(secret))
                .put("/api/spec", SpecUpdate.class, "a spec", update -> putSpec(update, steering))
                .guarded("GET", "/api/state", _ -> Answer.json(run.state()))
                .guarded("GET", PageEdits.PATH, _ -> Answer.json(steering.collect()))
                .put(PageEdits.PATH, PageEdits.Verdict.class, "a verdict", verdict -> {
                    steering.settle(verdict);
                    return Answer.text(200, "ok");
                })
                .get("/metrics", _ -> new Answer(200, "text/plain; version=0.0.4; charset=utf-8", registry.scrape()))
                .listen(address);
    }

    private Answer putSpec(SpecUpdate update, ResourceSteering steering) throws IOException {
        if (update.name() == null || update.revision() == null || update.experiment() == null) {
            return Answer.text(400, "the body needs the fields name, revision and experiment");
        }
        steering.saw(update);
        return Answer.json(run.update(update));
    }
}
