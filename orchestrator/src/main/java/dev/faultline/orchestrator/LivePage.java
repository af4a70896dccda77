package dev.faultline.orchestrator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import dev.faultline.model.BadInput;
import dev.faultline.model.Names;
import dev.faultline.model.spec.FaultSpec;
import dev.faultline.orchestrator.Routes.Answer;
import dev.faultline.results.Bundled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live page, and the paths that it uses. The run is empty until it has begun. */
record LivePage(Supplier<Optional<Orchestrator>> run, Steering steering) {
    private static final String FAULTS = "/api/faults/";

    record Load(@Nullable Double rate) {}

    Routes addTo(Routes routes) {
        return routes.get("/", _ -> file("index.html", "text/html"))
                .get("/live.css", _ -> file("live.css", "text/css"))
                .get("/live.js", _ -> file("live.js", "text/javascript"))
                .get("/charts.js", _ -> file("charts.js", "text/javascript"))
                .get("/controls.js", _ -> file("controls.js", "text/javascript"))
                .guarded("GET", "/api/openapi.json", _ -> file("openapi.json", "application/json"))
                .guarded("GET", "/api/live", this::live)
                .guarded("GET", "/api/controls", _ -> controls())
                .guarded(
                        "PUT",
                        FAULTS,
                        request ->
                                Routes.read(request, FaultSpec.class, "a fault", fault -> put(nameIn(request), fault)))
                .guarded("DELETE", FAULTS, request -> remove(nameIn(request)))
                .put("/api/load", Load.class, "a load", this::setLoad);
    }

    private static Answer file(String name, String type) throws IOException {
        return new Answer(200, type + "; charset=utf-8", Bundled.text(LivePage.class, name));
    }

    private Answer live(HttpExchange request) throws IOException {
        String query = Objects.requireNonNullElse(request.getRequestURI().getQuery(), "");
        if (!query.matches("(after=-?\\d{1,18})?")) {
            return Answer.text(400, "the only parameter is after, a whole number of seconds");
        }
        long after = query.isEmpty() ? Long.MIN_VALUE : Long.parseLong(query.substring("after=".length()));
        Optional<Orchestrator> begun = run.get();
        return begun.isEmpty()
                ? Answer.text(503, "the run has not begun")
                : Answer.json(begun.get().live(after));
    }

    private Answer controls() throws IOException {
        Specs specs = steering.specs();
        ObjectNode answer = Routes.JSON.createObjectNode();
        answer.putPOJO("workload", specs.experiment().workload()).putPOJO("faults", specs.faults());
        return new Answer(200, "application/json", Routes.TERSE_JSON.writeValueAsString(answer));
    }

    private static String nameIn(HttpExchange request) {
        return request.getRequestURI().getPath().substring(FAULTS.length());
    }

    /** A fault that is there keeps its place, which decides whom it overrides. */
    private Answer put(String name, FaultSpec given) throws IOException {
        if (given.name() != null && !given.name().equals(name)) {
            throw new BadInput("name", "differs from that in the path", "leave it out");
        }
        FaultSpec fault = Routes.JSON.convertValue(
                Routes.TERSE_JSON.<ObjectNode>valueToTree(given).put("name", name), FaultSpec.class);
        steering.editFaults(faults -> {
            var edited = new ArrayList<>(faults);
            edited.replaceAll(other -> name.equals(other.name()) ? fault : other);
            if (!edited.contains(fault)) {
                edited.add(fault);
            }
            return edited;
        });
        return accepted();
    }

    private Answer remove(String name) throws IOException {
        steering.editFaults(faults -> {
            List<String> names =
                    faults.stream().map(fault -> String.valueOf(fault.name())).toList();
            if (!names.contains(name)) {
                throw Names.unknown("", "fault", name, names);
            }
            return faults.stream().filter(fault -> !name.equals(fault.name())).toList();
        });
        return accepted();
    }

    private Answer setLoad(Load load) throws IOException {
        Double rate = load.rate();
        if (rate == null) {
            throw new BadInput("rate", "missing", "give the requests a second");
        }
        steering.setRate(rate);
        return accepted();
    }

    private static Answer accepted() {
        return Answer.text(202, "accepted");
    }
}
