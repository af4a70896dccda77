package dev.faultline.orchestrator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.faultline.core.Catalog;
import dev.faultline.model.control.CheckState;
import dev.faultline.model.control.CheckUpdate;
import dev.faultline.model.control.RunState.Phase;
import dev.faultline.model.plan.CheckPlan;
import dev.faultline.model.planning.CheckPlanner;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.CheckSummary;
import dev.faultline.model.status.Symptom;
import dev.faultline.search.Bench;
import dev.faultline.search.Check;
import dev.faultline.search.Cores;
import dev.faultline.search.Sample;
import dev.faultline.simulator.Player;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoordinatorTest {
    private static final Catalog CATALOG = Catalog.load();
    private static final Bench BENCH = new Bench(CATALOG, new Player(CATALOG), _ -> Optional.empty());
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path folder;

    @Test
    void workersThatComeAndGoGiveTheResultOfOneProcess() throws Exception {
        Path out = Files.createDirectory(folder.resolve("run"));
        Path leftover = Files.createFile(out.resolve("seed-0.trace"));
        var coordinator = new Coordinator(out, () -> BENCH);
        assertThat(coordinator.update(spec(0, null)).message()).contains("spec.runs");
        CheckUpdate spec = spec(400, null);
        assertThat(coordinator.update(spec).workers()).isEqualTo(2);

        // One takes runs and is lost, and one still works for an earlier coordinator.
        Work.Assignment taken = await().atMost(PATIENCE)
                .until(() -> coordinator.deliver(new Work.Delivery("", 1, Map.of(), 5)), given -> given.task() != null);
        var stale = new Sample(1L, 1, Symptom.UNSAFE, "", 1, 1, Map.of());
        coordinator.deliver(new Work.Delivery("earlier", 1, Map.of(taken.runs().getFirst(), stale), 5));
        HttpServer server = coordinator.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), "secret");
        try {
            URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
            assertThatIOException()
                    .isThrownBy(new Worker(address, "wrong", 0, BENCH)::work)
                    .withMessageContaining("401");
            new Worker(address, "secret", 0, BENCH).work();
            assertThat(coordinator.update(spec).progress().runs()).isEqualTo(50 + 175);
            new Worker(address, "secret", 1, BENCH).work();
        } finally {
            server.stop(0);
        }
        CheckState end =
                await().atMost(PATIENCE).until(() -> coordinator.update(spec), state -> state.phase() != Phase.Running);

        CheckSummary shared = end.summary();
        CheckUpdate again = spec(400, out.resolve(Check.COSTS_FILE));
        CheckPlan plan = CheckPlanner.plan(new Planner(CATALOG, shared::seed), again.name(), again.check(), null);
        Path alone = Files.createDirectory(folder.resolve("alone"));
        assertThat(shared).isEqualTo(new Check(plan, BENCH, new Cores(1, () -> false), alone, _ -> {}).run());
        assertThat(leftover).doesNotExist();
        assertThat(new Coordinator(out, () -> BENCH).update(spec))
                .as("after a restart")
                .isEqualTo(end);
    }

    /** It has no seed, so the workers must learn the coordinator's. */
    private static CheckUpdate spec(int runs, Path costs) throws IOException {
        return Routes.JSON.readValue(
                """
                {"name": "tree", "check": {"runs": %d, "workers": 2, "explain": 1, "template": {
                  "algorithm": {"name": "randtree", "parameters": {"joinRaceFixed": false}}, "replicas": 5,
                  "network": {"latency": "2ms", "jitter": "1ms", "distribution": "pareto"},
                  "simulation": {"costs": %s}}}}""".formatted(runs, costs == null ? null : '"' + costs.toString() + '"'), CheckUpdate.class);
    }
}
