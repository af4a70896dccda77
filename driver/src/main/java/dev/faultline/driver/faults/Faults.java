package dev.faultline.driver.faults;

import dev.faultline.api.FaultModel;
import dev.faultline.core.Conditions;
import dev.faultline.core.Report;
import dev.faultline.core.memory.Shot;
import dev.faultline.model.plan.Effect;
import dev.faultline.model.plan.ExperimentPlan;
import dev.faultline.model.plan.Fault;
import dev.faultline.model.plan.Network;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.model.status.FaultStatus;
import dev.faultline.results.Recorder;
import dev.faultline.results.RunEvent;
import dev.faultline.results.RunEvent.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the nodes under the conditions that the schedule asks for, and records what happened. */
public final class Faults {
    /** Spans of the replay that may be written per second, so that a long run does not rewrite a long list each tick. */
    private static final int REPLAY_SPANS_PER_TICK = 50;

    /** Even, so that the last lifts what the one before it put on. */
    public static final int PRACTICE_STEPS = 10;

    private static final String VOID = "the replicas at both ends are the same";

    private final int replicas;
    private final Recorder recorder;
    private final Consumer<Topology> links;
    private final Timeline timeline;
    private final Rollout rollout;
    private final Assumptions assumptions;
    private final Replay replay;
    private final Injections injections;
    private final int[] wipes;
    private final int[] replacements;
    private final BitSet hasStorage = new BitSet();

    private Network network;
    private List<Activation> active = List.of();
    private boolean stale = true;
    private OptionalInt knownLeader = OptionalInt.empty();
    private long knownEnd;
    private long nextDue;
    private boolean replayChanged;
    private int ticksSinceReplay;
    private int practiceSteps;
    private @Nullable Edit edit;

    /** Null once outdated. The thread that times requests is asked for them many times a second, and they may be 10,000. */
    private @Nullable List<FaultStatus> statuses;

    /** One that the timeline has yet to act on. */
    private record Edit(long seenAt, long takenAt) {}

    /** {@code nodes} takes a node's id and its new conditions, and {@code injectors} a replica's id and a shot. */
    public Faults(
            RunPlan plan,
            FaultModel model,
            BiConsumer<Integer, Conditions> nodes,
            BiConsumer<Integer, Shot> injectors,
            Consumer<Topology> links,
            Recorder recorder) {
        ExperimentPlan experiment = plan.experiment();
        this.recorder = recorder;
        this.links = links;
        replicas = experiment.replicas();
        network = experiment.network();
        timeline = new Timeline(plan, -experiment.warmup().toNanos());
        rollout = new Rollout(replicas, nodes, recorder);
        assumptions = new Assumptions(experiment, model, recorder);
        replay = new Replay(experiment);
        injections = new Injections(replicas, experiment.seed(), injectors, new Corrupted(), recorder);
        wipes = new int[replicas + 1];
        replacements = new int[replicas + 1];
    }

    /** For a backend with real processes. The run then starts once they have all had some {@link Practice}. */
    public void practise(ExperimentPlan plan, FaultModel model) {
        Practice.inTheDriver(plan, model);
        practiceSteps = PRACTICE_STEPS;
    }

    /** {@code seenAt} is when Faultline first learned of the edit. */
    public void edit(RunPlan plan, long seenAt, long now) {
        edit = new Edit(seenAt, now);
        timeline.edit(plan.faults(), now);
        statuses = null;
        if (!plan.experiment().network().equals(network)) {
            network = plan.experiment().network();
            replay.networkEdited(network, now);
        }
        stale = true;
    }

    /** Does what is due, and returns when more will be. No fault fires from {@code end} on. */
    public long advance(long now, long end, OptionalInt leader) {
        if (stale || end != knownEnd || !leader.equals(knownLeader)) {
            knownEnd = end;
            knownLeader = leader;
            timeline.reconsider();
            nextDue = now;
        }
        if (now >= nextDue) {
            statuses = null;
            nextDue = timeline.advance(now, end, leader);
            List<Activation> next = timeline.active();
            if (stale || !next.equals(active)) {
                stale = false;
                changeTo(next, now);
                edit = null;
            }
        }
        return nextDue;
    }

