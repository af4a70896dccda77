package dev.faultline.algorithms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.faultline.algorithms.minbft.Counting;
import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Batch;
import dev.faultline.api.Bundle;
import dev.faultline.api.Bytes;
import dev.faultline.core.Catalog;
import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Fingerprint;
import dev.faultline.core.Node;
import dev.faultline.core.Report;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.core.host.Platform;
import dev.faultline.core.host.Replica;
import dev.faultline.core.storage.Journal;
import dev.faultline.core.storage.MemoryJournal;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.planning.Planner;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Replicas on the real runtime, with links that take no time and a clock that the test moves. Some may run other code.
 * It fails the test as soon as two replicas differ at a position.
 */
public class ScriptedCluster {
    /** The default {@code leaderTimeout}. */
    public static final Duration TIMEOUT = Duration.ofSeconds(1);

    /** Enough to fetch anything, and too short for a view change. */
    public static final Duration MOMENT = Duration.ofMillis(900);

    public record Letter(int from, int to, Object message) {
        public boolean is(Class<?> type) {
            return type.isInstance(message);
        }

        public boolean involves(int replica) {
            return from == replica || to == replica;
        }
    }

    private static final class Host {
        Journal journal = new MemoryJournal(1 << 20);
        Replica replica;
        AlgorithmProvider<?> impostor;
        long deadline;
        int wipes;
        int replacements;
        long position;
        long view;
        Map<String, Long> metrics = Map.of();
    }

    private final Codec<Object> messages;
    private final Deployment deployment;
    private final List<Host> hosts;
    private final Deque<Letter> underWay = new ArrayDeque<>();
    private final List<Letter> sent = new ArrayList<>();
    private final Map<Long, Long> batchHashes = new HashMap<>();
    private final Map<Long, Long> stateHashes = new HashMap<>();
    private Predicate<Letter> dropped = _ -> false;
    private UnaryOperator<Letter> tampering = letter -> letter;
    private long now;
    private long bundles;

    /**
     * Starts no replica.
     *
     * @param parameters in YAML's flow style, without the braces
     */
    @SuppressWarnings("unchecked") // Letters hold only the algorithm's messages.
    public ScriptedCluster(AlgorithmProvider<?> algorithm, int replicas, String parameters) {
        messages = Codec.of((Class<Object>) algorithm.messageType());
        var catalog = new Catalog(List.of(algorithm), List.of(new Counting()));
        String file = """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {algorithm: {name: %s, parameters: {%s}}, application: {name: counting}, replicas: %d, tolerate: %d, seed: 1}
                """.formatted(
                algorithm.name(), parameters, replicas, algorithm.faultModel().mostTolerated(replicas));
        deployment = catalog.deploy(Resources.parse(Source.of("test.yaml", file))
                .plan(new Planner(catalog))
                .experiment());
        hosts = Stream.generate(Host::new).limit(replicas).toList();
    }

    /** The replica runs this in place of the algorithm from its next start on. */
    public void corrupt(int id, AlgorithmProvider<?> impostor) {
        hosts.get(id).impostor = impostor;
    }

    public void startAll() {
        IntStream.range(0, hosts.size()).forEach(this::start);
        settle();
    }

    public void start(int id) {
        Host host = hosts.get(id);
        var crypto = new RealCrypto(new byte[32], hosts.size());
        var platform = new Platform(
                () -> now,
                (to, bytes) -> post(id, to, bytes),
                host.journal,
                crypto,
                reports -> reports.forEach(report -> take(id, report)));
        Deployment own = host.impostor == null
                ? deployment
                : new Deployment(
                        deployment.plan(),
                        host.impostor,
                        deployment.algorithmParameters(),
                        deployment.application(),
                        deployment.applicationParameters());
        host.position = 0;
        host.replica = new Replica(
                own, id, platform, new Conditions(0, false, host.wipes, host.replacements, List.of(), List.of()));
        host.deadline = host.replica.endTurn();
    }

    public void crash(int... ids) {
        IntStream.of(ids).forEach(id -> hosts.get(id).replica = null);
    }

    /** Restarts the replica with nothing but its trusted counter. */
    public void wipe(int id) {
        hosts.get(id).wipes++;
        start(id);
    }

    /** Restarts the replica without even that, as when its pod is replaced. */
    public void replace(int id) {
        hosts.get(id).journal = new MemoryJournal(1 << 20);
        hosts.get(id).replacements++;
        start(id);
    }

