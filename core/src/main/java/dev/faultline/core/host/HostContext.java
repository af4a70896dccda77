package dev.faultline.core.host;

import dev.faultline.api.Batch;
import dev.faultline.api.BroadcastContext;
import dev.faultline.api.Bundle;
import dev.faultline.api.Cell;
import dev.faultline.api.Digest;
import dev.faultline.api.DurableMap;
import dev.faultline.api.Memory;
import dev.faultline.api.Metric;
import dev.faultline.api.Parameters;
import dev.faultline.api.Requests;
import dev.faultline.api.Signatures;
import dev.faultline.api.Snapshot;
import dev.faultline.api.Timer;
import dev.faultline.api.TrustedCounter;
import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Report;
import dev.faultline.core.codec.Codec;
import dev.faultline.model.plan.Effect;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The context that a protocol sees: it puts the parts of the runtime behind one interface. */
final class HostContext<M> implements BroadcastContext<M> {
    private static final Codec<Bundle.Reply> REPLIES = Codec.of(Bundle.Reply.class);

    private static final class Gauge implements Metric {
        long value;

        @Override
        public void add(long amount) {
            value += amount;
        }

        @Override
        public void set(long next) {
            value = next;
        }
    }

    final Codec<M> codec;
    final Omissions omissions;
    final Mailroom mailroom;
    final Observer observer;
    final SkewedClock clock;
    final Timers timers;
    final Durables durables;
    final DeclaredState state;
    final Execution execution;
    final RequestPool pool;
    final Deque<M> toSelf = new ArrayDeque<>();

    private final Deployment deployment;
    private final int self;
    private final Platform platform;
    private final Consumer<Report> reports;
    private final Identity identity;
    private final RandomGenerator random;
    private final Map<String, Gauge> gauges = new HashMap<>();

    private boolean signaturesPrepared;
    private Report.@Nullable InView reportedView;

    HostContext(
            Class<M> messageType,
            Deployment deployment,
            int self,
            Platform platform,
            Conditions initial,
            Consumer<Report> reports) {
        this(messageType, deployment, self, platform, initial, reports, null);
    }

    private HostContext(
            Class<M> messageType,
            Deployment deployment,
            int self,
            Platform platform,
            Conditions initial,
            Consumer<Report> reports,
            @Nullable HostContext<?> twinOf) {
        this.deployment = deployment;
        this.self = self;
        this.platform = platform;
        this.reports = reports;
        long seed = deployment.plan().seed();
        int replicas = deployment.plan().replicas();
        int generators = deployment.plan().workload().generators();
        codec = Codec.of(messageType);
        // The version keeps a restarted replica from drawing what it drew before.
        random = deployment.randomness().stream(seed, "protocol", self, initial.version());
        omissions = new Omissions(deployment.randomness().stream(seed, "omission", self, initial.version()));
        var mail = new Mailroom(platform.wire(), platform.observer(), omissions);
        mailroom = mail;
        observer = platform.observer();
        clock = twinOf == null ? new SkewedClock(platform.clock()) : twinOf.clock;
        clock.configure(initial.ailments().skew());
        timers = new Timers(clock);
        durables = new Durables(platform.journal(), initial);
        identity = twinOf == null ? new Identity(self, replicas, platform.crypto(), durables) : twinOf.identity;
        pool = new RequestPool(clock);
        state = new DeclaredState(deployment.variables());
        execution = new Execution(
                deployment.application().createApplication(deployment.applicationParameters(), state),
                pool,
                // A lying proposer may name a generator that does not exist.
                (reply, generator) -> mail.post(
                        replicas + Math.floorMod(generator, generators), Effect.Omission.REPLY, REPLIES.encode(reply)),
                reports,
                deployment.clientSignatures(platform.crypto()));
    }

    /** A context on a copy of this one's storage, with this one's clock and identity, and with no wire. */
    <T> HostContext<T> twin(Class<T> messageType, Conditions conditions, Consumer<Report> twinsReports) {
        var detached = new Platform(platform.clock(), (_, _) -> {}, durables.copy(), platform.crypto(), _ -> {});
        // No run has this version, so the twin draws other random numbers.
        Conditions own = conditions.withVersion(~conditions.version());
        return new HostContext<>(messageType, deployment, self, detached, own, twinsReports, this);
    }

    static String typeOf(Object message) {
        return (message instanceof Enum<?> constant ? constant.getDeclaringClass() : message.getClass())
                .getSimpleName();
    }

    Report.Sample sample() {
        var values = new TreeMap<String, Long>();
        gauges.forEach((name, gauge) -> values.put(name, gauge.value));
        durables.cells().forEach((name, cell) -> values.put(name, cell.get()));
        return new Report.Sample(mailroom.traffic(), values);
    }

    @Override
    public int self() {
        return self;
    }

    @Override
    public int replicas() {
        return deployment.plan().replicas();
    }

    @Override
    public int tolerated() {
        return deployment.plan().tolerate();
    }

    @Override
    public Parameters parameters() {
        return deployment.algorithmParameters();
    }

    @Override
    public void send(int to, M message) {
        if (to == self) {
            toSelf.addLast(message);
        } else {
            mailroom.post(Objects.checkIndex(to, replicas()), typeOf(message), codec.encode(message));
        }
    }

    @Override
    public void broadcast(M message) {
        byte[] encoded = codec.encode(message);
        for (int to = 0; to < replicas(); to++) {
            if (to != self) {
                mailroom.post(to, typeOf(message), encoded);
            }
        }
    }

    @Override
    public Timer timer(String name, Runnable onExpiry) {
        return timers.create(name, onExpiry);
    }

    @Override
    public long nanoTime() {
        return clock.nanoTime();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    @SuppressWarnings("unchecked") // The codec is that of the value's own class.
    public Digest digest(Record value) {
        return Codec.of((Class<Record>) value.getClass()).digest(value);
    }

    @Override
    public Signatures signatures() {
        if (!signaturesPrepared) {
            signaturesPrepared = true;
            platform.crypto().prepareSignatures();
        }
        return identity;
    }

    @Override
    public TrustedCounter trustedCounter() {
        return identity;
    }

    @Override
    public Cell cell(String name) {
        refuseClash(gauges, name);
        return durables.cell(name, state);
    }

    @Override
    public Memory memory() {
        return state;
    }

    @Override
    public <V> DurableMap<V> durableMap(String name, Class<V> valueType) {
        return durables.map(name, valueType);
    }

    @Override
    public Metric metric(String name) {
        refuseClash(durables.cells(), name);
        return gauges.computeIfAbsent(name, _ -> new Gauge());
    }

    private static void refuseClash(Map<String, ?> others, String name) {
        if (others.containsKey(name)) {
            throw new IllegalArgumentException("a cell and a metric are both called " + name);
        }
    }

    @Override
    public Requests requests() {
        return pool;
    }

    @Override
    public void deliver(Batch batch) {
        execution.deliver(batch);
    }

    @Override
    public long delivered() {
        return execution.position();
    }

    @Override
    public Snapshot snapshot() {
        return execution.snapshot();
    }

    @Override
    public void restore(Snapshot snapshot) {
        execution.restore(snapshot);
    }

    @Override
    public void reportView(long view, int leader) {
        var report = new Report.InView(view, Objects.checkIndex(leader, replicas()));
        if (!report.equals(reportedView)) {
            reportedView = report;
            reports.accept(report);
        }
    }
}
