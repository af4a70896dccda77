package dev.faultline.testkit.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.api.Context;
import dev.faultline.api.Protocol;
import dev.faultline.api.ProtocolProvider;
import dev.faultline.core.Catalog;
import dev.faultline.core.GeneralAlgorithm;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.planning.Planner;
import dev.faultline.model.status.Summary;
import dev.faultline.simulator.CostModel;
import dev.faultline.simulator.Outcome;
import dev.faultline.simulator.Player;
import dev.faultline.simulator.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Times the simulator as a check uses it, with the safety check and the scores. The time is the CPU time of the whole
 * process, so the collector's counts. It runs only when named; {@code -Dalgorithms} lists what to run.
 */
class SimulatorBenchmark {
    private static final Catalog CATALOG = withRing(Catalog.load());
    private static final Player PLAYER = new Player(CATALOG);
    private static final Duration WARM_UP = Duration.ofSeconds(Long.getLong("warmUpSeconds", 15));
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final String LOAD = "workload: {rate: 100}, warmup: 0s, duration: ";
    private static final int ROUNDS = Integer.getInteger("rounds", 9);

    record Round(double events, double simulatedSeconds, double runs) {}

    /** Its nodes only pass tokens on, so it shows what the simulator itself spends on an event. */
    private static final class Ring implements ProtocolProvider<Ring.Token, Ring.Node> {
        record Token(int hops) {}

        static final class Node implements Protocol<Token> {
            final Context<Token> context;
            int hops;

            Node(Context<Token> context) {
                this.context = context;
            }

            @Override
            public void onStart() {
                onMessage(context.self(), new Token(0));
            }

            @Override
            public void onMessage(int from, Token token) {
                hops = token.hops();
                context.send((context.self() + 1) % context.replicas(), new Token(hops + 1));
            }
        }

        @Override
        public String name() {
            return "ring";
        }

        @Override
        public String description() {
            return "Tokens that go round";
        }

        @Override
        public Class<Token> messageType() {
            return Token.class;
        }

        @Override
        public Node create(Context<Token> context) {
            return new Node(context);
        }

        @Override
        public boolean goal(SortedMap<Integer, Node> nodes) {
            return nodes.get(0).hops >= 10_000;
        }
    }

    private static Catalog withRing(Catalog installed) {
        var all = new ArrayList<>(installed.algorithms());
        all.addAll(installed.protocols());
        all.add(GeneralAlgorithm.of(new Ring()));
        return new Catalog(all, installed.applications());
    }

    @Test
    void eventsAndSimulatedSecondsPerSecond() {
        for (String algorithm : System.getProperty("algorithms", "raft,ring").split(",", -1)) {
            Trace trace = CATALOG.protocols().contains(CATALOG.algorithmNamed(algorithm))
                    ? trace(algorithm, "replicas: 5")
                    : trace(algorithm, LOAD + "60s");
            run(trace, WARM_UP);
            Round median = median(trace, ROUNDS);
            System.out.printf(
                    "%s, in a second of one core: %,.0f events, %,.2f simulated seconds, %,.0f runs%n",
                    algorithm, median.events(), median.simulatedSeconds(), median.runs());
        }
    }

    static Round median(Trace trace, int rounds) {
        return Stream.generate(() -> run(trace, ROUND))
                .limit(rounds)
                .sorted(Comparator.comparingDouble(Round::events))
                .toList()
                .get(rounds / 2);
    }

    static Trace loaded(String algorithm, int replicas, int seconds) {
        return trace(algorithm, "replicas: %d, %s%ds".formatted(replicas, LOAD, seconds));
    }

    private static Trace trace(String algorithm, String size) {
        Source source = Source.of("benchmark.yaml", """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: benchmark}
                spec: {algorithm: {name: %s}, network: {latency: 5ms, jitter: 1ms}, %s}
                """.formatted(algorithm, size));
        return Trace.of(Resources.parse(source).plan(new Planner(CATALOG)), CostModel.BUILT_IN, Long.MAX_VALUE);
    }

    static Round run(Trace trace, Duration atLeast) {
        Duration began = cpu();
        long events = 0;
        long simulatedNs = 0;
        int runs = 0;
        Duration spent = Duration.ZERO;
        while (spent.compareTo(atLeast) < 0) {
            // Asking for the CPU time costs as much as a short run.
            for (long eventsBefore = events; events - eventsBefore < 50_000; ) {
                Outcome outcome = PLAYER.run(trace.withSeed(runs++));
                assertThat(outcome.safety()).isEqualTo(Summary.Safety.HELD);
                assertThat(outcome.unconfirmed()).isZero();
                events += outcome.steps();
                simulatedNs += outcome.endNs();
            }
            spent = cpu().minus(began);
        }
        double seconds = (double) spent.toNanos() / 1e9;
        return new Round((double) events / seconds, (double) simulatedNs / 1e9 / seconds, runs / seconds);
    }

    static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
