package dev.faultline.search;

import dev.faultline.core.Catalog;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Setting;
import dev.faultline.model.input.Source;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.simulator.Player;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans and runs checks. */
final class Checks {
    static final Catalog CATALOG = Catalog.load();

    /** It starts no second JVM to test determinism. */
    static final Bench BENCH = new Bench(CATALOG, new Player(CATALOG), _ -> Optional.empty());

    private Checks() {}

    static CheckPlan example(String... settings) {
        return plan(Source.read(Path.of("../examples/randtree-check.yaml")), settings);
    }

    static CheckPlan pathology(String name, String... settings) {
        return plan(Source.read(Path.of("../examples/pathologies/" + name + ".yaml")), settings);
    }

    /** @param spec the entries of a YAML flow mapping */
    static CheckPlan plan(String spec, String... settings) {
        String resource = "{apiVersion: faultline.dev/v1alpha1, kind: PerformanceCheck, metadata: {name: demo}, spec: {"
                + spec + "}}";
        return plan(Source.of("demo.yaml", resource), settings);
    }

    static CheckSummary run(CheckPlan plan, Path folder) throws IOException, InterruptedException {
        return run(plan, BENCH, new Cores(2, () -> false), folder);
    }

    static CheckSummary run(CheckPlan plan, Bench bench, Cores cores, Path folder)
            throws IOException, InterruptedException {
        return new Check(plan, bench, cores, Files.createDirectories(folder), _ -> {}).run();
    }

    private static CheckPlan plan(Source source, String... settings) {
        return parse(source, settings).onlyCheck().plan(new Planner(CATALOG));
    }

    static Resources parse(Source source, String... settings) {
        return Resources.parse(
                List.of(source), Stream.of(settings).map(Setting::parse).toList());
    }
}
