package dev.faultline.algorithms.raft;

import dev.faultline.algorithms.minbft.Counting;
import dev.faultline.core.Catalog;
import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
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
import java.util.ArrayList;
import java.util.List;

/** Replica 1 of three on the real runtime. The test plays the other two, and moves the clock. */
final class Subject {
    private static final Codec<Message> MESSAGES = Codec.of(Message.class);
    private static final Catalog CATALOG = new Catalog(List.of(new RaftProvider()), List.of(new Counting()));

    private final Deployment deployment;
    private final Journal journal = new MemoryJournal(1 << 20);
    private final List<Message> sent = new ArrayList<>();
    private Replica replica;
    private long now;
    private long deadline;
    private long delivered;

    /** @param parameters in YAML's flow style, without the braces */
    Subject(String parameters) {
        String file = """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {algorithm: {name: raft, parameters: {%s}}, application: {name: counting}, seed: 1}
                """.formatted(parameters);
        deployment = CATALOG.deploy(Resources.parse(Source.of("test.yaml", file))
                .plan(new Planner(CATALOG))
                .experiment());
        restart();
    }

    void restart() {
        var platform = new Platform(
                () -> now,
                (_, bytes) -> sent.add(MESSAGES.decode(ByteBuffer.wrap(bytes))),
                journal,
                new RealCrypto(new byte[32], 3),
                reports -> reports.forEach(this::take));
        delivered = 0;
        replica = new Replica(deployment, 1, platform, new Conditions(0, false, 0, 0, List.of(), List.of()));
        deadline = replica.endTurn();
    }

    private void take(Report report) {
        switch (report) {
            case Report.Delivered batch -> delivered = batch.position();
            case Report.Failed failed -> throw new AssertionError(failed.stackTrace());
            default -> {}
        }
    }

    /** Returns what the replica sends in answer, to anyone. */
    List<Message> hear(int from, Message message) {
        sent.clear();
        replica.receive(from, ByteBuffer.wrap(MESSAGES.encode(message)));
        deadline = replica.endTurn();
        return List.copyOf(sent);
    }

    /** Returns what the replica sends meanwhile. */
    List<Message> pass(long millis) {
        sent.clear();
        long end = now + Duration.ofMillis(millis).toNanos();
        while (now < end) {
            now = Math.min(end, deadline);
            deadline = replica.endTurn();
        }
        return List.copyOf(sent);
    }

    long delivered() {
        return delivered;
    }
}
