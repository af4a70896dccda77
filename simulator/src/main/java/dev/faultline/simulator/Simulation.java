package dev.faultline.simulator;

import dev.faultline.core.Conditions;
import dev.faultline.core.Deployment;
import dev.faultline.core.Report;
import dev.faultline.core.Wire;
import dev.faultline.core.crypto.Crypto;
import dev.faultline.core.memory.Shot;
import dev.faultline.driver.Backend;
import dev.faultline.driver.Directive;
import dev.faultline.driver.Dispatch;
import dev.faultline.driver.Run;
import dev.faultline.model.plan.RunPlan;
import dev.faultline.results.Recorder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A whole run in virtual time. The driver and the replicas are the classes that real runs use. */
public final class Simulation {
    private final Agenda agenda = new Agenda();
    private final List<SimulatedHost> hosts = new ArrayList<>();
    private final Transit transit = new Transit(agenda, this::deliver);
    private final List<SimulatedGenerator> generators = new ArrayList<>();
    private final Uplink clientLinks;
    private final Agenda.Alarm driverTurn = agenda.alarm(this::endDriverTurn);
    private final World world;
    private final DriverSteps driverSteps;
    private final Run run;

    public Simulation(RunPlan plan, Deployment deployment, Recorder recorder) {
        this(plan, CostModel.BUILT_IN, deployment, recorder);
    }

    public Simulation(RunPlan plan, CostModel costs, Deployment deployment, Recorder recorder) {
        this(Trace.of(plan, costs, Long.MAX_VALUE), deployment, recorder, StepListener.NONE, false);
    }

    Simulation(Trace trace, Deployment deployment, Recorder recorder, StepListener listener, boolean stopsAtVerdict) {
        int replicas = deployment.plan().replicas();
        var steps = new Steps(trace, deployment.randomness(), listener);
        var nodes = new Nodes(deployment, recorder, this::fail);
        world = new World(deployment, agenda, steps, nodes, stopsAtVerdict);
        driverSteps = new DriverSteps(steps, agenda, replicas);
        for (int id = 0; id < replicas; id++) {
            int replica = id;
            hosts.add(new SimulatedHost(world, id, transit, report -> report(replica, report)));
        }
        clientLinks = new Uplink(world, replicas, trace.seed(), transit);
        for (int node = replicas + 1; node <= deployment.plan().lastNode(); node++) {
            int id = node - replicas;
            var links = new Uplink(world, node, trace.seed(), transit);
            generators.add(new SimulatedGenerator(world, id, links, driverSteps, parcel -> take(id, parcel)));
        }
        run = new Run(trace.plan(), deployment, new SimulatedBackend(), recorder.andThen(driverSteps), agenda);
        for (int id = 1; id <= generators.size(); id++) {
            run.generators().connected(id);
        }
    }

    World world() {
        return world;
    }

    /** Between calls of {@link #advance}, the caller may read, edit and interrupt it. */
    public Run run() {
        return run;
    }

    /** Lets this much virtual time pass, or less if the run ends. */
    public void advance(Duration span) {
        long limit = agenda.nanoTime() + span.toNanos();
        driverTurn.ringBy(agenda.nanoTime());
        boolean more = true;
        while (more && !run.ended() && !world.steps().halted()) {
            more = agenda.stepUntil(limit);
        }
    }

    private void endDriverTurn() {
        long deadline = run.endTurn();
        driverSteps.endTurn();
        driverTurn.ringBy(deadline);
    }

    private void fail(String cause) {
        run.fail(cause);
        driverTurn.ringBy(agenda.nanoTime());
    }

    private void report(int replica, Report report) {
        run.report(replica, report);
        if (report instanceof Report.Failed && !run.failed()) {
            // A fault excuses it, so it counts as down.
            world.nodes().killed(replica);
        }
        // Most reports are this evidence, which is only recorded.
        if (!(report instanceof Report.Delivered)) {
            driverTurn.ringBy(agenda.nanoTime());
        }
    }

    private void take(int generator, Dispatch.Parcel parcel) {
        run.generators().take(generator, parcel);
        driverTurn.ringBy(agenda.nanoTime());
    }

    private void deliver(Transit.Parcel parcel) {
        if (parcel.to() < hosts.size()) {
            hosts.get(parcel.to()).receive(parcel);
        } else if (parcel.to() > hosts.size()) {
            driverSteps.received(parcel.from(), parcel.message());
            generators.get(parcel.to() - hosts.size() - 1).receive(parcel.from(), parcel.message());
        } else {
            driverSteps.received(parcel.from(), parcel.message());
            run.receive(parcel.from(), ByteBuffer.wrap(parcel.message()));
            driverTurn.ringBy(agenda.nanoTime());
        }
    }

    /** Orders reach a host as events of their own, so that its answers never enter the driver in the middle of a turn. */
    private final class SimulatedBackend implements Backend {
        @Override
        public Wire wire() {
            return driverSteps.noting(clientLinks);
        }

        @Override
        public long overflowed() {
            return clientLinks.overflowed();
        }

        @Override
        public Crypto crypto() {
            return new TokenCrypto(0, _ -> {});
        }

        @Override
        public void apply(int node, Conditions conditions) {
            if (node == hosts.size()) {
                clientLinks.configure(conditions.links());
                generators.forEach(generator -> generator.apply(conditions));
            } else {
                agenda.at(agenda.nanoTime(), () -> hosts.get(node).apply(conditions));
            }
        }

        @Override
        public void direct(int generator, Directive directive) {
            agenda.at(agenda.nanoTime(), () -> generators.get(generator - 1).obey(directive));
        }

        @Override
        public void inject(int replica, Shot shot) {
            agenda.at(agenda.nanoTime(), () -> hosts.get(replica).inject(shot));
        }

        @Override
        public void finish(int replica) {
            agenda.at(agenda.nanoTime(), hosts.get(replica)::finish);
        }
    }
}