    /** Loses these messages from now on, in place of any earlier choice. */
    public void drop(Predicate<Letter> letters) {
        dropped = letters;
    }

    public void heal() {
        drop(_ -> false);
    }

    public void tamper(UnaryOperator<Letter> change) {
        tampering = change;
    }

    /** A batch of one new request, which no replica has seen. */
    public Batch newBatch(int bytes) {
        Bytes frame = Bytes.wrap(
                ByteBuffer.allocate(Integer.BYTES + bytes).putInt(bytes).array());
        return new Batch(List.of(new Bundle(0, bundles++, 0, frame)));
    }

    public Batch newBatch() {
        return newBatch(1);
    }

    /** Sends the batch's request to all replicas, as a client does. */
    public Batch request(Batch batch) {
        byte[] encoded = Codec.of(Bundle.class).encode(batch.bundles().getFirst());
        running().forEach(host -> host.replica.receive(hosts.size(), ByteBuffer.wrap(encoded)));
        settle();
        return batch;
    }

    public Batch request() {
        return request(newBatch());
    }

    public void request(int count) {
        IntStream.range(0, count).forEach(_ -> request());
    }

    /** Delivers messages until none is left, while no time passes. */
    public void settle() {
        running().forEach(host -> host.deadline = host.replica.endTurn());
        while (!underWay.isEmpty()) {
            Letter letter = tampering.apply(underWay.removeFirst());
            Host host = hosts.get(letter.to());
            if (host.replica != null && !dropped.test(letter)) {
                host.replica.receive(letter.from(), ByteBuffer.wrap(messages.encode(letter.message())));
                host.deadline = host.replica.endTurn();
            }
        }
    }

    public void pass(Duration span) {
        long end = now + span.toNanos();
        while (now < end) {
            now = Math.min(end, running().mapToLong(host -> host.deadline).min().orElse(Node.NEVER));
            settle();
        }
    }

    /** The position of the replica's state, in its present process. */
    public long position(int id) {
        return hosts.get(id).position;
    }

    public List<Long> positions(int... ids) {
        return IntStream.of(ids).mapToObj(this::position).toList();
    }

    public List<Long> views(int... ids) {
        return IntStream.of(ids).mapToObj(id -> hosts.get(id).view).toList();
    }

    /** The position at which the batch was executed, or zero. */
    public long positionOf(Batch batch) {
        return batchHashes.entrySet().stream()
                .filter(entry -> entry.getValue() == hashOf(batch))
                .mapToLong(Map.Entry::getKey)
                .min()
                .orElse(0);
    }

    /** As of the last whole second. */
    public long metric(int id, String name) {
        return hosts.get(id).metrics.get(name);
    }

    /** What a replica has sent, lost or not; a broadcast counts once. */
    public <T> List<T> sent(int from, Class<T> type) {
        return sent.stream()
                .filter(letter -> letter.from() == from && letter.is(type))
                .map(letter -> type.cast(letter.message()))
                .distinct()
                .toList();
    }

    private Stream<Host> running() {
        return hosts.stream().filter(host -> host.replica != null);
    }

    private void post(int from, int to, byte[] bytes) {
        if (to < hosts.size()) {
            var letter = new Letter(from, to, messages.decode(ByteBuffer.wrap(bytes)));
            sent.add(letter);
            underWay.addLast(letter);
        }
    }

    private void take(int id, Report report) {
        Host host = hosts.get(id);
        switch (report) {
            case Report.Delivered delivered -> agree(host, batchHashes, delivered.position(), delivered.batchHash());
            case Report.StateHashed state -> agree(host, stateHashes, state.position(), state.stateHash());
            case Report.InView inView -> host.view = inView.view();
            case Report.Sample sample -> host.metrics = sample.metrics();
            case Report.Failed failed ->
                throw new AssertionError("replica " + id + " failed in " + failed.event() + ": " + failed.stackTrace());
            default -> {}
        }
    }

    private static void agree(Host host, Map<Long, Long> hashes, long position, long hash) {
        host.position = position;
        assertThat(hash)
                .as("agreement at position %d", position)
                .isEqualTo(hashes.computeIfAbsent(position, _ -> hash));
    }

    private static long hashOf(Batch batch) {
        long hash = 0;
        for (Bundle bundle : batch.bundles()) {
            hash = Fingerprint.next(hash, bundle, Fingerprint.of(bundle.requests()));
        }
        return hash;
    }
}