    private void changeTo(List<Activation> next, long now) {
        var ended = new LinkedHashMap<Integer, Activation>();
        active.forEach(activation -> ended.put(activation.id(), activation));
        var steps = new ArrayList<Runnable>();
        for (Activation activation : next) {
            Activation before = ended.remove(activation.id());
            if (activation.isVoid()) {
                recorder.record(
                        new RunEvent.Warning("Fault " + activation.fault().name() + " did nothing: " + VOID + "."));
                continue;
            }
            if (activation.effect() instanceof Effect.Memory) {
                if (before == null) {
                    steps.add(() -> {
                        injections.fire(activation, now);
                        noteEdit(activation, Step.APPLIED, now);
                    });
                }
                continue;
            }
            if (activation.wipes() && (before == null || !before.wipes())) {
                activation
                        .targets()
                        .forEach(replica ->
                                wipe(replica, "fault " + activation.fault().name() + " wiped it", now));
            }
            if (activation.effect() instanceof Effect.Byzantine lie) {
                String cause = "fault " + activation.fault().name() + " made it lie";
                activation.targets().forEach(replica -> assumptions.lies(replica, lie.behavior(), cause, now));
            }
            if (before == null) {
                recorder.record(activation.fired());
                steps.add(() -> follow(activation, Step.APPLIED, enforcersOf(activation), now));
            } else if (!before.effect().equals(activation.effect())) {
                steps.add(() ->
                        follow(activation, Step.CHANGED, enforcersOf(before).or(enforcersOf(activation)), now));
            }
            replay.acting(activation, now);
        }
        active = next;
        replayChanged = true;
        handOut(now);
        ended.values().removeIf(Activation::isVoid);
        for (Activation activation : ended.values()) {
            replay.lifted(activation, now);
            follow(activation, Step.LIFTED, enforcersOf(activation), now);
        }
        steps.forEach(Runnable::run);
    }

    private void follow(Activation activation, Step step, IntPredicate enforcers, long now) {
        noteEdit(activation, step, now);
        rollout.follow(activation, step, enforcers, now);
    }

    /** A step that was due anyway is not the edit's. */
    private void noteEdit(Activation activation, Step step, long now) {
        if (edit != null
                && switch (step) {
                    case APPLIED -> activation.plannedAt() >= edit.takenAt();
                    case CHANGED -> true;
                    case LIFTED -> activation.endsAt() > now;
                }) {
            recorder.record(new RunEvent.FaultEdited(activation.id(), step, edit.seenAt()));
        }
    }

    /** Links are shaped and cut at their senders, so a fault on them also needs replicas that it does not target. */
    private static IntPredicate enforcersOf(Activation activation) {
        List<Integer> named = activation.replicas();
        if (activation.effect() instanceof Effect.Shaping shaping
                && shaping.direction().inbound()) {
            List<Integer> peers = Casting.ids(shaping.peers());
            return replica -> named.contains(replica) || peers.isEmpty() || peers.contains(replica);
        }
        return named::contains;
    }

    private void handOut(long now) {
        List<Activation> acting = practiceSteps % 2 == 0
                ? active
                : Stream.concat(Practice.harmless(replicas).stream(), active.stream())
                        .toList();
        var weather = new Weather(replicas, network, acting);
        assumptions.check(weather, now);
        rollout.handOut(node -> weather.conditionsOf(node, wipes[node], replacements[node]));
        links.accept(weather.topology());
    }

    private void wipe(int replica, String cause, long now) {
        wipes[replica]++;
        assumptions.wiped(replica, cause, now);
    }

    public void replaced(int replica, long now) {
        if (hasStorage.get(replica)) {
            hasStorage.clear(replica);
            replacements[replica]++;
            wipe(replica, "its storage was replaced", now);
            handOut(now);
        }
    }

