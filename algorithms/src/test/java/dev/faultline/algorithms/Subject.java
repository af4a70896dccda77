package dev.faultline.algorithms;

import dev.faultline.algorithms.minbft.Counting;
import dev.faultline.api.AlgorithmProvider;
import dev.faultline.api.Bundle;
import dev.faultline.core.Catalog;
import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Report;
import dev.faultline.core.codec.Codec;
import dev.faultline.core.crypto.Crypto;
import dev.faultline.core.crypto.RealCrypto;
import dev.faultline.core.host.Platform;
import dev.faultline.core.host.Replica;
import dev.faultline.core.storage.Journal;
import dev.faultline.core.storage.MemoryJournal;
import dev.faultline.model.input.Resources;
import dev.faultline.model.input.Source;
import dev.faultline.model.planning.Planner;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One replica, by default number 1, on the real runtime. The test plays the others and the client, and moves the clock. */
public final class Subject<M> {
    private final Codec<M> messages;
    private final Deployment deployment;
    private final int replicas;
    private final int self;
    private final Crypto crypto;
    private final Journal journal = new MemoryJournal(1 << 20);
    private final List<M> sent = new ArrayList<>();
    private final List<Integer> recipients = new ArrayList<>();
    private final List<Long> executed = new ArrayList<>();
    private Replica replica;
    private int wipes;
    private long now;
    private long deadline;
    private long delivered;
    private int verifications;

    /** @param parameters in YAML's flow style, without the braces */
    public Subject(AlgorithmProvider<M> algorithm, int replicas, String parameters) {
        this(algorithm, replicas, parameters, 1);
    }

    public Subject(AlgorithmProvider<M> algorithm, int replicas, String parameters, int self) {
        this.self = self;
        this.replicas = replicas;
        messages = Codec.of(algorithm.messageType());
        crypto = counted(new RealCrypto(new byte[32], replicas));
        String file = """
                apiVersion: faultline.dev/v1alpha1
                kind: Experiment
                metadata: {name: test}
                spec: {algorithm: {name: %s, parameters: {%s}}, application: {name: counting}, replicas: %d, seed: 1}
                """.formatted(algorithm.name(), parameters, replicas);
        var catalog = new Catalog(List.of(algorithm), List.of(new Counting()));
        deployment = catalog.deploy(Resources.parse(Source.of("test.yaml", file))
                .plan(new Planner(catalog))
                .experiment());
        restart();
    }

    public void restart() {
        var platform = new Platform(() -> now, this::post, journal, crypto, reports -> reports.forEach(this::take));
        delivered = 0;
        executed.clear();
        replica = new Replica(deployment, self, platform, new Conditions(0, false, wipes, 0, List.of(), List.of()));
        deadline = replica.endTurn();
    }

    public void wipe() {
        wipes++;
        restart();
    }

    private Crypto counted(Crypto real) {
        return (Crypto) Proxy.newProxyInstance(
                Crypto.class.getClassLoader(), new Class<?>[] {Crypto.class}, (_, method, arguments) -> {
                    verifications += method.getName().equals("verify") ? 1 : 0;
                    return method.invoke(real, arguments);
                });
    }

    private void post(int to, byte[] bytes) {
        if (to < replicas) {
            sent.add(messages.decode(ByteBuffer.wrap(bytes)));
            recipients.add(to);
        }
    }

    private void take(Report report) {
        switch (report) {
            case Report.Delivered batch -> {
                delivered = batch.position();
                batch.bundles().forEach(bundle -> executed.add(bundle.sequence()));
            }
            case Report.Failed failed -> throw new AssertionError(failed.stackTrace());
            default -> {}
        }
    }

    /** The keys of all replicas. */
    public Crypto crypto() {
        return crypto;
    }

    /** Returns what the replica sends in answer, to any peer. */
    public List<M> hear(int from, M message) {
        return receive(from, messages.encode(message));
    }

    /** Returns what the replica sends to its peers on a client's request. */
    public List<M> request(Bundle bundle) {
        return receive(replicas, Codec.of(Bundle.class).encode(bundle));
    }

    /** Returns what the replica sends meanwhile. */
    public List<M> pass(long millis) {
        forgetSent();
        long end = now + Duration.ofMillis(millis).toNanos();
        while (now < end) {
            now = Math.min(end, deadline);
            deadline = replica.endTurn();
        }
        return List.copyOf(sent);
    }

    /** Whom the messages that were last returned went to. */
    public List<Integer> recipients() {
        return List.copyOf(recipients);
    }

    public int verifications() {
        return verifications;
    }

    public long delivered() {
        return delivered;
    }

    /** The numbers of the bundles that this process has executed, in order. */
    public List<Long> executed() {
        return List.copyOf(executed);
    }

    private List<M> receive(int from, byte[] encoded) {
        forgetSent();
        replica.receive(from, ByteBuffer.wrap(encoded));
        deadline = replica.endTurn();
        return List.copyOf(sent);
    }

    private void forgetSent() {
        sent.clear();
        recipients.clear();
    }
}