    /** The replicas have started. */
    public void begin(long now) {
        injections.begin(now);
        statuses = null;
    }

    /** The replicas are about to hand in their last evidence. */
    public void end(long now) {
        injections.end(now);
        statuses = null;
    }

    public void take(int replica, Report report, long now) {
        injections.take(replica, report, now);
        if (report instanceof Report.Applied || report instanceof Report.OfShot) {
            statuses = null;
        }
        if (report instanceof Report.Applied(long version)) {
            rollout.confirm(replica, version, now);
        } else if (report instanceof Report.Started(boolean fresh)) {
            if (fresh && hasStorage.get(replica)) {
                assumptions.wiped(replica, "its storage was gone", now);
                assumptions.counterReset(replica, now);
                handOut(now);
            }
            hasStorage.set(replica);
        }
    }

    /** Whether a handler that threw in this replica is an effect of the faults, and not a bug that fails the run. */
    public boolean excuse(int replica) {
        return assumptions.excuse(replica);
    }

    /** Whether each replica has practised and confirmed its conditions, and runs unless a fault holds it down. */
    public boolean settle(IntPredicate running, long now) {
        while (practiceSteps > 0 && rollout.isSettled(running)) {
            practiceSteps--;
            handOut(now);
        }
        return rollout.isSettled(running);
    }

    public List<FaultStatus> statuses() {
        if (statuses == null) {
            statuses = timeline.listed().stream().map(this::statusOf).toList();
        }
        return statuses;
    }

    private FaultStatus statusOf(ScheduledFault fault) {
        Activation latest = fault.latest();
        String message = fault.waitsForLeader() ? "waiting for a leader" : null;
        if (latest == null) {
            return new FaultStatus(fault.name(), FaultStatus.State.Scheduled, List.of(), message);
        }
        if (latest.isVoid()) {
            return new FaultStatus(fault.name(), FaultStatus.State.Failed, List.of(), VOID);
        }
        Optional<FaultStatus> trouble = injections.trouble(latest);
        if (trouble.isPresent()) {
            return trouble.get();
        }
        List<Integer> awaited = rollout.awaited(latest, Step.values());
        if (!awaited.isEmpty()) {
            message = "waiting for replicas " + awaited;
        }
        FaultStatus.State state;
        if (!rollout.awaited(latest, Step.APPLIED).isEmpty()) {
            state = FaultStatus.State.Scheduled;
        } else if (fault.active() != null || !awaited.isEmpty()) {
            state = FaultStatus.State.Active;
        } else {
            state = fault.firesAgain() ? FaultStatus.State.Scheduled : FaultStatus.State.Lifted;
        }
        return new FaultStatus(fault.name(), state, latest.replicas(), message);
    }

    public void warnOfUnfired() {
        for (ScheduledFault fault : timeline.listed()) {
            if (fault.latest() == null) {
                String cause = fault.waitsForLeader() ? "there was no leader" : "the load ended before its time";
                recorder.record(new RunEvent.Warning("Fault " + fault.name() + " never fired: " + cause + "."));
            }
        }
    }

    /** Called once a tick: whether the replay has changed and is worth writing again. */
    public boolean takeReplayDue() {
        if (!replayChanged || ++ticksSinceReplay < replay.size() / REPLAY_SPANS_PER_TICK) {
            return false;
        }
        replayChanged = false;
        ticksSinceReplay = 0;
        return true;
    }

    /** The network as the run began with it; its edits are among {@link #replayFaults}. */
    public Network replayNetwork() {
        return replay.network();
    }

    public List<Fault> replayFaults() {
        return replay.faults();
    }

    private final class Corrupted implements Injections.Consequences {
        @Override
        public void aboutToCorrupt(int replica, Activation cause, long now) {
            assumptions.corrupted(replica, "fault " + cause.fault().name() + " corrupted its memory", now);
            handOut(now);
        }

        @Override
        public void wrote(Activation activation) {
            replay.wrote(activation);
            replayChanged = true;
        }
    }
}
